// What Kubisme believes: its own reading of Block Battle's rules, and what its opponent is about to do.
#pragma once

#include "search/game/position.hpp"
#include "search/moves/search_context.hpp"

namespace minolab::kubisme {

/// A player as Kubisme follows it. Solid rows change only when the search adds one.
struct Side {
    Board board;
    Counters counters;

    /// Makes the move, or without one a skip. A T-spin is judged by its shape, whatever the path. Under Block Battle's
    /// combo rule a plain single scores nothing, a skip ends the combo, and a perfect clear adds the combo and earns no
    /// skip. Other rules are taken as they are.
    Outcome play(const Rules& rules, Move move);
};

bool looks_like_t_spin(const Rules& rules, const Board& board, Move move);

/// Rows that the search puts under a board.
struct Incoming {
    bool solid = false;
    int garbage = 0;
    std::int64_t sent_before = 0;  ///< By the opponent, which decides how many holes the rows have.

    bool any() const { return solid || garbage > 0; }
};

/// What can be told of the next rounds before the search begins. Plies count from 1.
class Forecast {
public:
    /// Tries every pair of the opponent's next two moves, if there is a single opponent and points send rows.
    Forecast(const SearchContext& context, const Position& position);

    /// The rows that follow the move at this ply.
    const Incoming& after(int ply) const { return incoming_[ply]; }

    /// Whether a move at this ply that scores, and brings the points to this total, sends more rows than the opponent
    /// can have room for.
    bool wins(int ply, std::int64_t points) const { return ply <= kSeenPlies && points >= winning_points_[ply - 1]; }

    static constexpr int kSeenPlies = 2;

private:
    void watch(const SearchContext& context, const Position& position, const Position& opponent);

    std::array<Incoming, kMaxDepth + 1> incoming_{};
    std::array<std::int64_t, kSeenPlies> winning_points_ = {INT64_MAX, INT64_MAX};
};

}  // namespace minolab::kubisme
