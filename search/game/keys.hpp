// The keys that a player presses for a move: the hold, each shift and turn, each soft drop, and the hard drop.
#pragma once

#include "search/game/position.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// It learns as it goes, so each thread needs its own.
class KeyCounter {
public:
    explicit KeyCounter(Rules rules);

    /// The fewest. A straight drop is counted as if the stack were never in its way.
    int count(const Position& position, Action action);

    int count_drop(Move move) {
        std::uint8_t& keys = drop_keys_[move.code >> Move::kXShift];
        if (keys == 0) keys = search_drop(move);
        return keys;
    }

private:
    int search(const Position& position, Action action) const;
    std::uint8_t search_drop(Move move) const;

    Rules rules_;
    std::array<std::uint8_t, std::size_t{kShapeCount} * kMaxWidth> drop_keys_{};
};

}  // namespace minolab
