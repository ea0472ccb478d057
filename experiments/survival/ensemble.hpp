// A weighted ensemble (Huber and Kim, 1996): games that stand for ordinary play, of which the dangerous ones are many
// and light. At each step every game branches on the piece that is dealt. The branches are binned by the guide's
// safety, each bin is thinned to a few that keep its whole weight, and only those are moved.
#pragma once

#include "experiments/survival/guide.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {

/// Sums over a stretch of steps. The weights add up to 1, so a step stands for one move of ordinary play.
struct Stage {
    std::uint64_t steps = 0;
    std::uint64_t pieces = 0;        ///< All that were simulated.
    std::uint64_t fatal_pieces = 0;  ///< Of those.
    // By weight.
    double lines = 0;
    double deaths = 0;
    double evaluations = 0;
    double holes = 0;
    std::array<double, kMaxHeight + 1> heights{};

    void add(const Stage& other);
};

class Ensemble final : public Task {
public:
    struct Walker {
        Game game;
        double weight = 1;
    };
    struct State {
        std::uint64_t seed = 0;
        std::uint64_t steps = 0;
        std::vector<Walker> walkers;
        std::vector<Stage> stages;  ///< The last is under way.
    };

    Ensemble(SharedPlayer player, std::shared_ptr<const Guide> guide, Seed seed);

    std::uint64_t steps() const { return state_.steps; }
    std::span<const Stage> stages() const { return state_.stages; }
    std::size_t finished_stages() const { return state_.stages.size() - 1; }

    /// In steps. A stack needs time in proportion to the field's height to reach the top. Later stages are longer, so
    /// that a long run has few.
    std::uint64_t length_of_stage(std::size_t number) const {
        return (std::uint64_t{4} * std::max(player_->setup().rules.field.height, 8)) << number / 16;
    }

    void advance(Clock::time_point deadline) override;
    Json recipe() const override;
    Json save() const override;
    void load(const Json& state) override;

private:
    std::vector<Walker> branch(Seed seed) const;
    Stage move(std::span<Walker> walkers) const;

    SharedPlayer player_;
    std::shared_ptr<const Guide> guide_;
    State state_;
};

}  // namespace minolab
