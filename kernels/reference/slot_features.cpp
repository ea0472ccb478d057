#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "kernels/reference/grid.hpp"

namespace minolab::reference {
namespace {

bool is_in_field(const Grid& grid, int x) { return x >= 0 && x < grid.field().width; }
bool is_open(const Grid& grid, int x, int y) { return is_in_field(grid, x) && y >= grid.column_height(x); }
bool is_covered(const Grid& grid, int x, int y) { return !grid.filled(x, y) && !is_open(grid, x, y); }

template <class Test>
int count_cells(const Grid& grid, int first_row, int end_row, Test test) {
    int count = 0;
    for (int y = first_row; y < end_row; ++y) {
        for (int x = 0; x < grid.field().width; ++x) count += test(x, y) ? 1 : 0;
    }
    return count;
}

struct SlotKind {
    /// From its lowest row up: ^ is open to the sky, . empty, # filled, W filled or a wall, and ? anything.
    std::vector<std::string_view> picture;
    int rows;
    int own_holes;
};

bool matches(const Grid& grid, const SlotKind& kind, Cell corner, int side) {
    for (int y = corner.y; const std::string_view row : kind.picture) {
        for (int x = corner.x; const char sign : row) {
            const bool is_filled = is_in_field(grid, x) && y < grid.rows() && grid.filled(x, y);
            if ((sign == '^' && !is_open(grid, x, y)) || (sign == '#' && !is_filled) ||
                (sign == '.' && (is_filled || !is_in_field(grid, x))) ||
                (sign == 'W' && !is_filled && is_in_field(grid, x))) {
                return false;
            }
            x += side;
        }
        ++y;
    }
    return true;
}

struct Cut {
    int rows = 0;
    int lacks = 0;
};

Cut cut_highest(Grid& grid, const std::vector<SlotKind>& kinds) {
    for (int y = grid.rows() - 1; y >= 0; --y) {
        for (const SlotKind& kind : kinds) {
            const auto begins_here = [&](int x, int) {
                return matches(grid, kind, {x, y}, 1) || matches(grid, kind, {x, y}, -1);
            };
            if (count_cells(grid, y, y + 1, begins_here) == 0) continue;
            if (count_cells(grid, y, y + kind.rows, [&](int x, int row) { return is_covered(grid, x, row); }) >
                kind.own_holes)
                return {};
            const int empty = count_cells(grid, y, y + kind.rows, [&](int x, int row) { return !grid.filled(x, row); });
            for (int i = 0; i < kind.rows; ++i) grid.remove_row(y);
            return {kind.rows, empty - 4};
        }
    }
    return {};
}

int measure_holes(Feature feature, const Grid& grid) {
    const auto is_tuck = [&](int x, int y) {
        const auto is_open_to = [&](int side) { return is_open(grid, x + side, y) && is_open(grid, x + 2 * side, y); };
        return is_covered(grid, x, y) && (is_open_to(-1) || is_open_to(1));
    };
    const auto is_buried = [&](int x, int y) { return is_covered(grid, x, y) && !is_tuck(x, y); };
    std::vector<int> rows;
    for (int y = 0; y < grid.rows(); ++y) {
        if (count_cells(grid, y, y + 1, is_buried) > 0) rows.push_back(y);
    }
    const auto all = [&](auto test) { return count_cells(grid, 0, grid.rows(), test); };
    switch (feature) {
        case Feature::TuckHoles: return all(is_tuck);
        case Feature::BuriedHoles: return all(is_buried);
        case Feature::BuriedRows: return static_cast<int>(rows.size());
        case Feature::BuriedCover:
            return all([&](int x, int y) {
                return grid.filled(x, y) &&
                       std::ranges::any_of(rows, [&](int row) { return row < y && is_buried(x, row); });
            });
        default:
            return all([&](int x, int y) {
                return !rows.empty() && y > rows.back() && grid.filled(x, y) && is_buried(x, rows.back());
            });
    }
}

int measure_surface(Feature feature, const Grid& grid) {
    const int width = grid.field().width;
    std::vector<int> heights(width);
    for (int x = 0; x < width; ++x) heights[x] = grid.column_height(x);
    const auto well = std::ranges::min_element(heights);
    const auto well_x = static_cast<int>(well - heights.begin());
    if (feature == Feature::WellPlace) return std::min(well_x, width - 1 - well_x);
    if (feature == Feature::WellRows) {
        int y = *well;
        while (y < grid.rows() &&
               count_cells(grid, y, y + 1, [&](int x, int row) { return !grid.filled(x, row); }) == 1)
            ++y;
        return y - *well;
    }
    if (feature == Feature::CutTransitions) {
        const int top = std::ranges::max(heights);
        return count_cells(grid, 0, top,
                           [&](int x, int y) { return grid.filled(x, y) != (x == 0 || grid.filled(x - 1, y)); }) +
               count_cells(grid, 0, top, [&](int x, int y) { return x == width - 1 && !grid.filled(x, y); });
    }
    heights.erase(well);
    int sum = 0;
    for (std::size_t x = 1; x < heights.size(); ++x) {
        const int step = std::abs(heights[x] - heights[x - 1]);
        sum += feature == Feature::Roughness ? step : std::min(step, 8) * std::min(step, 8);
    }
    return sum;
}

}  // namespace

int measure_slots(Feature feature, const Grid& grid) {
    const SlotKind for_double{{"#^#", "^^.", "^^#"}, 2, 1};
    const SlotKind for_triple{{"??.W", "?..?", "?#.W", "^^.?", "^^#?"}, 3, 4};
    Grid cut = grid;
    const Cut first = cut_highest(cut, {for_double, for_triple});
    const Cut second = first.rows > 0 ? cut_highest(cut, {for_double}) : Cut{};
    switch (feature) {
        case Feature::DoubleSlot: return first.rows == 2 ? 1 : 0;
        case Feature::TripleSlot: return first.rows == 3 ? 1 : 0;
        case Feature::SlotLacks: return first.lacks;
        case Feature::SecondSlot: return second.rows == 2 ? 1 : 0;
        case Feature::SecondLacks: return second.lacks;
        default: return feature <= Feature::DigCover ? measure_holes(feature, cut) : measure_surface(feature, cut);
    }
}

}  // namespace minolab::reference
