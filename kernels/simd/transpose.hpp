// Between boards, whose columns lie side by side, and vectors that hold one column of many boards.
//
// A board is read as vectors of 64-bit columns. The boards that share a 64-bit lane of the result are packed into one
// such vector, and then a square of those is transposed:
//
//     a0 a1      a0 | b0 << 32    a1 | b1 << 32        a0 b0 c0 d0
//     b0 b1  ->                                    ->
//     c0 c1      c0 | d0 << 32    c1 | d1 << 32        a1 b1 c1 d1
//     d0 d1
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "kernels/board.hpp"
#include "kernels/simd/vector.hpp"

namespace minolab::MINOLAB_ISA {

/// The columns of one board that are moved at a time.
inline constexpr int kSquare = std::max(MINOLAB_VECTOR_BYTES / 8, 1);

/// The compiler's own vector type, since xsimd 8 has no shuffle of two vectors.
using ColumnRun [[gnu::vector_size(8 * kSquare)]] = Column;
using Square = std::array<ColumnRun, kSquare>;

MINOLAB_INLINE ColumnRun load_run(const Column* first) {
    ColumnRun run;
    std::memcpy(&run, first, sizeof run);
    return run;
}

/// Combines all the lanes, half with half.
template <int Stride = kSquare / 2, class Combine>
MINOLAB_INLINE Column across_lanes(ColumnRun run, Combine combine) {
    if constexpr (Stride == 0) {
        return run[0];
    } else {
        const auto swapped = [&]<int... I>(std::integer_sequence<int, I...>) {
            return __builtin_shufflevector(run, run, (I ^ Stride)...);
        };
        return across_lanes<Stride / 2>(combine(run, swapped(std::make_integer_sequence<int, kSquare>{})), combine);
    }
}

/// Swaps the blocks of `Stride` lanes that lie off the diagonal, then does the same within blocks.
template <int Stride = kSquare / 2>
MINOLAB_INLINE void transpose(Square& square) {
    if constexpr (Stride > 0) {
        const auto swap_blocks = []<int... I>(ColumnRun & upper, ColumnRun & lower, std::integer_sequence<int, I...>) {
            const ColumnRun first = __builtin_shufflevector(upper, lower, (I & Stride ? kSquare + I - Stride : I)...);
            lower = __builtin_shufflevector(upper, lower, (I & Stride ? kSquare + I : I + Stride)...);
            upper = first;
        };
        unrolled<kSquare>([&](auto row) {
            if constexpr ((row & Stride) == 0) {
                swap_blocks(square[row], square[row + Stride], std::make_integer_sequence<int, kSquare>{});
            }
        });
        transpose<Stride / 2>(square);
    }
}

/// The 32-bit lanes of two vectors, four from each in turn.
template <class V>
MINOLAB_INLINE std::array<V, 2> zip_runs_of_four(V a, V b) {
    const auto half = [&]<int First, int... I>(std::integral_constant<int, First>, std::integer_sequence<int, I...>) {
        return recast<V>(__builtin_shufflevector(recast<ColumnRun>(a), recast<ColumnRun>(b),
                                                 ((First + I) / 4 * 2 + I % 2 + (First + I) / 2 % 2 * kSquare)...));
    };
    constexpr auto kEach = std::make_integer_sequence<int, kSquare>{};
    return {half(std::integral_constant<int, 0>{}, kEach), half(std::integral_constant<int, kSquare>{}, kEach)};
}

/// Reads kSquare columns from `first` on, of a board for each lane. The boards must fit the lanes.
template <class V>
MINOLAB_INLINE void gather_columns(const Board* const* boards, int first, V* columns) {
    constexpr int kPacked = kLanes<V> / kSquare;
    Square square{};
    unrolled<kLanes<V>>([&](auto lane) {
        square[lane / kPacked] |= load_run(&boards[lane]->columns[first]) << (64 / kPacked * (lane % kPacked));
    });
    transpose(square);
    unrolled<kSquare>([&](auto x) { columns[x] = recast<V>(square[x]); });
}

/// Writes kSquare columns from `first` on, of which those from `width` on are 0, to a board for each lane.
template <class V>
MINOLAB_INLINE void scatter_columns(const V* columns, int first, int width, Board* const* boards) {
    constexpr int kPacked = kLanes<V> / kSquare;
    constexpr int kBits = 64 / kPacked;
    Square square;
    unrolled<kSquare>([&](auto x) { square[x] = first + x < width ? recast<ColumnRun>(columns[x]) : ColumnRun{}; });
    transpose(square);
    unrolled<kLanes<V>>([&](auto lane) {
        const ColumnRun run = square[lane / kPacked] >> (kBits * (lane % kPacked)) & ~Column{0} >> (64 - kBits);
        std::memcpy(&boards[lane]->columns[first], &run, sizeof run);
    });
}

/// As when a parent is given once for each of its moves.
MINOLAB_INLINE bool is_one_board(std::span<const Board* const> boards) {
    return boards.front() == boards.back() && std::ranges::count(boards, boards.front()) == std::ssize(boards);
}

/// The rows in which any of the boards has a cell.
MINOLAB_INLINE Column used_rows(std::span<const Board* const> boards) {
    ColumnRun rows{};
    for (const Board* board : is_one_board(boards) ? boards.first(1) : boards) {
        unrolled<kMaxWidth / kSquare>([&](auto part) { rows |= load_run(&board->columns[part * kSquare]); });
    }
    return across_lanes(rows, [](auto a, auto b) { return a | b; });
}

}  // namespace minolab::MINOLAB_ISA
