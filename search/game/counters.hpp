// What a move does besides changing the board, and what a game keeps count of.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/feature.hpp"
#include "kernels/movement.hpp"

namespace minolab {

/// What becomes of the current piece: it is placed; it goes into hold, and the piece that comes out is placed; or it
/// is skipped, and there is no move.
enum class Use : std::uint8_t { Place, Hold, Skip };

/// What a Move leaves unsaid.
struct MoveFlags {
    Spin spin = Spin::None;
    Use use = Use::Place;
    constexpr bool operator==(const MoveFlags&) const = default;
};

/// All that a player does with one piece.
struct Action {
    Move move;
    MoveFlags flags{};
    constexpr bool operator==(const Action&) const = default;
};

struct Outcome {
    int rows = 0;
    Spin spin = Spin::None;
    bool leaves_board_empty = false;
    bool skipped = false;
};

/// Makes the move, or the skip, on the board.
constexpr Outcome play(Board& board, Move move, MoveFlags flags, int width) {
    if (flags.use == Use::Skip) return {.leaves_board_empty = board.used_rows() == 0, .skipped = true};
    const int rows = board.play(move, width);
    return {rows, flags.spin, rows > 0 && board.used_rows() == 0};
}

/// The rows that the move would fill, counted from the bottom of the piece.
constexpr Column rows_filled(const Board& board, Move move, int width) {
    std::uint64_t piece = std::uint64_t{static_cast<std::uint16_t>(move.shape().nibbles())} << 4 * move.x();
    Column full = 15;
    for (int x = 0; x < width; ++x, piece >>= 4U) full &= board.columns[x] >> move.y() | piece;
    return full;
}

/// Of a move that is known to clear so many rows.
constexpr Outcome outcome_of(const Board& board, Move move, Spin spin, int rows) {
    // A board that is left empty had no other rows, so the piece stands on the floor.
    return {rows, spin, rows > 0 && move.y() == 0 && rows == move.shape().height() && board.used_rows() >> rows == 0};
}

/// What `play` would return, found without making the move.
constexpr Outcome foresee(const Board& board, Move move, MoveFlags flags, int width) {
    if (flags.use == Use::Skip) return {.leaves_board_empty = board.used_rows() == 0, .skipped = true};
    const Column full = rows_filled(board, move, width);
    if (full == 0) return {0, flags.spin};
    const auto rows = static_cast<int>(0x4332322132212110U >> 4 * full & 7U);  // a nibble's count of bits
    return {rows, flags.spin, rows == move.shape().height() && (board.used_rows() & ~(full << move.y())) == 0};
}

/// Of one game, from its first piece. Those that the rules have no use for stay 0.
struct Counters {
    std::int64_t attack = 0;  ///< Rows sent.
    std::int64_t points = 0;
    std::int32_t combo = 0;
    std::int32_t skips = 0;  ///< In stock.
    std::int32_t level = 0;
    std::int32_t since_solid_row = 0;  ///< In rounds.
    /// They lie under the board, which is that much shorter, and whose row 0 is the first above them.
    std::int32_t solid_rows = 0;
    std::int32_t pending = 0;  ///< Garbage rows that wait to enter, or to be cancelled.
    /// The states in which this turn's piece and the next few spawn, two bits each, the current one lowest.
    std::uint8_t orientations = 0;
    bool back_to_back = false;
    /// Counted under all rules, up to kLargestFact.
    std::uint8_t clear_run = 0;
    std::uint8_t tetris_streak = 0;
    /// A search fills this in for its terms. In a game it stays false.
    bool i_soon = false;

    constexpr void count_clear(int rows) {
        clear_run = static_cast<std::uint8_t>(std::min(clear_run + rows, kLargestFact) * (rows > 0 ? 1 : 0));
        tetris_streak =
            static_cast<std::uint8_t>(std::min(tetris_streak + rows / 4, kLargestFact) * (rows % 4 == 0 ? 1 : 0));
    }

    constexpr int orientation() const { return orientations % kStateCount; }
    constexpr void next_orientation() { orientations /= kStateCount; }

    constexpr bool operator==(const Counters&) const = default;
};

}  // namespace minolab
