// The features that count cells: transitions, holes and wells.
#pragma once

#include "kernels/simd/boards.hpp"

namespace minolab::MINOLAB_ISA {

/// The number of cells in cells_of(x), over all columns.
template <class V, class Function>
MINOLAB_INLINE V count_columns(const Boards<V>& boards, Function cells_of) {
    V sum = splat<V>(0);
    for (int x = 0; x < boards.width; ++x) sum = sum + tally(cells_of(x));
    return total(sum);
}

template <class V>
MINOLAB_INLINE V row_transitions(const Boards<V>& boards) {
    const auto& columns = boards.columns;
    const V inside = columns[-1];
    const int rows_above_lane = std::max(boards.height - kRows<V>, 0);  // they are empty
    return count_columns(boards, [&](int x) { return (columns[x - 1] ^ columns[x]) & inside; }) +
           count(inside & ~columns[boards.width - 1]) + splat<V>(2 * rows_above_lane);
}

template <class V>
MINOLAB_INLINE V roofed_cells(const Boards<V>& boards) {
    return count_columns(boards, [&](int x) { return boards.columns[x] >> 1 & ~boards.columns[x]; });
}

/// Every column has a transition at its top, and two more for each run of holes.
template <class V>
MINOLAB_INLINE V column_transitions(const Boards<V>& boards) {
    return (roofed_cells(boards) << 1) + splat<V>(boards.width);
}

template <class V>
MINOLAB_INLINE V holes(Boards<V>& boards) {
    const auto& stacks = boards.stacks();
    return count_columns(boards, [&](int x) { return stacks[x] ^ boards.columns[x]; });
}

/// column            0110111
/// column + 1        0111000   the carry wipes the cells that stand on the floor
/// above a hole      0110000
template <class V>
MINOLAB_INLINE V hole_depth(const Boards<V>& boards) {
    return count_columns(boards, [&](int x) { return boards.columns[x] & (boards.columns[x] + splat<V>(1)); });
}

template <class V>
MINOLAB_INLINE V hole_rows(Boards<V>& boards) {
    const auto& stacks = boards.stacks();
    V rows = splat<V>(0);
    for (int x = 0; x < boards.width; ++x) rows = rows | (stacks[x] ^ boards.columns[x]);
    return rows;
}

template <class V>
MINOLAB_INLINE V filled_cells(const Boards<V>& boards) {
    return count_columns(boards, [&](int x) { return boards.columns[x]; });
}

/// Plane p marks the rows whose y + 1 has bit p set.
inline constexpr std::array<std::int64_t, 6> kRowNumberPlanes = {
    0x5555555555555555, 0x6666666666666666, 0x7878787878787878,
    0x7F807F807F807F80, 0x7FFF80007FFF8000, 0x7FFFFFFF80000000,
};

template <class V>
MINOLAB_INLINE V cell_heights(const Boards<V>& boards) {
    V sum = splat<V>(0);
    for (int p = 0; 1 << p <= kRows<V>; ++p) {
        const V plane = splat<V>(kRowNumberPlanes[p]);
        sum = sum + (count_columns(boards, [&](int x) { return boards.columns[x] & plane; }) << p);
    }
    return sum;
}

template <class V>
MINOLAB_INLINE V ceiling_columns(const Boards<V>& boards) {
    const V top_row = lowest_rows<V>(boards.height) ^ lowest_rows<V>(boards.height - 1);
    return count_columns(boards, [&](int x) { return boards.columns[x] & top_row; });
}

template <class V>
MINOLAB_INLINE V well_cells(const Boards<V>& boards, int x) {
    return boards.columns[x - 1] & boards.columns[x + 1] & ~boards.columns[x];
}

/// The well cells of a column, and the unbroken empty cells below them.
template <class V>
MINOLAB_INLINE V shafts(const Boards<V>& boards, int x) {
    V cells = well_cells(boards, x);
    V open = ~boards.columns[x] & lowest_rows<V>(kRows<V>);  // cells that can be reached from `distance` above
    for (int distance = 1; distance < kRows<V>; distance *= 2) {
        cells = cells | (cells >> distance & open);
        open = open & open >> distance;
    }
    return cells;
}

/// Lets the empty cells cells_of(x) sink until they hit something, and counts each once for every row that it visits.
template <class V, class Function>
MINOLAB_INLINE V sum_of_depths(const Boards<V>& boards, Function cells_of) {
    PerColumn<V> sinking;
    V sum = splat<V>(0);
    V alive = splat<V>(0);
    // Two rows a round halve the loads, the stores and the tests, whose outcome no CPU can predict.
    const auto sink = [&](int x, V cells) {
        const V lower = cells >> 1 & ~boards.columns[x];
        sinking[x] = lower >> 1 & ~boards.columns[x];
        alive = alive | sinking[x];
        return tally(cells) + tally(lower);
    };
    const auto round = [&](auto cells) {
        std::array<V, 2> tallies = {splat<V>(0), splat<V>(0)};  // one alone could overflow its bytes
        alive = splat<V>(0);
        int x = 0;
        for (; x + 1 < boards.width; x += 2) {
            tallies[0] = tallies[0] + sink(x, cells(x));
            tallies[1] = tallies[1] + sink(x + 1, cells(x + 1));
        }
        if (x < boards.width) tallies[0] = tallies[0] + sink(x, cells(x));
        sum = sum + total(tallies[0]) + total(tallies[1]);
    };
    round(cells_of);
    while (any_bit(alive)) round([&](int x) { return sinking[x]; });
    return sum;
}

}  // namespace minolab::MINOLAB_ISA
