// A slot's roof makes holes and steps that the T will take away again, so the slot's rows are cut out before the rest
// is judged. Slots are marked by their lowest row. These, and their mirror images, count:
//
//                       ^^#      ^  open to the sky
//     ^^#               ^^.      #  filled, or in the last column a wall
//     ^^.                #.#     .  empty
//     #^#                ..
//                         .#
//     a double         a triple
#include "kernels/simd/slot_survey.hpp"

#include <utility>

namespace minolab::MINOLAB_ISA {
namespace {

/// A `Width` other than 0 is the field's, which unrolls every loop over the columns.
template <class V, int Width>
class SlotSurveyor {
public:
    SlotSurveyor(const Boards<V>& boards, std::array<V, kFeatureCount>& values) : values_(values) {
        if constexpr (Width == 0) width_ = boards.width;
        each_column([&](int x) { stacks_[x] = smear_down(columns_[x] = boards.columns[x]); });
        const Slot first = cut(doubles(), triples());
        const Slot second = cut(doubles() & (zero() - (first.is_double | first.is_triple)), zero());
        value(Feature::DoubleSlot) = first.is_double;
        value(Feature::TripleSlot) = first.is_triple;
        value(Feature::SlotLacks) = first.lacks;
        value(Feature::SecondSlot) = second.is_double;
        value(Feature::SecondLacks) = second.lacks;
        judge_holes();
        judge_surface();
    }

private:
    struct Slot {
        V is_double;
        V is_triple;
        V lacks;
    };

    MINOLAB_INLINE static V zero() { return splat<V>(0); }
    MINOLAB_INLINE static V one() { return splat<V>(1); }
    MINOLAB_INLINE static V highest(V stack) { return stack ^ stack >> 1; }
    MINOLAB_INLINE V& value(Feature feature) { return values_[static_cast<std::size_t>(feature)]; }
    MINOLAB_INLINE bool is_inside(int x) const { return x >= 0 && x < width_; }
    MINOLAB_INLINE V open(int x) const { return is_inside(x) ? ~stacks_[x] : zero(); }

    template <class Visit>
    MINOLAB_INLINE void each_column(Visit visit) const {
        if constexpr (Width == 0) {
#pragma GCC unroll 1
            for (int x = 0; x < width_; ++x) visit(x);
        } else {
            unrolled<Width>(visit);
        }
    }
    template <class CellsOf>
    MINOLAB_INLINE V count_all(CellsOf cells_of) const {
        V sum = zero();
        each_column([&](int x) { sum = sum + tally(cells_of(x)); });
        return total(sum);
    }

    MINOLAB_INLINE V doubles() const {
        const auto notch = [&](int x) { return columns_[x] & ~(columns_[x] >> 1) & columns_[x] >> 2; };
        V rows = zero();
        each_column([&](int x) {
            if (!is_inside(x - 1) || !is_inside(x + 1)) return;
            rows = rows |
                   (open(x) & ((highest(stacks_[x - 1]) & notch(x + 1)) | (highest(stacks_[x + 1]) & notch(x - 1))));
        });
        return rows;
    }

    MINOLAB_INLINE V triples() const {
        V rows = zero();
        each_column([&](int x) {
            const V two = columns_[x] | columns_[x] >> 1;
            const auto entered_from = [&](int side) {
                if (!is_inside(x + 2 * side)) return zero();
                const V back = is_inside(x - side) ? columns_[x - side] & columns_[x - side] >> 2 : ~zero();
                return highest(stacks_[x + side]) >> 2 & ~(columns_[x + side] >> 1) & open(x + 2 * side) >> 3 & back;
            };
            rows = rows | (~(two | two >> 2) & columns_[x] >> 4 & (entered_from(-1) | entered_from(1)));
        });
        return rows;
    }

    /// Takes the highest slot, a double before a triple, and cuts out its rows unless they have holes beside its own.
    MINOLAB_INLINE Slot cut(V doubles, V triples) {
        if (!any_bit(doubles | triples)) return {zero(), zero(), zero()};
        V lowest = highest(smear_down(doubles | triples));
        const V of_triple = lowest & ~doubles;
        const V rows = lowest | lowest << 1 | of_triple << 2;
        const auto is_double = of_triple == zero();
        const V holes = count_all([&](int x) { return (stacks_[x] ^ columns_[x]) & rows; });
        lowest = select(holes == select(is_double, one(), splat<V>(4)), lowest, zero());
        const V empty = count_all([&](int x) { return ~columns_[x] & rows; });

        const V below = lowest - one();  // everything, in a lane without a slot
        each_column([&](int x) {
            const V lowered = select(is_double, columns_[x] >> 2, columns_[x] >> 3);
            stacks_[x] = smear_down(columns_[x] = (columns_[x] & below) | (lowered & ~below));
        });
        return {is_positive(lowest & doubles), is_positive(lowest & of_triple),
                select(lowest == zero(), zero(), empty - splat<V>(4))};
    }

