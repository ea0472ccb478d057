// One board with a column in each lane, offering what Parents does. Lane x of columns[i] holds column x + i, so a drop
// "in column 0" is the drop in every column at once.
#pragma once

#include "kernels/simd/parents.hpp"

namespace minolab::MINOLAB_ISA {

/// A word for each column, read as a vector from any column on. Beyond the field it holds 0.
template <class V>
class Sliding {
public:
    MINOLAB_INLINE V operator[](int first) const { return V::load_unaligned(&words_[kLanes<V> + first]); }
    MINOLAB_INLINE void set(int x, std::int64_t value) { words_[kLanes<V> + x] = static_cast<WordOf<V>>(value); }
    MINOLAB_INLINE WordOf<V> at(int x) const { return words_[kLanes<V> + x]; }

    MINOLAB_INLINE void store(V columns) {
        set(-1, 0);
        columns.store_aligned(&words_[kLanes<V>]);
        std::fill_n(&words_[2 * kLanes<V>], kReach, 0);
    }

private:
    /// A drop looks as far as the neighbour of a flat I.
    static constexpr int kReach = 4;
    alignas(sizeof(V)) std::array<WordOf<V>, 2 * kLanes<V> + kReach> words_;
};

/// For stacks that fit the lanes, and vectors with a lane for each column of the widest field.
template <class V>
struct LoneParent {
    MINOLAB_INLINE LoneParent(const TermTable& term_table, const Board& board) : field(term_table.field()) {
        const V zero = splat<V>(0);
        const int width = field.width;
        const V lane_numbers = from_lanes<V>([](int lane) { return lane; });
        inside.store(select(lane_numbers < splat<V>(width), ~zero, zero));

        const std::int64_t wall = (std::int64_t{1} << std::min(field.height, kRows<V>)) - 1;
        Spilled<V> narrowed{};
        for (int x = 0; x < kMaxWidth; ++x) narrowed.set(x, static_cast<std::int64_t>(board.columns[x]));
        const V cells = narrowed.load();
        columns.store(cells);
        columns.set(-1, wall);
        columns.set(width, wall);
        const auto rows = nearly_full_rows(width, [&](int x) { return static_cast<std::int64_t>(board.columns[x]); });
        unrolled<4>([&](auto i) { lacking[i] = splat<V>(rows[i]); });

        const V filled_in = smear_down(cells);
        stacks.store(filled_in);
        heights.store(count(filled_in));
        if (term_table.uses(Change::WellSum)) {
            const Planes<V> depth = depths(~cells, inverted_grounds(cells));
            for (int p = 0; p < kPlanes<V>; ++p) {
                walled_left[p].store(depth[p] & columns[-1]);
                walled_right[p].store(depth[p] & columns[1]);
            }
        }
        if (term_table.uses(Change::HoleDepth)) has_hole.store(is_positive(filled_in ^ cells));
        if (term_table.uses(Change::RowsWithHoles)) {
            std::int64_t holes = 0;
            for (int x = 0; x < width; ++x) holes |= stacks.at(x) ^ columns.at(x);
            rows_with_holes = splat<V>(holes);
        }
        if (term_table.uses(Change::Diversity)) prepare_step_kinds();
        if (term_table.uses(Change::Bumpiness)) {
            bumps.store(zero);
            for (int x = 1; x < width; ++x) bumps.set(x, bumps.at(x - 1) + std::abs(heights.at(x) - heights.at(x - 1)));
            bumps.set(width, bumps.at(width - 1));
        }
        if (term_table.uses(Change::MaxHeight)) highest = splat<V>(board.height());
    }

    MINOLAB_INLINE V column(int x) const { return columns[x]; }
    MINOLAB_INLINE V stack(int x) const { return stacks[x]; }
    MINOLAB_INLINE V height(int x) const { return heights[x]; }
    int field_height() const { return field.height; }

    template <class Function>
    MINOLAB_INLINE V unless_wall(int x, Function value) const {
        return value() & inside[x];
    }

    const Field& field;
    Sliding<V> inside;  ///< All ones for a column of the field.
    Sliding<V> columns;
    Sliding<V> stacks;
    Sliding<V> heights;
    std::array<V, 4> lacking;
    std::array<Sliding<V>, kPlanes<V>> walled_left;
    std::array<Sliding<V>, kPlanes<V>> walled_right;
    Sliding<V> has_hole;
    Sliding<V> kinds_left;
    Sliding<V> kinds_right;
    Sliding<V> bumps;
    V highest = splat<V>(0);
    V rows_with_holes = splat<V>(0);
    V kind_count = splat<V>(0);

private:
    MINOLAB_INLINE void prepare_step_kinds() {
        Spilled<V> kind_before;
        kind_before.store(step_kind(heights[0] - heights[-1]));
        kinds_left.store(splat<V>(0));
        kinds_right.store(splat<V>(0));
        for (int x = 1; x < field.width; ++x) kinds_left.set(x, kinds_left.at(x - 1) | kind_before[x]);
        for (int x = field.width - 2; x >= 0; --x) kinds_right.set(x, kinds_right.at(x + 1) | kind_before[x + 1]);
        kind_count = count(splat<V>(kinds_right.at(0)));
    }
};

}  // namespace minolab::MINOLAB_ISA
