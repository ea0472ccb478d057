// Where a piece comes to rest.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "kernels/piece.hpp"

namespace minolab {

/// Counted from 0 at the bottom left.
struct Cell {
    int x = 0;
    int y = 0;
    constexpr auto operator<=>(const Cell&) const = default;
};

/// A shape and the bottom-left corner of its picture. Moves compare in generation order.
///
///     bit   14..10   9..6   5..0
///           shape    x      y
struct Move {
    static constexpr int kXShift = 6;
    static constexpr int kShapeShift = 10;
    static constexpr int kYMask = 63;
    static constexpr int kXMask = 15;

    std::int16_t code = -1;  ///< Negative when there is no move.

    static constexpr Move at(int shape, int x, int y) {
        return {static_cast<std::int16_t>(shape << kShapeShift | x << kXShift | y)};
    }

    constexpr bool exists() const { return code >= 0; }
    constexpr int shape_index() const { return code >> kShapeShift; }
    constexpr const Shape& shape() const { return kShapes[shape_index()]; }
    constexpr Piece piece() const { return kShapePieces[shape_index()]; }
    constexpr int orientation() const { return shape_index() - first_shape(piece()); }
    constexpr int x() const { return code >> kXShift & kXMask; }
    constexpr int y() const { return code & kYMask; }

    /// Sorted by x, then y.
    constexpr std::array<Cell, 4> cells() const {
        std::array<Cell, 4> cells;
        int count = 0;
        for (int column = 0; column < shape().width; ++column) {
            for (int row = shape().bottom(column); row < shape().top(column); ++row) {
                cells[count++] = {x() + column, y() + row};
            }
        }
        return cells;
    }

    constexpr auto operator<=>(const Move&) const = default;
};
static_assert(sizeof(Move) == 2, "a move must fit the narrowest lane");

}  // namespace minolab
