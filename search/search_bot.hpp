// A bot made of terms and a search, which deepens within its budget.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "search/expectimax.hpp"

namespace minolab {

/// A bot as data.
struct BotSpec {
    std::string name;
    std::vector<TermSpec> terms;
    Moment moment = Moment::AfterClear;
    SearchOptions search;
    bool operator==(const BotSpec&) const = default;
};

/// One whole depth of one position.
struct Analysis {
    int depth = 0;
    RatedMove best;
    std::vector<RatedMove> candidates;  ///< Best first.
    std::uint64_t evaluations = 0;      ///< Of this depth and all before it.
};

class SearchBot final : public Bot {
public:
    /// When `cancel` is set, `choose` throws Cancelled and `analyse` stops deepening.
    SearchBot(const BotSpec& spec, const Rules& rules, Isa isa, const CancelFlag* cancel = nullptr);

    /// Without a budget it searches the full depth at once. With one it deepens, and the evaluations of a depth that
    /// it had to abandon are not counted.
    void choose(PositionList positions, std::span<Decision> decisions) const override;

    /// Deepens a ply at a time, reporting each whole depth, and returns the last.
    Analysis analyse(const Position& position, const std::function<void(const Analysis&)>& on_depth = {}) const;

    const Scoring& scoring() const { return scoring_; }
    const ValueScale& scale() const { return search_.scale(); }
    const Kernels& kernels() const { return kernels_; }

private:
    void choose_at_depth(PositionList positions, int depth, std::span<Decision> decisions) const;
    void choose_within_nodes(PositionList positions, std::uint64_t nodes, std::span<Decision> decisions) const;

    Rules rules_;
    SearchOptions options_;
    const Kernels& kernels_;
    const CancelFlag* cancel_;
    Scoring scoring_;
    Expectimax search_;
};

}  // namespace minolab
