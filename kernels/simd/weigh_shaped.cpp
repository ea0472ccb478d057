// Terms with curves, factors and conditions, and those on uncommon features.
#include "kernels/simd/curves.hpp"
#include "kernels/simd/lane_by_lane.hpp"
#include "kernels/simd/piece_features.hpp"
#include "kernels/simd/row_survey.hpp"
#include "kernels/simd/slot_survey.hpp"
#include "kernels/simd/weigh.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

/// Measures each feature once, however many terms mention it.
template <class V>
class Gauge {
public:
    Gauge(Boards<V>& boards, const Outcome<V>& outcome) : boards_(boards), outcome_(outcome) {}

    MINOLAB_INLINE void add(const Term& term, Scores<V>& sum) {
        V factor = splat<V>(1);
        for (const Condition& condition : term.when) {
            if (unmet_ != nullptr && condition == *unmet_) return;
            const V values = value_of(condition.probe);
            const V unmet = ((values - splat<V>(condition.low)) | (splat<V>(condition.high) - values)) >> kRows<V>;
            if (!any_bit(~unmet)) unmet_ = &condition;
            factor = factor & ~unmet;
            if (!any_bit(factor)) return;
        }
        if (term.times) {
            factor = value_of(*term.times) & (splat<V>(0) - factor);
            if (!any_bit(factor)) return;
        }

        sum = plus_term(sum, term, factor);
    }

private:
    MINOLAB_INLINE Scores<V> plus_term(const Scores<V>& sum, const Term& term, V factor) {
        if (term.curve.empty()) {
            const V values = value_of(term.probe);
            const WeightPair weight = WeightPair::of(term.weight, 0);
            if (!term.times) return sum.plus_weighted(values & (splat<V>(0) - factor), values, weight);
            return sum + Scores<V>::weighted(values, values, weight) * Scores<V>::widened(factor);
        }
        if constexpr (kWordBytes<V> == 2) {
            if (term.has_short_curve) return plus_curve(sum, term, ShortCurve<V>(term), factor);
        }
        return plus_curve(sum, term, LongCurve<V>(term.curve), factor);
    }

    template <class Curve>
    MINOLAB_INLINE Scores<V> plus_curve(const Scores<V>& sum, const Term& term, const Curve& curve, V factor) {
        if (!is_itemised(term.probe.feature)) return curve.add_to(sum, value_of(term.probe), factor);
        const Scores<V> prices = is_row_feature(term.probe.feature) ? price(term.probe.feature, curve)
                                                                    : price_surface(term.probe.feature, curve);
        return sum + (term.times || !term.when.empty() ? prices * Scores<V>::widened(factor) : prices);
    }

    MINOLAB_INLINE V value_of(Probe probe) {
        if (is_scalar_only(probe.feature)) [[unlikely]]
            return measure_lane_by_lane(probe.feature, boards_, outcome_);
        const auto place = static_cast<std::size_t>(probe.feature);
        if (measured_[place] != probe.column + 1) take_measure(probe);
        return values_[place];
    }

    [[gnu::noinline]] void take_measure(Probe probe) {
        if (is_slot_feature(probe.feature)) {
            survey_slots(boards_, values_);
            std::fill(&measured_[static_cast<std::size_t>(Feature::DoubleSlot)],
                      &measured_[static_cast<std::size_t>(Feature::CutTransitions) + 1], 1);
            return;
        }
        const auto place = static_cast<std::size_t>(probe.feature);
        values_[place] = is_common(probe.feature) ? measure(probe, boards_, outcome_) : measure_uncommon(probe.feature);
        measured_[place] = static_cast<std::int8_t>(probe.column + 1);
    }

