// Cost and strength for each of several setups.
#pragma once

#include "experiments/survival/move_timer.hpp"
#include "experiments/survival/survival.hpp"

namespace minolab {

/// A row that rests on fewer deaths is shown, but not ranked.
inline constexpr std::uint64_t kFewestDeathsToRank = 10;

/// What rows are ranked by: lines a death, attack a piece, or the fewest pieces a garbage row.
enum class Aim : std::uint8_t { Lines, Attack, Cheese };

struct CostAndStrength {
    double cost;
    double strength;
};

/// For each point, whether no other is at least as good in both ways and better in one.
std::vector<bool> pareto_front(std::span<const CostAndStrength> points);

/// First times every row with nothing else running, and then shares the workers among the rows' survivals, so that they
/// end with like precision.
class Sweep final : public Experiment {
public:
    /// The goal is for each row, and the time for all of them.
    Sweep(const std::vector<Setup>& setups, Isa isa, Method method, const Goal& goal, std::optional<double> seconds,
          const Guidance& guidance = {}, Aim aim = Aim::Lines);

    bool is_finished() const override;
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    /// The list of rows.
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

private:
    struct Row {
        SharedPlayer player;
        MoveTimer timer;
        std::size_t moves_to_time;
        std::unique_ptr<Survival> survival;
        double seconds = 0;  ///< Spent on its survival.
    };

    /// More is better.
    Estimate strength(const Row& row) const;
    bool is_ranked(const Row& row) const;
    bool needs_timing(const Row& row) const;
    Row* neediest_row();
    Json row_json(const Row& row) const;

    std::vector<Row> rows_;
    Method method_;
    Aim aim_;
    /// What each row's timing may take of a limited time.
    std::optional<double> timing_seconds_;
    std::optional<double> seconds_;
};

}  // namespace minolab
