// One shape dropped in each lane: where it lands and what it changes, without building the child. The lanes are many
// parents with the shape in one column (Parents), or one parent with the shape in every column (LoneParent).
// The changes are right only where the drop stays inside the field, and has no untracked clear.
#pragma once

#include "kernels/simd/parents.hpp"

namespace minolab::MINOLAB_ISA {

template <class V, int ShapeIndex, class Parent = Parents<V>>
class Drop {
public:
    static constexpr Shape kShape = kShapes[ShapeIndex];
    static constexpr int kWidth = kShape.width;
    static constexpr int kHeight = kShape.height();

    MINOLAB_INLINE Drop(const Parent& parents, int left)
        : parents_(parents), left_(left), base_(height(0) - constant(kShape.bottom(0))) {
        V under = parents.stack(left) >> kShape.bottom(0);
        unrolled<kWidth - 1>([&](auto before) {
            constexpr int kBottom = kShape.bottom(before + 1);
            base_ = max(base_, height(before + 1) - constant(kBottom));
            under = under | parents.stack(left + before + 1) >> kBottom;
        });
        lift_ = kShiftsEachLane<V> ? shift_up(constant(1), base_) : under + constant(1);
    }

    MINOLAB_INLINE V base() const { return base_; }

    /// A piece only ever covers empty cells, so it fills a row that lacks just as many cells as it has there.
    MINOLAB_INLINE V full_rows() const {
        V full = constant(0);
        unrolled<kHeight>(
            [&](auto row) { full = full | (parents_.lacking[kRowCells[ShapeIndex][row] - 1] & lift_ << row); });
        return full;
    }

    /// Not 0 where the drop clears rows that the changes do not allow for.
    MINOLAB_INLINE V untracked_clears(ChangeSet used) const {
        return full_rows() & constant(used.has(Change::FloorClear) ? ~1 : ~0);
    }

    /// Positive where the piece sticks out of the field, else 0.
    MINOLAB_INLINE V excess() const { return max(base_ + constant(kHeight - parents_.field_height()), constant(0)); }

    /// `score` plus the weighted changes. `used` and `usual` are the term table's own, which the caller keeps in
    /// registers.
    MINOLAB_INLINE Scores<V> changed(const TermTable& term_table, ChangeSet used, const UsualWeights& usual,
                                     Scores<V> score) const {
        const auto add = [&](Change pair, V first, V second) {
            score = score.plus_weighted(first, second, term_table.weights_from(pair));
        };
        const auto if_used = [&](Change change, auto measure) { return used.has(change) ? measure() : constant(0); };

        const V contacts_made = count_beside(contacts<-1>()) + count_beside(contacts<1>());
        const V wells = if_used(Change::WellSum, [&] { return well_sum(); });
        score = score.plus_weighted(
            std::array{base_, gaps(), gap_cells(), contacts_made, wells, full_rows() & constant(1)}, usual);
        if (!used.has_any(Change::HoleDepth, Change::CeilingColumns)) [[likely]]
            return score;

        if (used.has_any(Change::HoleDepth, Change::RowsWithHoles)) {
            add(Change::HoleDepth, if_used(Change::HoleDepth, [&] { return hole_depth(); }),
                if_used(Change::RowsWithHoles, [&] { return rows_with_holes(); }));
        }
        if (used.has_any(Change::Diversity, Change::Bumpiness)) {
            add(Change::Diversity, if_used(Change::Diversity, [&] { return diversity(); }),
                if_used(Change::Bumpiness, [&] { return bumpiness(); }));
        }
        if (used.has_any(Change::MaxHeight, Change::CeilingColumns)) {
            add(Change::MaxHeight, max(base_ + constant(kHeight) - parents_.highest, constant(0)), ceiling_columns());
        }
        return score;
    }

private:
    // Columns i and rows are counted within the shape's picture; i = -1 and i = kWidth are its neighbours.
    MINOLAB_INLINE static V constant(int value) { return splat<V>(value); }
    MINOLAB_INLINE V column(int i) const { return parents_.column(left_ + i); }
    MINOLAB_INLINE V height(int i) const { return parents_.height(left_ + i); }
    MINOLAB_INLINE V new_height(int i) const { return base_ + constant(kShape.top(i)); }
    MINOLAB_INLINE V gap(int i) const {
        return kWidth == 1 ? constant(0) : base_ + constant(kShape.bottom(i)) - height(i);
    }

    MINOLAB_INLINE V count_beside(V cells) const { return count_from(base_, cells); }

    /// One unbroken run of the picture's rows, as rows of the board.
    template <unsigned Rows>
    MINOLAB_INLINE V lifted() const {
        const V lowest = lift_ << std::countr_zero(Rows);
        return std::has_single_bit(Rows) ? lowest : (lift_ << static_cast<int>(std::bit_width(Rows))) - lowest;
    }

    template <class Function>
    MINOLAB_INLINE static V sum(Function of_column) {
        V sum = constant(0);
        unrolled<kWidth>([&](auto i) { sum = sum + of_column(i); });
        return sum;
    }

    /// The rows in which column i lies directly on the piece's left (side -1) or right (side 1). Those over the piece
    /// are known to be empty; the others are as the parent has them.
    ///
    ///      o#      o  beside the piece, and over it
    ///     p##      p  beside it, as in the parent
    ///      p#
    static constexpr unsigned beside(int i, int side, bool over_piece) {
        unsigned rows = 0;
        for (int row = 0; row < kHeight; ++row) {
            const bool over = i >= 0 && i < kWidth && row >= kShape.top(i);
            if (!kShape.has(i, row) && kShape.has(i - side, row) && over == over_piece) rows |= 1U << row;
        }
        return rows;
    }

