// What is worked out once for a vector of parents, so that a drop on them need only look at the columns it touches.
#pragma once

#include "kernels/simd/lane_boards.hpp"

namespace minolab::MINOLAB_ISA {

/// Members that only some changes need are set only if the term table uses those.
template <class V>
struct Parents {
    Parents(const TermTable& term_table, BoardList list) : boards(term_table.field(), list) {
        prepare(term_table, nullptr);
    }
    Parents(const TermTable& term_table, const LaneBoards& lanes) : boards(term_table.field()) {
        read_lanes(lanes, boards);
        prepare(term_table, lanes.knows_tracked ? lanes.tracked.data() : nullptr);
    }

    MINOLAB_INLINE V column(int x) const { return boards.columns[x]; }
    MINOLAB_INLINE V stack(int x) const { return boards.known_stacks()[x]; }
    MINOLAB_INLINE V height(int x) const { return boards.known_heights()[x]; }
    int field_height() const { return boards.height; }

    /// value() if x is a column, and 0 if it is a wall.
    template <class Function>
    MINOLAB_INLINE V unless_wall(int x, Function value) const {
        return x >= 0 && x < boards.width ? value() : splat<V>(0);
    }

    Boards<V> boards;
    Scores<V> score;  ///< By the tracked terms.
    V highest;
    bool near_ceiling;  ///< Whether a piece could reach the top row in some lane.

    std::array<V, 4> lacking;  ///< The rows that lack exactly 1, 2, 3 and 4 cells.

    /// The depths of the empty cells whose left neighbour is filled: a piece on their right makes them well cells.
    std::array<PerColumn<V>, kPlanes<V>> walled_left;
    std::array<PerColumn<V>, kPlanes<V>> walled_right;

    PerColumn<V> has_hole;
    V rows_with_holes;
    PerColumn<V> kinds_left;   ///< The kinds of step among column x and those left of it.
    PerColumn<V> kinds_right;  ///< The same to the right.
    V kind_count;
    PerColumn<V> bumps;  ///< The bumpiness up to column x.

private:
    [[gnu::noinline]] void prepare(const TermTable& term_table, const Score* known) {
        score = known != nullptr ? Scores<V>::read(known) : weigh(term_table.tracked_terms(), boards, Outcome<V>{});
        highest = max_height(boards);
        near_ceiling = any_bit(max(highest + splat<V>(4 + 1 - boards.height), splat<V>(0)));
        lacking = nearly_full_rows(boards.width, [&](int x) { return column(x); });
        boards.heights();
        const int width = boards.width;
        if (term_table.uses(Change::WellSum)) prepare_wells();
        if (term_table.uses(Change::HoleDepth)) {
            for (int x = 0; x < width; ++x) has_hole[x] = is_positive(stack(x) ^ column(x));
        }
        if (term_table.uses(Change::RowsWithHoles)) rows_with_holes = hole_rows(boards);
        if (term_table.uses(Change::Diversity)) prepare_step_kinds();
        if (term_table.uses(Change::Bumpiness)) {
            bumps[-1] = bumps[0] = splat<V>(0);
            for (int x = 1; x < width; ++x) bumps[x] = bumps[x - 1] + distance(height(x), height(x - 1));
            bumps[width] = bumps[width - 1];
        }
    }

    void prepare_wells() {
        const int width = boards.width;
        for (int p = 0; p < kPlanes<V>; ++p) walled_left[p][-1] = walled_right[p][width] = splat<V>(0);
        for (int x = 0; x < width; ++x) {
            const Planes<V> depth = depths(~column(x), inverted_grounds(column(x)));
            for (int p = 0; p < kPlanes<V>; ++p) {
                walled_left[p][x] = depth[p] & column(x - 1);
                walled_right[p][x] = depth[p] & column(x + 1);
            }
        }
    }

    void prepare_step_kinds() {
        const int width = boards.width;
        const auto kind_before = [&](int x) { return step_kind(height(x) - height(x - 1)); };
        kinds_left[-1] = kinds_left[0] = kinds_right[width - 1] = kinds_right[width] = splat<V>(0);
        for (int x = 1; x < width; ++x) kinds_left[x] = kinds_left[x - 1] | kind_before(x);
        for (int x = width - 2; x >= 0; --x) kinds_right[x] = kinds_right[x + 1] | kind_before(x + 1);
        kind_count = count(kinds_right[0]);
    }
};

}  // namespace minolab::MINOLAB_ISA
