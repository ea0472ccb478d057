// Cheap bounds that rule out a forced win in nearly every position, before any search for one.
#pragma once

#include "search/game/position.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// Calls visit(move) for each Board::drop of the piece, in generation order, measuring each column only once.
template <class Visit>
void for_each_drop(const Board& board, int width, Piece piece, Visit visit) {
    std::array<int, kMaxWidth + 4> heights{};
    for (int x = 0; x < width; ++x) heights[x] = height_of(board.columns[x]);
    for (int index = first_shape(piece); index < end_shape(piece); ++index) {
        const Shape& shape = kShapes[index];
        std::array<int, 4> bottoms = {kMaxHeight, kMaxHeight, kMaxHeight, kMaxHeight};
        for (int i = 0; i < shape.width; ++i) bottoms[i] = shape.bottom(i);
        for (int x = 0; x + shape.width <= width; ++x) {
            int y = 0;
            for (int i = 0; i < 4; ++i) y = std::max(y, heights[x + i] - bottoms[i]);
            visit(Move::at(index, x, y));
        }
    }
}

/// `moves` is always 1 or 2: the attacker's.
class WinBounds {
public:
    /// The rules must outlive it.
    WinBounds(const Rules& rules, bool drops_only);

    /// No fewer than the rows that so many moves with these pieces could send. It takes no trouble to get below
    /// `enough`.
    int most_attack(const Position& attacker, PieceSet pieces, int moves, int enough) const;

    /// Rows that the defender is sure to live through: as its height alone tells, and, up to `enough`, as its lowest
    /// drops do. Negative if it may not live even through none.
    int plainly_spare_rows(const Position& defender, int moves) const;
    int spare_rows(const Position& defender, int moves, int enough) const;

    /// As `open_height_under`.
    int open_height() const { return open_height_; }

private:
    static constexpr int kMostRows = 8;  ///< That two pieces can clear.
    static constexpr int kLongestCombo = 7;
    using ByRows = std::array<int, kMostRows + 1>;

    Counters best_clear(const Counters& counters, int rows, int kinds) const;
    int rounds_for(int moves) const { return moves + (rules_.versus.entering_rows > 0 ? 1 : 0); }
    bool can_make(const Board& board, const Counters& counters, Move move) const;

    const Rules& rules_;
    bool drops_only_;
    int open_height_;
    /// By the moves less one; 1 for an I plus 2 for a T that can spin; the combo; and the rows cleared in all.
    std::array<std::array<std::array<ByRows, kLongestCombo + 1>, 4>, 2> attack_{};
};

}  // namespace minolab