    /// Picks bits_of(i) at the parent's cells on one side of the piece. There is one a row, so one word holds them.
    template <int Side, class Function>
    MINOLAB_INLINE V along_side(Function bits_of) const {
        V bits = constant(0);
        unrolled<kWidth>([&](auto piece_column) {
            constexpr unsigned kCells = beside(piece_column + Side, Side, false);
            if constexpr (kCells != 0) bits = bits | (bits_of(piece_column + Side) & lifted<kCells>());
        });
        return bits;
    }

    template <int Side>
    MINOLAB_INLINE V contacts() const {
        return along_side<Side>([&](int i) { return column(i); });
    }

    MINOLAB_INLINE V gaps() const {
        return sum([&](auto i) { return is_positive(gap(i)); });
    }

    MINOLAB_INLINE V gap_cells() const {
        return sum([&](auto i) { return gap(i); });
    }

    MINOLAB_INLINE V well_sum() const {
        V sum = constant(0);
        unrolled<kPlanes<V>>([&](auto from_top) {
            constexpr int kPlane = kPlanes<V> - 1 - from_top;
            sum = sum + sum +
                  count_beside(along_side<-1>([&](int i) { return parents_.walled_left[kPlane][left_ + i]; })) +
                  count_beside(along_side<1>([&](int i) { return parents_.walled_right[kPlane][left_ + i]; }));
        });
        return sum + wells_over<0, -1>() + wells_over<kWidth - 1, 1>() - wells_filled();
    }

    /// New well cells over the piece's outer column I, between the piece and the neighbour on that side.
    template <int I, int Side>
    MINOLAB_INLINE V wells_over() const {
        V sum = constant(0);
        unrolled<kHeight>([&](auto row) {
            if constexpr ((beside(I, Side, true) >> row & 1U) != 0) {
                constexpr int kDepth = row - kShape.top(I) + 1;  // 1 or 2
                sum = sum + (is_positive(column(I + Side) & lift_ << row) << (kDepth - 1));
            }
        });
        return sum;
    }

    /// What the parent's well cells lose. An upright I raises the floor of its well by four rows. A wider piece can
    /// only be in a well with a stem that hangs below its other columns.
    MINOLAB_INLINE V wells_filled() const {
        V sum = constant(0);
        if constexpr (kWidth == 1) {
            const V sides = column(-1) & column(1);
            unrolled<kHeight>([&](auto row) { sum = sum + tally(sides & (constant(0) - (lift_ << row))); });
            return total(sum);
        }
        unrolled<kWidth>([&](auto i) {
            unrolled<kHeight>([&](auto row) {
                if constexpr (((beside(i - 1, -1, false) & beside(i + 1, 1, false)) >> row & 1U) != 0) {
                    const V is_well = column(i - 1) & column(i + 1) & lift_ << row;
                    sum = sum + select(is_well == constant(0), constant(0), base_ + constant(row + 1) - height(i));
                }
            });
        });
        return sum;
    }

    MINOLAB_INLINE V hole_depth() const {
        return sum([&](auto i) {
            const V holes = gap(i) | parents_.has_hole[left_ + i];
            return select(holes == constant(0), constant(0), constant(kShape.top(i) - kShape.bottom(i)));
        });
    }

    MINOLAB_INLINE V rows_with_holes() const {
        V rows = constant(0);
        unrolled<kWidth>(
            [&](auto i) { rows = rows | (((lift_ << kShape.bottom(i)) - constant(1)) ^ parents_.stack(left_ + i)); });
        return count(rows & ~parents_.rows_with_holes);
    }

    /// What `of_step` makes of the new step from the left neighbour to the piece, or 0 at the wall.
    template <class Function>
    MINOLAB_INLINE V at_left_edge(Function of_step) const {
        return parents_.unless_wall(left_ - 1, [&] { return of_step(height(-1), new_height(0)); });
    }
    template <class Function>
    MINOLAB_INLINE V at_right_edge(Function of_step) const {
        return parents_.unless_wall(left_ + kWidth, [&] { return of_step(new_height(kWidth - 1), height(kWidth)); });
    }

    MINOLAB_INLINE V diversity() const {
        int own_kinds = 0;
        for (int i = 1; i < kWidth; ++i) own_kinds |= 4 << (kShape.top(i) + 2) >> (kShape.top(i - 1) + 2);
        const auto kind = [](V from, V to) { return step_kind(to - from); };
        const V kinds = parents_.kinds_left[left_ - 1] | parents_.kinds_right[left_ + kWidth] | constant(own_kinds);
        return count(kinds | at_left_edge(kind) | at_right_edge(kind)) - parents_.kind_count;
    }

    MINOLAB_INLINE V bumpiness() const {
        int own_steps = 0;
        for (int i = 1; i < kWidth; ++i) own_steps += std::abs(kShape.top(i) - kShape.top(i - 1));
        const auto size = [](V from, V to) { return distance(from, to); };
        return constant(own_steps) - (parents_.bumps[left_ + kWidth] - parents_.bumps[left_ - 1]) + at_left_edge(size) +
               at_right_edge(size);
    }

    MINOLAB_INLINE V ceiling_columns() const {
        int top_cells = 0;
        for (int i = 0; i < kWidth; ++i) top_cells += kShape.top(i) == kHeight ? 1 : 0;
        return select(base_ == constant(parents_.field_height() - kHeight), constant(top_cells), constant(0));
    }

    const Parent& parents_;
    int left_;
    V base_;
    V lift_;  ///< 2^base
};

}  // namespace minolab::MINOLAB_ISA
