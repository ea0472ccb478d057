// One board, and the field that it stands in.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "kernels/move.hpp"

namespace minolab {

inline constexpr int kMinSide = 4;
inline constexpr int kMaxWidth = 16;
inline constexpr int kMaxHeight = 40;

/// When a piece that sticks out of the top loses: before full rows clear, or only if it still does after.
enum class Overflow : std::uint8_t { Before, After };

struct Field {
    int width = 10;
    int height = 20;
    Overflow overflow = Overflow::Before;
    constexpr bool operator==(const Field&) const = default;
};

/// Bit y is row y, counted from the floor.
using Column = std::uint64_t;

/// The count is never of 0, which spares a branch on CPUs that cannot count leading zeros.
constexpr int height_of(Column column) { return static_cast<int>(std::bit_width(2 * column + 1)) - 1; }

/// Between moves a board has no full row and no cell outside its field.
struct Board {
    std::array<Column, kMaxWidth> columns{};

    constexpr bool filled(int x, int y) const { return (columns[x] >> y & 1U) != 0; }
    constexpr void fill(int x, int y) { columns[x] |= Column{1} << y; }

    /// The rows that hold a cell.
    constexpr Column used_rows() const {
        Column rows = 0;
        for (const Column column : columns) rows |= column;
        return rows;
    }
    /// The height of the highest column.
    constexpr int height() const { return static_cast<int>(std::bit_width(used_rows())); }

    constexpr Column full_rows(int width) const {
        Column rows = ~Column{0};
        for (int x = 0; x < width; ++x) rows &= columns[x];
        return rows;
    }

    /// Where a shape comes to rest when it falls straight from above, whether or not that is inside the field.
    constexpr Move drop(int shape_index, int x) const {
        const Shape& shape = kShapes[shape_index];
        int y = 0;
        for (int i = 0; i < shape.width; ++i) y = std::max(y, height_of(columns[x + i]) - shape.bottom(i));
        return Move::at(shape_index, x, y);
    }

    /// Locks the piece, clears the full rows and returns their number.
    constexpr int play(Move move, int width) {
        const Shape& shape = move.shape();
        // Always four columns, the spare ones empty: a loop over the shape's own width is hard to predict.
        for (int i = 0; i < 4; ++i) columns[(move.x() + i) % kMaxWidth] |= Column{shape.columns[i]} << move.y();
        int cleared = 0;
        for (Column full = full_rows(width); full != 0; full = (full & (full - 1)) >> 1U, ++cleared) {
            const Column below = (full & -full) - 1;
            for (Column& column : columns) column = (column & below) | (column >> 1U & ~below);
        }
        return cleared;
    }

    constexpr bool operator==(const Board&) const = default;
};

/// Of a board and a number that goes with it. The high bits are the well mixed ones.
constexpr std::uint64_t hash_of(const Board& board, std::uint64_t mix) {
    for (int x = 0; x < kMaxWidth; ++x) mix += std::rotl(board.columns[x], 6 * x + 3);
    return (mix ^ mix >> 29U) * 0x9E3779B97F4A7C15;
}

/// The rows that lack exactly 1, 2, 3 and 4 cells, by counting the empty cells of all rows at once in binary. A column
/// may be a word or a vector of them.
template <class ColumnOf, class Bits = std::invoke_result_t<ColumnOf, int>>
[[gnu::always_inline]] constexpr std::array<Bits, 4> nearly_full_rows(int width, ColumnOf column_of) {
    Bits ones = ~column_of(0);
    auto twos = static_cast<Bits>(std::int16_t{0});
    Bits fours = twos;  // four or more
    Bits over = twos;   // five or more
    for (int x = 1; x < width; ++x) {
        const Bits empty = ~column_of(x);
        const Bits carry = ones & empty;
        over = over | (fours & empty);
        fours = fours | (twos & carry);
        twos = twos ^ carry;
        ones = ones ^ empty;
    }
    return {ones & ~twos & ~fours, ~ones & twos & ~fours, ones & twos & ~fours, fours & ~over};
}

/// What a move has left of a board.
struct Stack {
    std::uint8_t cleared = 0;
    std::uint8_t height = 0;
    std::uint16_t aggregate_height = 0;

    static constexpr Stack of(const Board& board, int width, int cleared = 0) {
        Column rows = 0;
        int sum = 0;
        for (int x = 0; x < width; ++x) {
            rows |= board.columns[x];
            sum += height_of(board.columns[x]);
        }
        return {static_cast<std::uint8_t>(cleared), static_cast<std::uint8_t>(height_of(rows)),
                static_cast<std::uint16_t>(sum)};
    }

    constexpr bool operator==(const Stack&) const = default;
};

}  // namespace minolab
