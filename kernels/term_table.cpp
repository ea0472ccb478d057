#include "kernels/term_table.hpp"

#include <algorithm>
#include <utility>

namespace minolab {
namespace {

/// A drop that clears nothing adds `factor * change + offset` to a feature.
struct LinearForm {
    Change change = Change::FloorClear;
    int factor = 0;
    int offset = 0;
};

std::optional<LinearForm> linear_form(Feature feature, int shape_index) {
    const Shape& shape = kShapes[shape_index];
    int cell_heights = 0;
    for (const Cell cell : Move::at(shape_index, 0, 0).cells()) cell_heights += cell.y + 1;

    switch (feature) {
        case Feature::LandingHeight: return LinearForm{Change::Base, 2, shape.height() - 1};
        case Feature::PieceTop: return LinearForm{Change::Base, 1, shape.height()};
        case Feature::PieceHeights:
        case Feature::CellHeights: return LinearForm{Change::Base, 4, cell_heights};
        // Each end of each of the piece's rows makes a transition, unless it meets a filled cell and removes one.
        case Feature::RowTransitions: return LinearForm{Change::Contacts, -2, 2 * shape.height()};
        case Feature::ColumnTransitions: return LinearForm{Change::Gaps, 2};
        case Feature::RoofedCells: return LinearForm{Change::Gaps, 1};
        case Feature::Holes: return LinearForm{Change::GapCells, 1};
        case Feature::AggregateHeight: return LinearForm{Change::GapCells, 1, 4};
        case Feature::WellSum: return LinearForm{Change::WellSum, 1};
        case Feature::HoleDepth: return LinearForm{Change::HoleDepth, 1};
        case Feature::RowsWithHoles: return LinearForm{Change::RowsWithHoles, 1};
        case Feature::Diversity: return LinearForm{Change::Diversity, 1};
        case Feature::Bumpiness: return LinearForm{Change::Bumpiness, 1};
        case Feature::MaxHeight: return LinearForm{Change::MaxHeight, 1};
        case Feature::CeilingColumns: return LinearForm{Change::CeilingColumns, 1};
        case Feature::FilledCells: return LinearForm{Change::FloorClear, 0, 4};
        case Feature::ErodedCells:
        case Feature::RowsCleared:
        case Feature::Constant: return LinearForm{};
        default: return std::nullopt;
    }
}

/// Whether it is 0 for every move that clears nothing, whatever its factor and its conditions.
bool needs_a_clear(const Term& term) {
    const Feature feature = term.probe.feature;
    return (feature == Feature::RowsCleared || feature == Feature::ErodedCells || feature == Feature::PieceCleared) &&
           (term.curve.empty() || term.curve.front() == 0);
}

bool is_covered(const Term& term) {
    return needs_a_clear(term) || (term.is_linear() && (term.weight == 0 || linear_form(term.probe.feature, 0)));
}

constexpr bool is_of_surface(Feature feature) {
    return feature >= Feature::ColumnShapes && feature <= Feature::EdgeHeights;
}

bool is_surface_term(const Term& term) {
    const Feature feature = term.probe.feature;
    return is_of_surface(feature) && !term.times && term.when.empty() && term.curve.empty() != is_itemised(feature);
}

/// What a covered term gains if the shape fills the lowest row and no other. Nothing if that depends on the board.
std::optional<std::int64_t> floor_clear_gain(const Term& term, int shape, int width, Moment moment) {
    if (term.times || !term.when.empty()) return std::nullopt;
    const auto at = [&](std::int64_t value) {
        return term.curve.empty() ? term.weight * value : term.curve[std::min(value, std::ssize(term.curve) - 1)];
    };
    switch (term.probe.feature) {
        case Feature::RowsCleared: return at(1);
        case Feature::ErodedCells: return at(kRowCells[shape][0]);
        case Feature::PieceCleared: return at(kShapeHeights[shape] == 1 ? 1 : 0);
        default:
            if (moment == Moment::BeforeClear) return 0;
    }
    switch (term.probe.feature) {
        case Feature::RowTransitions: return at(2);  // a full row goes, and an empty one comes
        case Feature::AggregateHeight:
        case Feature::FilledCells: return at(-width);
        case Feature::MaxHeight: return at(-1);
        case Feature::EdgeHeights: return at(-2);
        case Feature::CellHeights:
        case Feature::CeilingColumns: return std::nullopt;
        default: return 0;
    }
}

/// In this order each of the term table's lists is one run of terms.
enum class Group : std::uint8_t {
    CoveredBoard,
    Surface,
    CoveredMove,
    UntrackedMove,
    UntrackedBoard,
    FactBoard,
    FactMove,
    FactClear,
};

Group group_of(const Term& term) {
    if (mentions(term, needs_facts) && needs_a_clear(term)) return Group::FactClear;
    if (mentions(term, needs_facts)) return is_move_term(term) ? Group::FactMove : Group::FactBoard;
    if (is_covered(term)) return is_move_term(term) ? Group::CoveredMove : Group::CoveredBoard;
    if (is_surface_term(term)) return Group::Surface;
    return is_move_term(term) ? Group::UntrackedMove : Group::UntrackedBoard;
}

void shorten_curve(Term& term) {
    term.has_short_curve = !term.curve.empty() && term.curve.size() <= kShortCurvePoints;
    term.has_small_points =
        std::ranges::all_of(term.curve, [](Score point) { return std::in_range<std::int16_t>(point); });
    for (std::size_t i = 0; term.has_short_curve && i < kShortCurvePoints; ++i) {
        const Score point = term.curve[std::min(i, term.curve.size() - 1)];
        term.low_halves[i] = static_cast<std::int16_t>(point);
        term.high_halves[i] = static_cast<std::int16_t>(point >> 16);
    }
}

}  // namespace

bool is_move_term(const Term& term) {
    const auto of_move = [](Probe probe) { return info_of(probe.feature).subject == Subject::Move; };
    return of_move(term.probe) || (term.times && of_move(*term.times));
}

bool is_tracked(Feature feature) { return linear_form(feature, 0) || is_of_surface(feature); }

bool mentions(const Term& term, bool (*test)(Feature)) {
    return test(term.probe.feature) || (term.times && test(term.times->feature)) ||
           std::ranges::any_of(term.when, [&](const Condition& condition) { return test(condition.probe.feature); });
}

TermTable::TermTable(Field field, std::span<Term> terms, Moment moment)
    : field_(field), moment_(moment), all_terms_(terms) {
    std::ranges::for_each(terms, shorten_curve);
    // `weigh` is fastest until the first term that is not plain.
    std::ranges::sort(terms, {}, [](const Term& term) {
        return std::pair(group_of(term), !term.is_linear() || !is_common(term.probe.feature));
    });
    const auto groups = [&](Group first, Group last) {
        return std::span<const Term>(std::ranges::lower_bound(terms, first, {}, group_of),
                                     std::ranges::upper_bound(terms, last, {}, group_of));
    };
    terms_ = groups(Group::CoveredBoard, Group::UntrackedBoard);
    fact_move_terms_ = groups(Group::FactMove, Group::FactClear);
    untracked_and_fact_terms_ = groups(Group::UntrackedMove, Group::FactMove);
    tracked_terms_ = groups(Group::CoveredBoard, Group::CoveredBoard);
    surface_terms_ = groups(Group::Surface, Group::Surface);
    move_terms_ = groups(Group::CoveredMove, Group::UntrackedMove);
    untracked_terms_ = groups(Group::UntrackedMove, Group::UntrackedBoard);
    weigh_changes(groups(Group::CoveredBoard, Group::CoveredMove));
    weigh_floor_clears(groups(Group::CoveredBoard, Group::CoveredMove));
    list_drops();
}

void TermTable::weigh_changes(std::span<const Term> covered) {
    std::array<Score, kChangeCount> weights{};
    for (const Term& term : covered) {
        LinearForm form;
        for (int shape = 0; shape < kShapeCount; ++shape) {
            form = linear_form(term.probe.feature, shape).value_or(LinearForm{});
            shape_scores_[shape] += term.weight * form.offset;
        }
        weights[static_cast<int>(form.change)] += term.weight * form.factor;
    }
    for (unsigned change = 0; change < kChangeCount; ++change) {
        if (weights[change] != 0) changes_.bits |= 1U << change;
        if (change % 2 == 0) change_weights_[change / 2] = WeightPair::of(weights[change], weights[change + 1]);
    }
}

void TermTable::weigh_floor_clears(std::span<const Term> covered) {
    std::array<std::int64_t, kShapeCount> gains{};
    bool are_known = true;
    for (const Term& term : covered) {
        for (int shape = 0; shape < kShapeCount; ++shape) {
            const std::optional<std::int64_t> gain = floor_clear_gain(term, shape, field_.width, moment_);
            gains[shape] += gain.value_or(0);
            are_known = are_known && gain;
        }
    }
    if (are_known) changes_.bits |= 1U << static_cast<unsigned>(Change::FloorClear);
    for (int shape = 0; shape < kShapeCount; ++shape) {
        shape_weights_[shape] =
            WeightPair::of(weights_from(Change::WellSum).first, are_known ? static_cast<Score>(gains[shape]) : 0);
    }
}

void TermTable::list_drops() {
    for (int shape = 0; shape < kShapeCount; ++shape) {
        DropList& list = drops_[index_of(kShapes[shape].piece)];
        for (int x = 0; x + kShapes[shape].width <= field_.width; ++x, ++list.count) {
            list.moves[list.count] = Move::at(shape, x, 0).code;
            list.nibbles[list.count] = kShapes[shape].nibbles();
        }
    }
}

}  // namespace minolab
