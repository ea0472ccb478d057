// The features that need only the heights of the columns.
#pragma once

#include "kernels/simd/boards.hpp"

namespace minolab::MINOLAB_ISA {

/// How much higher a neighbour is, from -3 to 3, as 0 to 6. A wall is 3 higher.
inline constexpr int kWallRise = 6;
template <class V>
MINOLAB_INLINE V rise_of(V step) {
    return min(max(step + splat<V>(3), splat<V>(0)), splat<V>(kWallRise));
}

/// One of five bits for a step from -2 to 2, and none for a steeper one.
template <class V>
MINOLAB_INLINE V step_kind(V step) {
    static constexpr ByteTable kKinds = {0, 1, 2, 4, 8, 16, 0};
    return lookup(kKinds, rise_of(step));
}

template <class V, int W>
MINOLAB_INLINE V diversity(Boards<V, W>& boards) {
    const auto& heights = boards.heights();
    V kinds = splat<V>(0);
    for (int x = 1; x < boards.width; ++x) kinds = kinds | step_kind(heights[x] - heights[x - 1]);
    return count(kinds);
}

template <class V, int W>
MINOLAB_INLINE V aggregate_height(Boards<V, W>& boards) {
    const auto& heights = boards.heights();
    V sum = heights[0];
    for (int x = 1; x < boards.width; ++x) sum = sum + heights[x];
    return sum;
}

template <class V, int W>
MINOLAB_INLINE V max_height(const Boards<V, W>& boards) {
    return count(smear_down(boards.used_rows()));
}

template <class V, int W>
MINOLAB_INLINE V height_range(Boards<V, W>& boards) {
    const auto& heights = boards.heights();
    V lowest = heights[0];
    for (int x = 1; x < boards.width; ++x) lowest = min(lowest, heights[x]);
    return max_height(boards) - lowest;
}

template <class V, int W>
MINOLAB_INLINE V bumpiness(Boards<V, W>& boards) {
    const auto& heights = boards.heights();
    V sum = splat<V>(0);
    for (int x = 1; x < boards.width; ++x) sum = sum + distance(heights[x], heights[x - 1]);
    return sum;
}

template <class V, int W>
MINOLAB_INLINE V deep_wells(Boards<V, W>& boards) {
    const auto& heights = boards.heights();
    const auto is_deep = [&](int x, V rim) { return is_positive(max(rim - heights[x] - splat<V>(2), splat<V>(0))); };
    const int last = boards.width - 1;
    V sum = is_deep(0, heights[1]) + is_deep(last, heights[last - 1]);
    for (int x = 1; x < last; ++x) sum = sum + (is_deep(x, min(heights[x - 1], heights[x + 1])) << 1);
    return sum - is_positive(sum);
}

/// A column's two rises, as one index that mirror images share.
template <class V>
MINOLAB_INLINE V column_shape(V left, V right) {
    static constexpr ByteTable kTriangles = {0, 1, 3, 6, 10, 15, 21};
    return lookup(kTriangles, max(left, right)) + min(left, right);
}

template <class V>
MINOLAB_INLINE void find_column_shapes(Boards<V>& boards, std::array<V, kMaxWidth>& shapes) {
    const auto& heights = boards.heights();
    const V wall = splat<V>(kWallRise);
    V left = wall;
    for (int x = 0; x < boards.width; ++x) {
        const V right = x + 1 == boards.width ? wall : rise_of(heights[x + 1] - heights[x]);
        shapes[x] = column_shape(left, right);
        left = wall - right;
    }
}

/// Bit x of [2 + d] is set where column x + 1 is d higher than column x.
template <class V>
using Steps = std::array<V, 5>;

template <class V>
MINOLAB_INLINE void mark_step(Steps<V>& steps, int x, V step) {
    const V bit = splat<V>(1 << x);
    unrolled<5>([&](auto i) { steps[i] = select(step == splat<V>(i - 2), steps[i] | bit, steps[i]); });
}

template <class V>
MINOLAB_INLINE Steps<V> steps_of(const PerColumn<V>& heights, int width) {
    Steps<V> steps;
    steps.fill(splat<V>(0));
    for (int x = 0; x + 1 < width; ++x) mark_step(steps, x, heights[x + 1] - heights[x]);
    return steps;
}

template <class V>
MINOLAB_INLINE V skew_misfits(const Steps<V>& steps) {
    const V down = steps[1];
    const V flat = steps[2];
    const V up = steps[3];
    return splat<V>(2) - is_positive(up | (down & flat >> 1)) - is_positive(down | (flat & up >> 1));
}

/// For each piece, the drops whose underside matches the steps of the surface.
template <class V>
MINOLAB_INLINE std::array<V, kPieceCount> flush_drops(const Steps<V>& steps, int width) {
    std::array<V, kPieceCount> drops;
    const V down = steps[1];
    const V flat = steps[2];
    const V up = steps[3];
    const auto then = [](V first, V second) { return count(first & second >> 1); };
    const V flats = count(flat);
    const V downs = count(down);
    const V ups = count(up);
    const V shelves = then(flat, flat);
    drops[index_of(Piece::I)] = splat<V>(width) + then(flat & flat >> 1, flat >> 1);
    drops[index_of(Piece::O)] = flats;
    drops[index_of(Piece::T)] = shelves + downs + ups + then(down, up);
    drops[index_of(Piece::Z)] = ups + then(down, flat);
    drops[index_of(Piece::S)] = downs + then(flat, up);
    drops[index_of(Piece::J)] = shelves + flats + count(steps[4]) + then(flat, down);
    drops[index_of(Piece::L)] = shelves + flats + count(steps[0]) + then(up, flat);
    return drops;
}

}  // namespace minolab::MINOLAB_ISA
