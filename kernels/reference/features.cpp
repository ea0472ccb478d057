// Each feature as its definition reads.
#include <algorithm>
#include <cstdlib>

#include "kernels/reference/grid.hpp"
#include "kernels/scalar_features.hpp"

namespace minolab::reference {
namespace {

template <class Function>
int sum_over(int first, int end, Function value) {
    int sum = 0;
    for (int i = first; i < end; ++i) sum += static_cast<int>(value(i));
    return sum;
}

template <class Function>
int sum_over_cells(const Grid& grid, Function value) {
    return sum_over(0, grid.field().width,
                    [&](int x) { return sum_over(0, grid.rows(), [&](int y) { return value(x, y); }); });
}

bool is_hole(const Grid& grid, int x, int y) { return !grid.filled(x, y) && y < grid.column_height(x); }

bool is_well(const Grid& grid, int x, int y) {
    return !grid.filled(x, y) && grid.filled(x - 1, y) && grid.filled(x + 1, y);
}

bool is_in_shaft(const Grid& grid, int x, int y) {
    for (; y < grid.rows() && !grid.filled(x, y); ++y) {
        if (is_well(grid, x, y)) return true;
    }
    return false;
}

/// The unbroken empty cells from this one down.
int depth(const Grid& grid, int x, int y) {
    int cells = 0;
    while (!grid.filled(x, y - cells)) ++cells;
    return cells;
}

int step(const Grid& grid, int x) { return grid.column_height(x + 1) - grid.column_height(x); }

int row_transitions(const Grid& grid) {
    return sum_over(0, grid.field().height, [&](int y) {
        return sum_over(-1, grid.field().width, [&](int x) { return grid.filled(x, y) != grid.filled(x + 1, y); });
    });
}

int column_transitions(const Grid& grid) {
    return sum_over(0, grid.field().width, [&](int x) {
        return sum_over(-1, grid.rows(), [&](int y) { return grid.filled(x, y) != grid.filled(x, y + 1); });
    });
}

int hole_depth(const Grid& grid) {
    return sum_over_cells(grid, [&](int x, int y) {
        return grid.filled(x, y) && sum_over(0, y, [&](int below) { return !grid.filled(x, below); }) > 0;
    });
}

int rows_with_holes(const Grid& grid) {
    return sum_over(0, grid.rows(), [&](int y) {
        return sum_over(0, grid.field().width, [&](int x) { return is_hole(grid, x, y); }) > 0;
    });
}

int diversity(const Grid& grid) {
    return sum_over(-2, 3, [&](int value) {
        return sum_over(0, grid.field().width - 1, [&](int x) { return step(grid, x) == value; }) > 0;
    });
}

/// A shaft's length is the depth of its top cell.
int shaft_squares(const Grid& grid) {
    return sum_over_cells(grid, [&](int x, int y) {
        return is_in_shaft(grid, x, y) && !is_in_shaft(grid, x, y + 1) ? depth(grid, x, y) * depth(grid, x, y) : 0;
    });
}

int hole_cover(const Grid& grid) {
    return sum_over_cells(grid, [&](int x, int y) {
        return grid.filled(x, y) ? 0 : sum_over(y, grid.rows(), [&](int above) { return grid.filled(x, above); });
    });
}

int deep_wells(const Grid& grid) {
    const int last = grid.field().width - 1;
    const int sum = sum_over(0, last + 1, [&](int x) {
        const bool is_deep = (x == 0 || step(grid, x - 1) < -2) && (x == last || step(grid, x) > 2);
        return is_deep ? (x == 0 || x == last ? 1 : 2) : 0;
    });
    return sum > 0 ? sum - 1 : 0;
}

/// The drops on which every column of the piece touches the surface.
int flush_drops(const Grid& grid, Piece piece) {
    return sum_over(first_shape(piece), end_shape(piece), [&](int index) {
        const Shape& shape = kShapes[index];
        return sum_over(0, grid.field().width - shape.width + 1, [&](int left) {
            const auto base = [&](int i) { return grid.column_height(left + i) - shape.bottom(i); };
            return sum_over(0, shape.width, [&](int i) { return base(i) != base(0); }) == 0;
        });
    });
}

int column_shape(const Grid& grid, int x) {
    const int left = x == 0 ? 3 : std::clamp(-step(grid, x - 1), -3, 3);
    const int right = x == grid.field().width - 1 ? 3 : std::clamp(step(grid, x), -3, 3);
    const int higher = std::max(left, right) + 3;
    return higher * (higher + 1) / 2 + std::min(left, right) + 3;
}

int ceiling_columns(const Grid& grid) {
    return sum_over(0, grid.field().width, [&](int x) { return grid.filled(x, grid.field().height - 1); });
}

std::pair<int, int> lowest_and_highest(const Grid& grid) {
    std::pair<int, int> range = {grid.rows(), 0};
    for (int x = 0; x < grid.field().width; ++x) {
        range = {std::min(range.first, grid.column_height(x)), std::max(range.second, grid.column_height(x))};
    }
    return range;
}

}  // namespace

int measure(Probe probe, const Played& played, Moment moment) {
    const Grid& grid = played.grid_at(moment);
    if (is_row_feature(probe.feature)) return measure_rows(probe.feature, grid, played.facts);
    if (is_slot_feature(probe.feature)) return measure_slots(probe.feature, grid);
    const int width = grid.field().width;
    if (is_scalar_only(probe.feature)) {
        return measure_scalar(probe.feature,
                              {width, grid.field().height, grid.board(), played.move, played.rows_cleared});
    }
    const auto cells = [&](auto value) { return sum_over_cells(grid, value); };
    switch (probe.feature) {
        case Feature::LandingHeight: return played.landing_half_rows;
        case Feature::ErodedCells: return played.rows_cleared * played.cells_cleared;
        case Feature::RowsCleared: return played.rows_cleared;
        case Feature::RowTransitions: return row_transitions(grid);
        case Feature::ColumnTransitions: return column_transitions(grid);
        case Feature::Holes: return cells([&](int x, int y) { return is_hole(grid, x, y); });
        case Feature::WellSum: return cells([&](int x, int y) { return is_well(grid, x, y) ? depth(grid, x, y) : 0; });
        case Feature::HoleDepth: return hole_depth(grid);
        case Feature::RowsWithHoles: return rows_with_holes(grid);
        case Feature::Diversity: return diversity(grid);
        case Feature::AggregateHeight: return sum_over(0, width, [&](int x) { return grid.column_height(x); });
        case Feature::MaxHeight: return lowest_and_highest(grid).second;
        case Feature::Bumpiness: return sum_over(0, width - 1, [&](int x) { return std::abs(step(grid, x)); });
        case Feature::HeightRange: return lowest_and_highest(grid).second - lowest_and_highest(grid).first;
        case Feature::FilledCells: return cells([&](int x, int y) { return grid.filled(x, y); });
        case Feature::CellHeights: return cells([&](int x, int y) { return grid.filled(x, y) ? y + 1 : 0; });
        case Feature::RoofedCells:
            return cells([&](int x, int y) { return !grid.filled(x, y) && grid.filled(x, y + 1); });
        case Feature::CeilingColumns: return ceiling_columns(grid);
        case Feature::ShaftCells: return cells([&](int x, int y) { return is_in_shaft(grid, x, y); });
        case Feature::ShaftSum:
            return cells([&](int x, int y) { return is_in_shaft(grid, x, y) ? depth(grid, x, y) : 0; });
        case Feature::ShaftSquares: return shaft_squares(grid);
        case Feature::ColumnFlips: return column_transitions(grid) - ceiling_columns(grid);
        case Feature::HoleCover: return hole_cover(grid);
        case Feature::DeepWells: return deep_wells(grid);
        case Feature::ColumnShapes: return width;
        case Feature::FlushDrops: return kPieceCount;
        case Feature::SkewMisfits: return (flush_drops(grid, Piece::S) == 0) + (flush_drops(grid, Piece::Z) == 0);
        case Feature::EdgeHeights: return grid.column_height(0) + grid.column_height(width - 1);
        case Feature::ColumnHeight: return grid.column_height(probe.column);
        case Feature::ColumnStep: return std::abs(step(grid, probe.column));
        case Feature::Constant: return 1;
        default: return is_fact(probe.feature) ? played.facts[probe.feature] : measure_piece(probe.feature, played);
    }
}

Score score(std::span<const Term> terms, const Played& played, Moment moment) {
    const auto holds = [&](const Condition& condition) {
        const int value = measure(condition.probe, played, moment);
        return condition.low <= value && value <= condition.high;
    };
    const auto weighed = [&](const Term& term) {
        if (term.curve.empty()) return term.weight * measure(term.probe, played, moment);
        const Grid& grid = played.grid_at(moment);
        const auto point = [&](std::size_t index) { return term.curve[std::min(index, term.curve.size() - 1)]; };
        if (term.probe.feature == Feature::ColumnShapes) {
            return sum_over(0, grid.field().width, [&](int x) { return point(column_shape(grid, x)); });
        }
        if (term.probe.feature == Feature::FlushDrops) {
            return sum_over(0, kPieceCount, [&](int i) { return point(flush_drops(grid, static_cast<Piece>(i))); });
        }
        if (is_itemised(term.probe.feature)) return price_items(term.probe.feature, term.curve, grid, played.facts);
        return point(measure(term.probe, played, moment));
    };
    Score sum = 0;
    for (const Term& term : terms) {
        if (!std::ranges::all_of(term.when, holds)) continue;
        sum += weighed(term) * (term.times ? measure(*term.times, played, moment) : 1);
    }
    return sum;
}

}  // namespace minolab::reference
