// Scoring whole boards by any terms.
#pragma once

#include "kernels/simd/cell_features.hpp"
#include "kernels/simd/placement.hpp"
#include "kernels/simd/scores.hpp"
#include "kernels/simd/surface_features.hpp"

namespace minolab::MINOLAB_ISA {

/// Any common feature.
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
        default: return outcome.fact(probe.feature);
    }
}

/// Takes terms of every kind, and measures no feature twice. It is compiled once for each lane width.
template <class V>
Scores<V> weigh_shaped(std::span<const Term> terms, Boards<V>& boards, const Outcome<V>& outcome);

template <class V, int W>
requires(W != 0) [[gnu::noinline]] Scores<V> weigh_shaped(std::span<const Term> terms, Boards<V, W>& boards,
                                                          const Outcome<V>& outcome) {
    Boards<V> of_any_width(Field{W, boards.height});
    for (int x = 0; x < W; ++x) of_any_width.columns[x] = boards.columns[x];
    return weigh_shaped(terms, of_any_width, outcome);
}

template <class V, int W>
[[gnu::noinline]] Scores<V> weigh(std::span<const Term> terms, Boards<V, W>& boards, const Outcome<V>& outcome) {
    Scores<V> sum = Scores<V>::all(0);
    // Plain terms are weighed two at a time, so one may be waiting for the next.
    V waiting = splat<V>(0);
    Score waiting_weight = 0;
    for (const Term& term : terms) {
        if (!term.is_linear() || !is_common(term.probe.feature)) {
            sum = sum + weigh_shaped(terms.subspan(&term - terms.data()), boards, outcome);
            break;
        }
        const V values = measure(term.probe, boards, outcome);
        if (waiting_weight != 0)
            sum = sum + Scores<V>::weighted(waiting, values, WeightPair::of(waiting_weight, term.weight));
        waiting = values;
        waiting_weight = waiting_weight == 0 ? term.weight : 0;
    }
    return waiting_weight == 0 ? sum : sum + Scores<V>::weighted(waiting, waiting, WeightPair::of(waiting_weight, 0));
}

/// Scores boards on which a piece has just locked, at the moment that the term table asks for.
template <class V, int W>
MINOLAB_INLINE Scores<V> weigh_locked(const TermTable& term_table, std::span<const Term> terms, Boards<V, W>& boards,
                                      const Outcome<V>& outcome) {
    if (term_table.moment() == Moment::AfterClear) boards.clear_rows(outcome.full);
    return weigh(terms, boards, outcome);
}

/// The same clearing for children whose other terms come from the changes, which allow only for the lowest row.
template <class V>
MINOLAB_INLINE void clear_floor(const TermTable& term_table, Boards<V>& children, V full) {
    if (term_table.moment() != Moment::AfterClear || !term_table.uses(Change::FloorClear)) return;
    const auto stays = (full & splat<V>(1)) == splat<V>(0);
    for (int x = 0; x < children.width; ++x)
        children.columns[x] = select(stays, children.columns[x], children.columns[x] >> 1);
}

}  // namespace minolab::MINOLAB_ISA