    MINOLAB_INLINE V measure_uncommon(Feature feature) {
        switch (feature) {
            case Feature::PieceCleared:
                return select(outcome_.eroded == outcome_.rows << 2, is_positive(outcome_.rows), splat<V>(0));
            case Feature::PieceNumber: return piece_number(outcome_.moves);
            case Feature::PieceTop: return outcome_.moves.y() + outcome_.moves.height();
            case Feature::PieceHeights: return piece_heights(outcome_.moves);
            case Feature::TouchingCells: return surroundings().touching_cells;
            case Feature::WallCells: return surroundings().wall_cells;
            case Feature::Shadows: return surroundings().shadows;
            case Feature::Bubbles: return surroundings().bubbles;
            case Feature::Cliffs: return surroundings().cliffs;
            case Feature::WellBlocked: return surroundings().well_blocked;
            case Feature::ShaftSquares: return shaft_squares(boards_);
            case Feature::ColumnFlips: return column_transitions(boards_) - ceiling_columns(boards_);
            case Feature::HoleCover: return hole_cover(boards_);
            case Feature::DeepWells: return deep_wells(boards_);
            case Feature::ColumnShapes: return splat<V>(boards_.width);
            case Feature::FlushDrops: return splat<V>(kPieceCount);
            case Feature::SkewMisfits: return skew_misfits(steps());
            case Feature::EdgeHeights: return boards_.heights()[0] + boards_.heights()[boards_.width - 1];
            default: return measure_rows(feature);
        }
    }

    [[gnu::noinline]] const Steps<V>& steps() {
        if (!has_steps_) steps_ = steps_of(boards_.heights(), boards_.width);
        has_steps_ = true;
        return steps_;
    }

    MINOLAB_INLINE const Surroundings<V>& surroundings() {
        if (!has_surroundings_) survey_piece(boards_, outcome_, surroundings_);
        has_surroundings_ = true;
        return surroundings_;
    }

    MINOLAB_INLINE const RowSurvey<V>& survey() {
        if (!has_survey_) take_survey();
        return survey_;
    }

    /// Also keeps the values of the row features that are not itemised.
    [[gnu::noinline]] void take_survey() {
        survey_rows(boards_, survey_);
        has_survey_ = true;
        const V zero = splat<V>(0);
        const auto keep = [&](Feature feature, V values) {
            values_[static_cast<std::size_t>(feature)] = values;
            measured_[static_cast<std::size_t>(feature)] = 1;
        };
        const V playable = max(splat<V>(boards_.height) - outcome_.fact(Feature::SolidRows), zero);
        keep(Feature::PlayableRows, playable);
        keep(Feature::Headroom, max(playable - count(survey_.stack_rows) - survey_.is_near_wall, zero));
        keep(Feature::UnsealedRows, max(playable - survey_.sealed_count, zero));
        keep(Feature::SealedRows, survey_.sealed_count);
        keep(Feature::TetrisRows, survey_.tetris_count);
        keep(Feature::NearPerfectClear, survey_.is_near_perfect_clear);
    }

    MINOLAB_INLINE V measure_rows(Feature feature) {
        survey();
        if (!is_itemised(feature)) return values_[static_cast<std::size_t>(feature)];
        static constexpr std::array<Score, 1> kOneEach = {1};
        return price(feature, LongCurve<V>(kOneEach)).narrowed();
    }

    template <class Curve>
    MINOLAB_INLINE Scores<V> price_surface(Feature feature, const Curve& curve) {
        std::array<V, kMaxWidth> shapes;
        const bool is_shapes = feature == Feature::ColumnShapes;
        if (is_shapes) find_column_shapes(boards_, shapes);
        if (!is_shapes) std::ranges::copy(flush_drops(steps(), boards_.width), shapes.begin());
        Scores<V> sum = Scores<V>::all(0);
#pragma GCC unroll 1
        for (const V& index : std::span(shapes.data(), is_shapes ? boards_.width : kPieceCount)) {
            sum = curve.add_to(sum, index);
        }
        return sum;
    }

    /// The sum of curve[index] over a row feature's items.
    template <class Curve>
    MINOLAB_INLINE Scores<V> price(Feature feature, const Curve& curve) {
        const RowSurvey<V>& rows = survey();
        const int gap_indexes = ((boards_.width + 1) / 2 | 1) + 1;
        switch (feature) {
            case Feature::GappedRows: return price_counted(rows.gapped_rows.data(), gap_indexes, curve);
            case Feature::OneGapRows: return price_counted(rows.one_gap_rows.data(), rows.one_gap_rows.size(), curve);
            case Feature::NarrowGaps: return price_counted(rows.narrow_gaps.data(), gap_indexes, curve);
            case Feature::ReachableHoles: return price_by_depth(rows.reachable_marks, curve);
            case Feature::UnreachableHoles: return price_by_depth(rows.unreachable_marks, curve);
            default: return price_by_row(rows.t_slots(feature), curve);
        }
    }

