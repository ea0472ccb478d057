// The moves that games make: played in place, with nothing scored.
#pragma once

#include "kernels/simd/placement.hpp"
#include "kernels/simd/surface_features.hpp"

namespace minolab::MINOLAB_ISA {

/// Columns are read and written a vector at a time, so that the next move's vectors need not wait for single stores.
[[gnu::flatten]] inline Stack play_alone(Board& board, Move move, int width) {
    constexpr int kRuns = kMaxWidth / kSquare;
    const Column piece = Column{static_cast<std::uint16_t>(kShapeNibbles[move.shape_index()])} << 4 * move.x();
    std::array<ColumnRun, kRuns> runs;
    ColumnRun common = ~ColumnRun{};
    unrolled<kRuns>([&](auto run) {
        ColumnRun x;
        unrolled<kSquare>([&](auto lane) { x[lane()] = run * kSquare + lane; });
        runs[run] = load_run(&board.columns[run * kSquare]) | (piece >> 4 * x & 15) << move.y();
        common &= runs[run] | recast<ColumnRun>(x >= static_cast<Column>(width));
    });
    Column full = across_lanes(common, [](auto a, auto b) { return a & b; });
    const int cleared = std::popcount(full);
    // Once whether or not a row is full, since that is a coin toss.
    do {
        const Column below = (full & -full) - 1;
        for (ColumnRun& run : runs) run = (run & below) | (run >> 1U & ~below);
        full = (full & (full - 1)) >> 1U;
    } while (full != 0);
    std::memcpy(board.columns.data(), runs.data(), sizeof runs);
    return Stack::of(board, width, cleared);
}

/// Plays a move in each lane of `boards`, which hold those of the list, and writes them back to it.
template <class V>
MINOLAB_INLINE std::array<Stack, kLanes<V>> play_lanes(const Field& field, const Boards<V>& boards,
                                                       const Moves<V>& moves, std::span<Board* const> list) {
    Boards<V> children(field);
    const Outcome<V> outcome = lock(
        field, [&](int x) { return boards.columns[x]; }, moves, children);
    children.clear_rows(outcome.full);
    children.copy_to(static_cast<int>(list.size()), [&](int lane) { return list[lane]; });

    Spilled<V> cleared_and_height;
    Spilled<V> aggregate;
    cleared_and_height.store(outcome.rows | max_height(children) << 8);
    aggregate.store(aggregate_height(children));
    std::array<std::uint32_t, kLanes<V>> stacks;
    for (int lane = 0; lane < kLanes<V>; ++lane) {
        stacks[lane] =
            static_cast<std::uint16_t>(cleared_and_height[lane]) | static_cast<std::uint32_t>(aggregate[lane]) << 16U;
    }
    return recast<std::array<Stack, kLanes<V>>>(stacks);
}

}  // namespace minolab::MINOLAB_ISA
