// A bot that can also show its reasons. Commands know this interface alone, whichever search stands behind it.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "search/base/budget.hpp"
#include "search/searcher/bot_spec.hpp"
#include "search/searcher/value.hpp"

namespace minolab {

struct RatedMove {
    Move move;
    Value value = 0;
    MoveFlags flags{};
    bool is_drop = true;

    /// Whether there is a move or a skip.
    bool exists() const { return move.exists() || flags.use == Use::Skip; }
    /// Of equal values, the earlier move in that order is the better.
    bool is_better_than(const RatedMove& other, Ties ties = Ties::Generation) const;
    bool operator==(const RatedMove&) const = default;
};

/// One whole depth of one position.
struct Analysis {
    int depth = 0;
    RatedMove best;
    std::vector<RatedMove> candidates;  ///< Best first.
    std::uint64_t evaluations = 0;      ///< Of this depth and all before it.
    /// False for a pass of Kubisme's that its time cut short. The moves are then those of the tree as it stood.
    bool is_whole = true;
    /// Why the search ended here, in words, if that was not its depth, its budget or a cancellation.
    std::string_view stopped{};
    /// The moves that it plans for the known pieces, `best` first, if the search keeps them.
    std::vector<RatedMove> line{};
    std::int64_t spared = 0;  ///< As in Decision.

    Decision decision() const { return {best.move, evaluations, best.flags, Loss::None, spared}; }
};

using OnDepth = std::function<void(const Analysis&)>;

/// What a searcher has of the program that runs it.
struct Host {
    using Warn = void (*)(std::string_view);
    Host(
        const CancelFlag* flag = nullptr, Warn sink = [](std::string_view) {})
        : cancel(flag), warn(sink) {}

    const CancelFlag* cancel;  ///< When it is set, `choose` throws Cancelled and `analyse` stops deepening.
    Warn warn;                 ///< Hears when a move was searched otherwise than the options ask.

    void throw_if_cancelled() const;
};

class Searcher : public Bot {
public:
    /// Deepens a ply at a time, reporting each whole depth, and returns the last.
    Analysis analyse(const Position& position, const OnDepth& on_depth = {}) const {
        return deepen(position, on_depth);
    }

    /// What `choose` plays in place of the move that `analyse` finds, because it wins the match by force.
    virtual std::optional<Action> forced_win(const Position& /*position*/) const { return std::nullopt; }

    /// What the values of an Analysis mean.
    virtual const ValueScale& scale() const = 0;

private:
    virtual Analysis deepen(const Position& position, const OnDepth& on_depth) const = 0;
};

}  // namespace minolab
