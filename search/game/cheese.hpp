// The cheese race: garbage rows to dig through, each with its hole in another column than the last.
#pragma once

#include "search/base/random.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// A race of so many rows never ends in practice.
inline constexpr int kEndlessCheese = 1'000'000'000;

struct Cheese {
    static constexpr int kMostShown = 9;

    int waiting = 0;            ///< Rows that have yet to enter.
    int showing = 0;            ///< They are the lowest of the board.
    int hole = 0;               ///< Of the last row that entered.
    std::uint64_t entered = 0;  ///< On this stream, so that every bot digs the same rows.

    bool is_dug() const { return waiting == 0 && showing == 0; }

    /// Of the rows that this move is about to clear.
    int rows_dug_by(const Board& board, Move move, int width) const {
        if (showing == 0 || !move.exists()) return 0;
        return std::popcount(rows_filled(board, move, width) << move.y() & ((Column{1} << showing) - 1));
    }

    /// Lets in as many rows as may show and have room, and returns their number.
    int refill(Board& board, int width, int height, Seed seed) {
        const int most = std::clamp(height - 4, 1, kMostShown);
        const int rows = std::max(std::min({waiting, most - showing, height - board.height()}), 0);
        for (int row = 0; row < rows; ++row) {
            Dice dice{seed.for_purpose(Purpose::Garbage, entered)};
            hole = entered++ == 0 ? dice.below(width) : (hole + 1 + dice.below(width - 1)) % width;
            for (int x = 0; x < width; ++x) board.columns[x] = board.columns[x] << 1U | (x == hole ? 0 : 1);
        }
        waiting -= rows;
        showing += rows;
        return rows;
    }

    bool operator==(const Cheese&) const = default;
};

}  // namespace minolab
