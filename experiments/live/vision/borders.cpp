#include "experiments/live/vision/borders.hpp"

namespace minolab::vision {
namespace {

/// The strongest level edge in the strip.
int line_in(const Picture& picture, const Rect& strip) {
    int most = 0;
    for (int y = strip.y; y < strip.bottom(); ++y) {
        int sum = 0;
        for (int x = strip.x; x < strip.right(); ++x) sum += distance(picture.at(x, y), picture.at(x, y - 1));
        most = std::max(most, sum / strip.width);
    }
    return most;
}

/// Along the bottom of the cell, or a little below.
int line_under(const Picture& picture, const Grid& grid, Cell cell) {
    return line_in(picture, grid.rect(cell.x + 0.1, cell.y - 0.9, cell.x + 0.9, cell.y + 0.1));
}

/// How strong that edge usually is in the sky.
int ruling_of(const Picture& picture, const Grid& grid) {
    std::vector<int> lines;
    for (int x = 0; x < grid.columns; ++x) {
        for (const int depth : {2, 5}) lines.push_back(line_under(picture, grid, {x, std::max(grid.rows - depth, 1)}));
    }
    std::ranges::sort(lines);
    return lines[3 * lines.size() / 5];
}

/// Whether a thin line, which the looks of cells ignore, crosses the empty cells of a low row.
bool has_floor_inside(const Picture& picture, const Finding& finding) {
    const auto& [grid, scene] = finding;
    const int ruling = ruling_of(picture, grid);
    for (int row = 1; row < 6; ++row) {
        int open = 0;
        int crossed = 0;
        for (int x = 0; x < grid.columns; ++x) {
            if (!scene.empty.filled(x, row) || !scene.empty.filled(x, row - 1)) continue;
            ++open;
            crossed += line_under(picture, grid, {x, row}) > 2 * ruling + 30 ? 1 : 0;
        }
        if (open > 4 && crossed >= open - 1) return true;
    }
    return false;
}

bool has_own_walls(const Picture& picture, const Well& well, const Grid& grid, int stack_height) {
    // What runs on through a wall is no stack. Some blocks may have the wall's own colour.
    for (const Wall& wall : {well.left, well.right}) {
        int open_rows = 0;
        for (int row = 0; row < grid.rows && wall.strength > 0; ++row) {
            double step = 0;
            for (int x = wall.x - rounded(grid.cell_width / 3); x <= wall.x + rounded(grid.cell_width / 3); ++x)
                step = std::max(step, step_across(picture, x, rounded(grid.y(row + 1)), rounded(grid.y(row))));
            open_rows += step < std::clamp(wall.strength / 2, 4.0, 12.0) ? 1 : 0;
        }
        if (open_rows > 2 + stack_height / 4) return false;
    }
    // The sky is taken a row at a time, since the steps of a chequered field change their sign.
    const auto strength_near = [&](double column) {
        double best = 0;
        for (int x = rounded(grid.x(column - 0.15)); x <= rounded(grid.x(column + 0.15)); ++x) {
            std::vector<double> steps;
            for (int row = stack_height; row < grid.rows; ++row)
                steps.push_back(step_across(picture, x, rounded(grid.y(row + 1)), rounded(grid.y(row))));
            std::ranges::sort(steps);
            best = std::max(best, steps[steps.size() / 4]);
        }
        return best;
    };
    std::vector<double> lines;
    for (int column = 1; column < grid.columns; ++column) lines.push_back(strength_near(column));
    std::ranges::sort(lines);
    // Under cells of half the true size, only every second line is ruled.
    const double ruling = lines[2 * lines.size() / 3];
    const bool is_sparse = lines[lines.size() / 3] < ruling / 2;
    const auto ends_field = [&](const Wall& wall, int column, int outward) {
        const double own = std::max(strength_near((wall.x - grid.left) / grid.cell_width), strength_near(column));
        const bool is_ruling = ruling > 4 && own < 1.5 * ruling;
        if (is_ruling && strength_near(column + outward * (is_sparse ? 2 : 1)) > ruling / 2) return false;
        return wall.strength == 0 || lines.back() < 1.5 * std::max(own, wall.strength) + 8 ||
               lines[lines.size() - 3] > lines.back() / 2;
    };
    return ends_field(well.left, 0, -1) && ends_field(well.right, grid.columns, 1);
}

}  // namespace

bool is_enclosed(const Picture& picture, const Well& well, const Finding& finding) {
    const auto& [grid, scene] = finding;
    // A margin would put a ruled field's lines out of step with the grid's.
    Grid flush = grid;
    flush.left = well.left.x;
    flush.cell_width = 1.0 * well.width() / grid.columns;
    return !has_floor_inside(picture, finding) && has_own_walls(picture, well, grid, scene.stack.height()) &&
           has_own_walls(picture, well, flush, scene.stack.height());
}

Finding under_ceiling(const Picture& picture, Finding finding, int usual_rows) {
    auto& [grid, scene] = finding;
    const int ruling = ruling_of(picture, grid);
    const Board blocks = scene.piece.exists() ? scene.stack | set_of(scene.piece) : scene.stack;
    for (int row = std::max(usual_rows, blocks.height()); row < grid.rows; ++row) {
        int crossed = 0;
        for (int x = 0; x < grid.columns; ++x)
            crossed += line_in(picture, grid.rect(x + 0.1, row - 0.1, x + 0.9, row + 0.8)) > 2 * ruling + 30 ? 1 : 0;
        if (3 * crossed <= 2 * grid.columns) continue;
        grid.rows = scene.rows = row;
        scene.empty = rows_below(scene.empty, row);
    }
    return finding;
}

bool goes_on_below(const Picture& picture, const Well& well, const Finding& finding) {
    const auto& [grid, scene] = finding;
    const Looks field(picture, grid);
    const int ruling = ruling_of(picture, grid);
    for (int y = -1; y >= -5 && grid.y(y + 0.2) <= picture.area.bottom(); --y) {
        const Looks row(picture, {grid.left, grid.y(y), grid.cell_width, grid.cell_height, grid.columns, 1});
        int gaps = 0;
        int blocks = 0;
        int shafts = 0;
        for (int x = 0; x < grid.columns; ++x) {
            const int from_empty = field.distance_to(row.at({x, 0}), scene.empty);
            const bool is_gap = from_empty < 16;
            gaps += is_gap ? 1 : 0;
            blocks += !is_gap && 4 * field.distance_to(row.at({x, 0}), scene.stack) < from_empty ? 1 : 0;
            shafts +=
                is_gap && scene.empty.filled(x, 0) && line_under(picture, grid, {x, 0}) < 1.3 * ruling + 6 ? 1 : 0;
        }
        const bool has_sides = has_walls(picture, well, grid.y(y + 0.7), grid.y(y + 0.1));
        const Looks corner(picture, {grid.x(-1), grid.y(y), grid.cell_width, grid.cell_height, 2, 1});
        if (gaps == grid.columns) return false;
        if (gaps > 0 && y < -1) return has_sides && (blocks > 0 || gaps < 4);
        if (gaps > 0) {
            // A row of garbage looks like no other block, and hides the walls, but it has its hole.
            const bool is_unlike_outside = field.distance_to(corner.at({0, 0}), scene.empty) > 32;
            return blocks > 0 || shafts > 1 || (gaps < 4 && (has_sides || shafts > 0 || is_unlike_outside));
        }
        if (distance(corner.at({0, 0}).mean, corner.at({1, 0}).mean) < 24) return false;
        if (has_sides && 2 * blocks > grid.columns) return true;
    }
    return false;
}

}  // namespace minolab::vision
