// Scoring whole boards by any terms.
#pragma once

#include "kernels/simd/cell_features.hpp"
#include "kernels/simd/placement.hpp"
#include "kernels/simd/scores.hpp"
#include "kernels/simd/surface_features.hpp"

namespace minolab::MINOLAB_ISA {

template <class V>
[[gnu::noinline]] Spilled<V> gather_fact(Feature fact, std::span<const Facts> facts) {
    Spilled<V> lanes{};
    for (int lane = 0; const Facts& of_lane : facts) lanes.set(lane++, of_lane[fact]);
    return lanes;
}

template <class V, int W>
MINOLAB_INLINE V measure(Probe probe, Boards<V, W>& boards, const Outcome<V>& outcome) {
    switch (probe.feature) {
        case Feature::LandingHeight: return outcome.landing;
        case Feature::ErodedCells: return outcome.eroded;
        case Feature::RowsCleared: return outcome.rows;
        case Feature::RowTransitions: return row_transitions(boards);
        case Feature::ColumnTransitions: return column_transitions(boards);
        case Feature::Holes: return holes(boards);
        case Feature::WellSum: return well_sum(boards);
        case Feature::HoleDepth: return hole_depth(boards);
        case Feature::RowsWithHoles: return count(hole_rows(boards));
        case Feature::Diversity: return diversity(boards);
        case Feature::AggregateHeight: return aggregate_height(boards);
        case Feature::MaxHeight: return max_height(boards);
        case Feature::Bumpiness: return bumpiness(boards);
        case Feature::HeightRange: return height_range(boards);
        case Feature::FilledCells: return filled_cells(boards);
        case Feature::CellHeights: return cell_heights(boards);
        case Feature::RoofedCells: return roofed_cells(boards);
        case Feature::CeilingColumns: return ceiling_columns(boards);
        case Feature::ShaftCells: return count_columns(boards, [&](int x) { return shafts(boards, x); });
        case Feature::ShaftSum: return sum_of_depths<1>(boards, [&](int x) { return shafts(boards, x); });
        case Feature::ColumnHeight: return boards.heights()[probe.column];
        case Feature::ColumnStep: return distance(boards.heights()[probe.column], boards.heights()[probe.column + 1]);
        case Feature::Constant: return splat<V>(1);
        default: return gather_fact<V>(probe.feature, outcome.facts).load();
    }
}

/// One copy of `measure` for the rarer callers.
template <class V, int W>
[[gnu::noinline]] void measure_into(V& values, Probe probe, Boards<V, W>& boards, const Outcome<V>& outcome) {
    values = measure(probe, boards, outcome);
}

/// A term with a curve, a factor or conditions.
template <class V, int W>
[[gnu::noinline]] Scores<V> weigh_shaped(const Term& term, Boards<V, W>& boards, const Outcome<V>& outcome) {
    const V zero = splat<V>(0);
    V values;
    V unmet = zero;
    for (const Condition& condition : term.when) {
        measure_into(values, condition.probe, boards, outcome);
        unmet = max(unmet, max(splat<V>(condition.low) - values, values - splat<V>(condition.high)));
    }
    if (!any_bit(splat<V>(1) - is_positive(unmet))) return Scores<V>::all(0);

    measure_into(values, term.probe, boards, outcome);
    Scores<V> scores;
    if (term.curve.empty()) {
        scores = Scores<V>::weighted(values, zero, WeightPair::of(term.weight, 0));
    } else {
        Spilled<V> indexes;
        indexes.store(min(values, splat<V>(static_cast<std::int64_t>(term.curve.size()) - 1)));
        SpilledScores<V> points;
#pragma GCC unroll 32
        for (int lane = 0; lane < kLanes<V>; ++lane) points.set(lane, term.curve[indexes[lane]]);
        scores = points.load();
    }
    if (term.times) {
        measure_into(values, *term.times, boards, outcome);
        scores = scores * Scores<V>::widened(values);
    }
    return scores.replaced_where(unmet, 0);
}

template <class V, int W>
[[gnu::noinline]] Scores<V> weigh(std::span<const Term> terms, Boards<V, W>& boards, const Outcome<V>& outcome) {
    Scores<V> sum = Scores<V>::all(0);
    // Plain terms are weighed two at a time, so one may be waiting for the next.
    V waiting = splat<V>(0);
    Score waiting_weight = 0;
    for (const Term& term : terms) {
        if (!term.is_plain()) {
            sum = sum + weigh_shaped(term, boards, outcome);
            continue;
        }
        const V values = measure(term.probe, boards, outcome);
        if (waiting_weight != 0)
            sum = sum + Scores<V>::weighted(waiting, values, WeightPair::of(waiting_weight, term.weight));
        waiting = values;
        waiting_weight = waiting_weight == 0 ? term.weight : 0;
    }
    return waiting_weight == 0 ? sum : sum + Scores<V>::weighted(waiting, waiting, WeightPair::of(waiting_weight, 0));
}

/// Scores boards on which a piece has just locked, at the moment that the evaluator asks for.
template <class V, int W>
MINOLAB_INLINE Scores<V> weigh_locked(const Evaluator& evaluator, std::span<const Term> terms, Boards<V, W>& boards,
                                      const Outcome<V>& outcome) {
    if (evaluator.moment() == Moment::AfterClear) boards.clear_rows(outcome.full);
    return weigh(terms, boards, outcome);
}

}  // namespace minolab::MINOLAB_ISA
