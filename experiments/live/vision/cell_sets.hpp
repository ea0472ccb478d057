// A board as a set of cells.
#pragma once

#include <optional>
#include <vector>

#include "kernels/board.hpp"

namespace minolab::vision {

inline Board operator|(Board a, const Board& b) {
    for (int x = 0; x < kMaxWidth; ++x) a.columns[x] |= b.columns[x];
    return a;
}

inline Board operator-(Board a, const Board& b) {
    for (int x = 0; x < kMaxWidth; ++x) a.columns[x] &= ~b.columns[x];
    return a;
}

inline Board operator&(const Board& a, const Board& b) { return a - (a - b); }

inline bool is_empty(const Board& cells) { return cells.used_rows() == 0; }

inline int count_of(const Board& cells) {
    int count = 0;
    for (const Column column : cells.columns) count += std::popcount(column);
    return count;
}

/// From the top row down.
inline std::vector<Cell> list_of(const Board& cells) {
    std::vector<Cell> list;
    for (int y = cells.height() - 1; y >= 0; --y) {
        for (int x = 0; x < kMaxWidth; ++x) {
            if (cells.filled(x, y)) list.push_back({x, y});
        }
    }
    return list;
}

inline Board set_of(Move move) {
    Board cells;
    for (const Cell cell : move.cells()) cells.fill(cell.x, cell.y);
    return cells;
}

inline Board rows_below(Board cells, int row) {
    for (Column& column : cells.columns) column &= (Column{1} << row) - 1;
    return cells;
}

inline Board row_of(const Board& cells, int row) { return rows_below(cells, row + 1) - rows_below(cells, row); }

/// Those of the cells that can be reached from this one, side by side.
inline Board joined_to(Cell start, const Board& cells) {
    Board reached;
    reached.fill(start.x, start.y);
    for (Board before; before != reached;) {
        before = reached;
        for (int x = 0; x < kMaxWidth; ++x) {
            const Column beside = (x > 0 ? before.columns[x - 1] : 0) | (x + 1 < kMaxWidth ? before.columns[x + 1] : 0);
            reached.columns[x] |= (beside | before.columns[x] << 1U | before.columns[x] >> 1U) & cells.columns[x];
        }
    }
    return reached;
}

/// The piece that has exactly these cells, if there is one.
inline Move piece_of(const Board& cells) {
    if (count_of(cells) != 4) return {};
    int x = 0;
    while (cells.columns[x] == 0) ++x;
    for (int shape = 0; shape < kShapeCount; ++shape) {
        const Move move = Move::at(shape, x, std::countr_zero(cells.used_rows()));
        if (x + kShapes[shape].width <= kMaxWidth && set_of(move) == cells) return move;
    }
    return {};
}

inline Move at_row(Move move, int y) { return Move::at(move.shape_index(), move.x(), y); }

/// Where a piece comes to rest if it falls from where it is.
inline Move fallen(Move move, const Board& stack) {
    while (move.y() > 0 && is_empty(set_of(at_row(move, move.y() - 1)) & stack)) move = at_row(move, move.y() - 1);
    return move;
}

/// The pieces that could be lifted straight off the stack.
inline std::vector<Move> pieces_on_top(const Board& stack) {
    std::vector<Move> pieces;
    for (int shape = 0; shape < kShapeCount; ++shape) {
        const Shape& own = kShapes[shape];
        for (int x = 0; x + own.width <= kMaxWidth; ++x) {
            const int y = static_cast<int>(std::bit_width(stack.columns[x])) - own.top(0);
            bool is_top = y >= 0;
            for (int i = 0; i < own.width && is_top; ++i)
                is_top = stack.columns[x + i] >> (y + own.bottom(i)) == own.columns[i] >> own.bottom(i);
            if (is_top) pieces.push_back(Move::at(shape, x, y));
        }
    }
    return pieces;
}

}  // namespace minolab::vision
