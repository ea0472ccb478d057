// A beam over the whole frontier, for long known queues. Past the queue it plays on with a few guesses at the pieces.
#pragma once

#include "search/beam/frontier.hpp"
#include "search/beam/widths.hpp"
#include "search/searcher/wins.hpp"

namespace minolab::beam {

TreeSize expected_size(const SearchOptions& options, int depth, const Rules& rules, int known);

class FrontierSearcher final : public Searcher {
public:
    FrontierSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host = {});

    void choose(PositionList positions, std::span<Decision> decisions) const override;
    std::optional<Action> forced_win(const Position& position) const override { return wins_.find(position); }
    const ValueScale& scale() const override { return scale_; }

private:
    class Pass;

    Analysis deepen(const Position& position, const OnDepth& on_depth) const override;
    Analysis widen_in_time(const Position& position, const OnDepth& on_depth) const;

    SearchOptions options_;
    Host host_;
    BotScorer scorer_;
    ValueScale scale_;
    SearchContext context_;
    mutable Tools tools_;
    WinFinder wins_;
};

}  // namespace minolab::beam
