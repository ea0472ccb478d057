// Kubisme's own searcher: its passes, and when it stops them.
#pragma once

#include "search/kubisme/tree.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab::kubisme {

inline constexpr int kMostPasses = 10;

/// In seconds from the start of a turn.
struct TimeLimits {
    double soft;  ///< No pass after the second begins later.
    double hard;  ///< The pass under way ends here, and the tree is used as it is.

    /// With a move time of 1.2 seconds these are the original's.
    static TimeLimits of(double move_seconds, std::optional<double> bank_seconds);
};

class BeamSearcher final : public Searcher {
public:
    BeamSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host = {});

    void choose(PositionList positions, std::span<Decision> decisions) const override;

    const ValueScale& scale() const override { return scale_; }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override;
    Analysis read(const Tree& tree, const Position& position, std::span<const Landing> legal) const;

    SearchOptions options_;
    Host host_;
    BotScorer scorer_;
    ValueScale scale_;
    SearchContext context_;
    Worths worths_;
};

}  // namespace minolab::kubisme
