// The searcher that runs the expectimax, and deepens within its budget.
#pragma once

#include "search/searcher/searcher.hpp"
#include "search/searcher/wins.hpp"

namespace minolab {

class ExpectimaxSearcher final : public Searcher {
public:
    /// When `cancel` is set, `choose` throws Cancelled and `analyse` stops deepening.
    ExpectimaxSearcher(const BotSpec& spec, const Rules& rules, Isa isa, const CancelFlag* cancel = nullptr);

    /// Without a budget it searches the full depth at once. With one it deepens, and the evaluations of a depth that
    /// it had to abandon are not counted.
    void choose(PositionList positions, std::span<Decision> decisions) const override;

    std::optional<Action> forced_win(const Position& position) const override { return wins_.find(position); }

    const Scoring& scoring() const override { return scoring_; }
    const ValueScale& scale() const override { return search_.scale(); }
    const Kernels& kernels() const override { return kernels_; }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override;
    void choose_in_full(PositionList positions, std::span<Decision> decisions) const;
    void choose_by_height(PositionList positions, std::span<Decision> decisions) const;
    void choose_at_depth(PositionList positions, int depth, std::span<Decision> decisions) const;
    void choose_within_nodes(PositionList positions, std::uint64_t nodes, std::span<Decision> decisions) const;

    Rules rules_;
    SearchOptions options_;
    const Kernels& kernels_;
    const CancelFlag* cancel_;
    Scoring scoring_;
    Expectimax search_;
    WinFinder wins_;
};

}  // namespace minolab
