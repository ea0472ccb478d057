// The player who looks every move up in the game's solution.
#pragma once

#include "search/exact/solution.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab::exact {

/// Its values are mean lines. Of moves that are equally good, it plays the first in generation order.
class OptimalSearcher final : public Searcher {
public:
    /// Solves the game, unless this process already has.
    OptimalSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host);

    void choose(PositionList positions, std::span<Decision> decisions) const override;
    const ValueScale& scale() const override { return scale_; }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override;

    Host host_;
    ValueScale scale_;
    std::shared_ptr<const Solution> solution_;
};

}  // namespace minolab::exact