    MINOLAB_INLINE void judge_holes() {
        std::array<V, kMaxWidth> buried;
        V rows = zero();
        value(Feature::TuckHoles) = count_all([&](int x) {
            const V holes = stacks_[x] ^ columns_[x];
            const V tucks = holes & ((open(x - 1) & open(x - 2)) | (open(x + 1) & open(x + 2)));
            buried[x] = holes ^ tucks;
            rows = rows | buried[x];
            return tucks;
        });
        const V to_highest = smear_down(rows);
        value(Feature::BuriedRows) = count(rows);
        value(Feature::BuriedHoles) = count_all([&](int x) { return buried[x]; });
        value(Feature::BuriedCover) =
            count_all([&](int x) { return columns_[x] & ~(buried[x] ^ (buried[x] - one())); });
        value(Feature::DigCover) = count_all([&](int x) {
            return select((buried[x] & highest(to_highest)) == zero(), zero(), columns_[x] & ~to_highest);
        });
    }

    MINOLAB_INLINE void judge_surface() {
        V lowest = ~zero();
        V stack = zero();
        V lacking_any = zero();
        V lacking_two = zero();
        each_column([&](int x) {
            lowest = lowest & stacks_[x];
            stack = stack | stacks_[x];
            lacking_two = lacking_two | (lacking_any & ~columns_[x]);
            lacking_any = lacking_any | ~columns_[x];
        });
        // The carry runs up from the floor to the first row above the well's that lacks more.
        const V ready = (lowest | ~lacking_two) & lowest_rows<V>(kRows<V>);
        value(Feature::WellRows) = count(ready & ~(ready + one()) & ~lowest);
        value(Feature::CutTransitions) = count(stack & ~columns_[width_ - 1]) + count_all([&](int x) {
                                             return x == 0 ? stack & ~columns_[0] : columns_[x - 1] ^ columns_[x];
                                         });

        V wanted = lowest;  // until the well is found, and then what no stack is
        V place = zero();
        V before = count(select(stacks_[0] == lowest, stacks_[1], stacks_[0]));
        V roughness = zero();
        V steepness = zero();
        each_column([&](int x) {
            const auto is_well = stacks_[x] == wanted;
            wanted = select(is_well, ~zero(), wanted);
            place = select(is_well, splat<V>(std::min(x, width_ - 1 - x)), place);
            const V height = select(is_well, before, count(stacks_[x]));
            const V step = distance(height, std::exchange(before, height));
            const V capped = min(step, splat<V>(8));
            roughness = roughness + step;
            steepness = steepness + multiply(capped, capped);
        });
        value(Feature::WellPlace) = place;
        value(Feature::Roughness) = roughness;
        value(Feature::Steepness) = steepness;
    }

    std::array<V, kFeatureCount>& values_;
    std::conditional_t<Width == 0, int, std::integral_constant<int, Width>> width_;
    std::array<V, Width == 0 ? kMaxWidth : Width> columns_;
    std::array<V, Width == 0 ? kMaxWidth : Width> stacks_;
};

template <class V, int Width>
[[gnu::flatten, gnu::noinline]] void survey_slots_at_width(const Boards<V>& boards,
                                                           std::array<V, kFeatureCount>& values) {
    const SlotSurveyor<V, Width> surveyor(boards, values);
}

}  // namespace

template <class V>
void survey_slots(const Boards<V>& boards, std::array<V, kFeatureCount>& values) {
    if constexpr (kWordBytes<V> < 8) {
        if (boards.width == Field{}.width) return survey_slots_at_width<V, Field{}.width>(boards, values);
    }
    survey_slots_at_width<V, 0>(boards, values);
}

#ifdef MINOLAB_XSIMD_ARCH
template void survey_slots(const Boards<Vector<std::int16_t>>&, std::array<Vector<std::int16_t>, kFeatureCount>&);
template void survey_slots(const Boards<Vector<std::int32_t>>&, std::array<Vector<std::int32_t>, kFeatureCount>&);
#endif
template void survey_slots(const Boards<Vector<std::int64_t>>&, std::array<Vector<std::int64_t>, kFeatureCount>&);

}  // namespace minolab::MINOLAB_ISA
