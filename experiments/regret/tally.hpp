// What a panel's games add up to.
#pragma once

#include "experiments/regret/panel.hpp"
#include "experiments/statistics/cluster_mean.hpp"

namespace minolab {

struct RowTally {
    ClusterMean loss;
    ClusterMean erring;  ///< Of 1 for a move that loses anything.
    /// Its loss less that of the first row, and of the row before, position by position.
    ClusterMean over_first;
    ClusterMean over_previous;
    ClusterMean seconds;
    double evaluations = 0;  ///< Weighted.
    /// The worst first, each with this row's move alone.
    std::vector<JudgedPosition> mistakes;
};

/// Games must be added in their order, for the sums to be the same however the work was shared out.
struct RegretTally {
    std::uint64_t games = 0;
    std::uint64_t positions = 0;
    double stakes = 0;  ///< Weighted.
    std::vector<RowTally> rows;

    void add(std::span<const JudgedPosition> game);

    /// Throws InputError unless a run of this plan could have saved it.
    void check(const PanelPlan& plan) const;
    /// `numbers` has the number by which the result knows each row.
    Json row_json(std::size_t row, std::span<const std::size_t> numbers) const;
    Json mistakes_json(std::size_t row) const;
};

/// Throws InputError unless it has so many moves, all on the field.
void check_judged(const JudgedPosition& position, std::size_t moves, const Rules& rules);

// Found by nlohmann::json.
void to_json(Json& json, const RegretTally& value);
void from_json(const Json& json, RegretTally& value);

}  // namespace minolab
