// The searcher that runs the expectimax, and deepens within its budget.
#pragma once

#include "search/expectimax/expectimax.hpp"
#include "search/searcher/wins.hpp"

namespace minolab {

class ExpectimaxSearcher final : public Searcher {
public:
    ExpectimaxSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host = {});

    /// Without a budget it searches the full depth at once. With one it deepens, and the evaluations of a depth that
    /// it had to abandon are not counted.
    void choose(PositionList positions, std::span<Decision> decisions) const override;

    const TermTable* greedy_terms() const override;
    std::optional<Action> forced_win(const Position& position) const override { return wins_.find(position); }

    const ValueScale& scale() const override { return search_.scale(); }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override;
    bool is_greedy_at(int depth) const;
    void choose_in_full(PositionList positions, std::span<Decision> decisions) const;
    void choose_by_height(PositionList positions, std::span<Decision> decisions) const;
    void choose_at_depth(PositionList positions, int depth, std::span<Decision> decisions) const;
    void choose_within_nodes(PositionList positions, std::uint64_t nodes, std::span<Decision> decisions) const;

    Rules rules_;
    SearchOptions options_;
    Host host_;
    BotScorer scorer_;
    Expectimax search_;
    WinFinder wins_;
};

}  // namespace minolab
