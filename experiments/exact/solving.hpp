// The optimal mean life of a small game, and then each bot's.
#pragma once

#include "experiments/player/player.hpp"
#include "experiments/runner/runner.hpp"
#include "search/exact/graph_builder.hpp"
#include "search/exact/iteration.hpp"

namespace minolab {

struct NamedSpec {
    std::string name;
    BotSpec bot;
};

/// It uses this process's threads, and no other rank. A checkpoint holds the values but not the graph, which a
/// resumed run builds again.
class Solving final : public Experiment {
public:
    /// Throws InputError if the rules cannot be solved, or a bot has no exact mean.
    Solving(Rules rules, std::vector<NamedSpec> bots, Isa isa);

    bool is_finished() const override;
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

private:
    /// For the optimum, or for one bot.
    struct Finding {
        std::uint64_t reached = 0;  ///< 0 until its graph is whole.
        exact::Life life{};
    };

    /// The findings that are final, and the sweeps made for the next: -1 until its graph is whole.
    using Work = std::pair<std::size_t, std::int64_t>;

    Work work_done() const;
    void build_a_little();
    void advance();

    Rules rules_;
    exact::SmallGame game_;
    std::vector<NamedSpec> bots_;
    Isa isa_;
    Work limit_;

    std::vector<Finding> findings_;  ///< The optimum's first.
    std::size_t current_ = 0;
    std::optional<Player> player_;
    std::optional<exact::GraphBuilder> builder_;
    std::optional<exact::Iteration> iteration_;
    std::optional<exact::Iteration::State> loaded_;  ///< Until there is an iteration to give it to.
    mutable bool has_warned_ = false;
};

}  // namespace minolab