    /// counts[i] items have the index i, for an even number of indexes.
    template <class Curve>
    MINOLAB_INLINE static Scores<V> price_counted(const V* counts, int indexes, const Curve& curve) {
        Scores<V> sum = Scores<V>::all(0);
#pragma GCC unroll 1
        for (int i = 0; i < indexes; i += 2) sum = sum.plus_weighted(counts[i], counts[i + 1], curve.pair_at(i));
        return sum;
    }

    /// Items with an index of at least i are the marks from some row down, so a short curve takes few steps.
    template <std::size_t Digits, class Curve>
    MINOLAB_INLINE Scores<V> price_by_depth(const std::array<V, Digits>& marks, const Curve& curve) const {
        const auto count_in = [&](V rows) {
            V items = splat<V>(0);
            unrolled<Digits>([&](auto digit) { items = items + (count(marks[digit] & rows) << digit); });
            return items;
        };
        Scores<V> sum = Scores<V>::all(0);
        V left = count_in(splat<V>(-1));
        V rows = survey_.stack_rows;
        const int last = std::min(curve.size() - 1, kRows<V> + 1);
        int index = 0;
#pragma GCC unroll 1
        for (; index < last; ++index, rows = rows >> 1) {
            const V deeper = count_in(rows);
            sum = sum.plus_weighted(left - deeper, splat<V>(0), curve.pair_at(index));
            left = deeper;
        }
        return sum.plus_weighted(left, splat<V>(0), curve.pair_at(index));
    }

    /// For rare items, at most one a row, whose index is the number of rows above them in the field.
    template <class Curve>
    MINOLAB_INLINE Scores<V> price_by_row(V rows, const Curve& curve) const {
        const V one = splat<V>(1);
        const V playable = values_[static_cast<std::size_t>(Feature::PlayableRows)];
        Scores<V> sum = Scores<V>::all(0);
        for (; any_bit(rows); rows = rows & (rows - one)) {
            sum = curve.add_to(sum, max(playable - count(rows ^ (rows - one)), splat<V>(0)), is_positive(rows));
        }
        return sum;
    }

    Boards<V>& boards_;
    const Outcome<V>& outcome_;
    std::array<std::int8_t, kFeatureCount> measured_{};  ///< One more than the column of the value that is held.
    const Condition* unmet_ = nullptr;  ///< The latest that no lane met. The terms of a preset share theirs.
    bool has_survey_ = false;
    bool has_surroundings_ = false;
    bool has_steps_ = false;
    std::array<V, kFeatureCount> values_;
    RowSurvey<V> survey_;
    Surroundings<V> surroundings_;
    Steps<V> steps_;
};

}  // namespace

template <class V>
Scores<V> weigh_shaped(std::span<const Term> terms, Boards<V>& boards, const Outcome<V>& outcome) {
    Gauge<V> gauge(boards, outcome);
    // The sums live in memory, since terms make calls. With a single one, each term would wait for the last one's
    // store.
    std::array<Scores<V>, 4> sums;
    sums.fill(Scores<V>::all(0));
    for (std::size_t i = 0; i < terms.size(); ++i) gauge.add(terms[i], sums[i % sums.size()]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

#ifdef MINOLAB_XSIMD_ARCH
template Scores<Vector<std::int16_t>> weigh_shaped(std::span<const Term>, Boards<Vector<std::int16_t>>&,
                                                   const Outcome<Vector<std::int16_t>>&);
template Scores<Vector<std::int32_t>> weigh_shaped(std::span<const Term>, Boards<Vector<std::int32_t>>&,
                                                   const Outcome<Vector<std::int32_t>>&);
#endif
template Scores<Vector<std::int64_t>> weigh_shaped(std::span<const Term>, Boards<Vector<std::int64_t>>&,
                                                   const Outcome<Vector<std::int64_t>>&);

}  // namespace minolab::MINOLAB_ISA
