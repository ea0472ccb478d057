// What is worked out once for a vector of parents, so that a drop on them need only look at the columns it touches.
#pragma once

#include "kernels/simd/weigh.hpp"

namespace minolab::MINOLAB_ISA {

/// A number for each cell of a column, a word for each of its binary digits.
template <class V>
using Planes = std::array<V, std::bit_width(static_cast<unsigned>(kRows<V>))>;

/// For each empty cell, how many empty cells run down from it, itself included; 0 for a filled cell.
///
/// That is the cell's own y + 1, less the y + 1 of the filled cell that its run stands on. Adding a bit at the foot
/// of a run carries through the whole run, which spreads one digit of that filled cell's number over it.
template <class V>
MINOLAB_INLINE Planes<V> depths(V column) {
    const V empty = ~column & lowest_rows<V>(kRows<V>);
    Planes<V> planes;
    V borrow = splat<V>(0);
    unrolled<std::tuple_size_v<Planes<V>>>([&](auto p) {
        const V own = splat<V>(kRowNumberPlanes[p]);
        const V ground = ~(empty + ((column & own) << 1 & empty));
        planes[p] = (own ^ ground ^ borrow) & empty;
        borrow = (~own & (ground | borrow)) | (ground & borrow);
    });
    return planes;
}

/// Members that only some changes need are set only if the evaluator uses those.
template <class V>
struct Parents {
    Parents(const Evaluator& evaluator, BoardList list)
        : boards(evaluator.field(), list),
          stacks(boards.stacks()),
          heights(boards.heights()),
          score(weigh(evaluator.tracked_terms(), boards, Outcome<V>{})),
          highest(max_height(boards)),
          near_ceiling(any_bit(max(highest + splat<V>(4 + 1 - boards.height), splat<V>(0)))) {
        const int width = boards.width;
        full_left[-1] = full_right[width] = ~splat<V>(0);
        for (int x = 0; x < width; ++x) full_left[x] = full_left[x - 1] & boards.columns[x];
        for (int x = width - 1; x >= 0; --x) full_right[x] = full_right[x + 1] & boards.columns[x];

        if (evaluator.uses(Change::WellSum)) prepare_wells();
        if (evaluator.uses(Change::HoleDepth)) {
            for (int x = 0; x < width; ++x) has_hole[x] = is_positive(stacks[x] ^ boards.columns[x]);
        }
        if (evaluator.uses(Change::RowsWithHoles)) rows_with_holes = hole_rows(boards);
        if (evaluator.uses(Change::Diversity)) prepare_step_kinds();
        if (evaluator.uses(Change::Bumpiness)) {
            bumps[-1] = bumps[0] = splat<V>(0);
            for (int x = 1; x < width; ++x) bumps[x] = bumps[x - 1] + distance(heights[x], heights[x - 1]);
            bumps[width] = bumps[width - 1];
        }
    }

    Boards<V> boards;
    const PerColumn<V>& stacks;
    const PerColumn<V>& heights;
    Scores<V> score;  ///< By the tracked terms.
    V highest;
    bool near_ceiling;  ///< Whether a piece could reach the top row in some lane.

    PerColumn<V> full_left;   ///< The rows filled in column x and every column left of it.
    PerColumn<V> full_right;  ///< The same to the right.

    /// The depths of the empty cells whose left neighbour is filled: a piece on their right makes them well cells.
    PerColumn<Planes<V>> walled_left;
    PerColumn<Planes<V>> walled_right;

    PerColumn<V> has_hole;
    V rows_with_holes;
    PerColumn<V> kinds_left;   ///< The kinds of step among column x and those left of it.
    PerColumn<V> kinds_right;  ///< The same to the right.
    V kind_count;
    PerColumn<V> bumps;  ///< The bumpiness up to column x.

private:
    void prepare_wells() {
        const int width = boards.width;
        walled_left[-1].fill(splat<V>(0));
        walled_right[width].fill(splat<V>(0));
        for (int x = 0; x < width; ++x) {
            const Planes<V> depth = depths(boards.columns[x]);
            for (std::size_t p = 0; p < depth.size(); ++p) {
                walled_left[x][p] = depth[p] & boards.columns[x - 1];
                walled_right[x][p] = depth[p] & boards.columns[x + 1];
            }
        }
    }

    void prepare_step_kinds() {
        const int width = boards.width;
        const auto kind_before = [&](int x) { return step_kind(heights[x] - heights[x - 1]); };
        kinds_left[-1] = kinds_left[0] = kinds_right[width - 1] = kinds_right[width] = splat<V>(0);
        for (int x = 1; x < width; ++x) kinds_left[x] = kinds_left[x - 1] | kind_before(x);
        for (int x = width - 2; x >= 0; --x) kinds_right[x] = kinds_right[x + 1] | kind_before(x + 1);
        kind_count = count(kinds_right[0]);
    }
};

}  // namespace minolab::MINOLAB_ISA
