#include "experiments/live/vision/grids.hpp"

#include <numeric>

#include "kernels/board.hpp"

namespace minolab::vision {
namespace {

/// For each y, what changes between that row of pixels and the one above.
class LevelEdges {
public:
    LevelEdges(const Picture& picture, const Well& well, int columns, int top, int bottom, int blur)
        : top_(top), blocks_(bottom - top + 1), across_(bottom - top + 1) {
        constexpr int kSamples = 5;
        const double cell = 1.0 * well.width() / columns;
        std::vector<std::array<int, kMaxWidth>> steps(blocks_.size());
        for (int column = 0; column < columns; ++column) {
            std::array<Pixel, kSamples> above{};
            for (int y = top; y < bottom; ++y) {
                std::array<int, kSamples> step{};
                for (int i = 0; i < kSamples; ++i) {
                    const Pixel pixel =
                        picture.at(static_cast<int>(well.left.x + (column + 0.18 + 0.16 * i) * cell), y);
                    step[i] = distance(std::exchange(above[i], pixel), pixel);
                }
                if (y == top) continue;
                // The edge of a block is in all five samples, that of a dot in one or two.
                const int most = *std::ranges::max_element(step);
                const int sum = std::accumulate(step.begin(), step.end(), 0);
                const double edge = *std::ranges::min_element(step) + sum / 20.0;
                blocks_[y - top] += edge * edge;
                steps[y - top][column] = (most + sum / kSamples) / 2;
            }
        }
        const std::vector<double> sharp = blocks_;
        for (int y = 0; y < std::ssize(sharp); ++y) {
            for (int off = 1; off <= blur; ++off)
                blocks_[y] += (value(sharp, top + y - off) + value(sharp, top + y + off)) * (1 - off / (blur + 1.0));
        }
        for (std::size_t y = 1; y + 1 < steps.size(); ++y) {
            std::array<int, kMaxWidth> near{};
            for (int x = 0; x < columns; ++x) near[x] = steps[y][x] + (steps[y - 1][x] + steps[y + 1][x]) / 2;
            std::nth_element(near.begin(), near.begin() + columns / 4, near.begin() + columns);
            across_[y] = near[columns / 4];
        }
    }

    /// Of the edges of blocks, within the blur.
    double of_blocks(double y) const { return value(blocks_, static_cast<int>(2 * y + 1) / 2); }
    /// Of a line that crosses most of the well.
    double across(int y) const { return value(across_, y); }

private:
    double value(const std::vector<double>& values, int y) const {
        return y >= top_ && y - top_ < std::ssize(values) ? values[y - top_] : 0;
    }

    int top_;
    std::vector<double> blocks_;
    std::vector<double> across_;
};

/// Takes the best, then the best of those that are not near it, and so on.
template <class Guess, class IsNear>
std::vector<Guess> best_apart(std::vector<std::pair<double, Guess>> scored, std::size_t most, IsNear is_near) {
    std::vector<Guess> best;
    while (best.size() < most && !scored.empty()) {
        best.push_back(std::ranges::max_element(scored, {}, &std::pair<double, Guess>::first)->second);
        std::erase_if(scored, [&](const auto& one) { return is_near(best.back(), one.second); });
    }
    return best;
}

std::vector<int> guess_floors(const Picture& picture, const Well& well, const LevelEdges& edges, double cell, int rows,
                              int bottom) {
    std::vector<std::pair<double, int>> scored;
    for (int y = well.top() + rounded(std::min(rows - 1, 6) * cell); y <= bottom; ++y) {
        const double strength = y == picture.area.bottom() ? 30 : edges.across(y);
        if (strength < 6 || (y < bottom && (strength < edges.across(y - 1) || strength < edges.across(y + 1))))
            continue;
        double likelihood = 1;
        for (const double end : {1.0 * well.left.bottom, 1.0 * well.right.bottom, well.top() + rows * cell})
            likelihood += std::abs(y - end) < 0.6 * cell + 8 ? 1 : 0;
        scored.emplace_back(std::log(strength) / 2 + likelihood, y);
    }
    return best_apart(scored, 7, [&](int a, int b) { return std::abs(a - b) < cell / 5; });
}

/// The floor and the height of a row for which most edges of blocks fall between rows.
std::vector<Grid> guess_rows(const LevelEdges& edges, Grid grid, int top, double lowest, double highest) {
    std::vector<std::pair<double, Grid>> scored;
    const double line = grid.floor;
    const double step = std::max(1.0, grid.cell_width / 12);
    const double span = line - top;

    for (grid.floor = line; grid.floor > line - 0.65 * grid.cell_width; grid.floor -= step) {
        for (grid.cell_height = lowest; grid.cell_height <= highest;
             grid.cell_height += step * grid.cell_width / span) {
            double score = 0;
            for (int row = 1; grid.y(row + 0.5) > top; ++row) score += edges.of_blocks(grid.y(row));
            scored.emplace_back(score, grid);
        }
    }
    const auto is_near = [](const Grid& a, const Grid& b) {
        return std::abs(a.floor - b.floor) < a.cell_width / 4 && std::abs(a.y(20) - b.y(20)) < a.cell_width / 4;
    };
    const double best = std::ranges::max_element(scored, {}, &std::pair<double, Grid>::first)->first;
    std::erase_if(scored, [&](const auto& one) { return one.first < best / 2; });
    return best_apart(scored, 2, is_near);
}

/// The rows beside which both walls stand. A few more than the rules show are allowed, since games differ.
int rows_between(const Picture& picture, const Well& well, const Grid& grid, int rows) {
    const int most = std::min(std::max(rows, 20) + 4, kMaxHeight);
    int count = std::clamp(static_cast<int>((grid.floor - well.top()) / grid.cell_height) - 2, 0, most);
    const auto is_walled = [&](int row) {
        return row < most && grid.y(row + 0.7) >= picture.area.y &&
               has_walls(picture, well, grid.y(row + 1), grid.y(row));
    };
    // A dark patch of a texture can hide a wall for a row.
    while (is_walled(count) || (is_walled(count + 1) && count < rows)) ++count;
    return count;
}

}  // namespace

std::vector<Grid> guess_grids(const Picture& picture, const Well& well, const FieldHint& hint) {
    const int columns = hint.columns;
    const int rows = hint.rows;
    const std::optional<int> row_height = hint.row_height;
    const double cell = 1.0 * well.width() / columns;
    // A stack that stands against a wall hides its lower end.
    const int lowest = std::max({well.left.bottom, well.right.bottom, well.top() + rounded((rows + 1) * cell)});
    const int bottom =
        std::min({lowest + rounded(2 * cell), well.top() + rounded(2 * (rows + 4) * cell), picture.area.bottom()});
    const LevelEdges edges(picture, well, columns, well.top(), bottom, rounded(cell / 12));

    const double lowest_row = row_height ? *row_height - 0.75 : kFlattest * cell;
    const double highest_row = row_height ? *row_height + 0.75 : kTallest * cell;
    std::vector<Grid> grids;
    for (const int floor : guess_floors(picture, well, edges, cell, rows, bottom)) {
        const Grid square{1.0 * well.left.x, 1.0 * floor, cell, cell, columns, 0};
        std::vector<Grid> levels = guess_rows(edges, square, well.top(), lowest_row, highest_row);
        levels.push_back(square);
        if (row_height) levels.push_back(guess_rows(edges, square, well.top(), *row_height, *row_height).front());
        for (Grid grid : levels) {
            // The cells begin at the wall, or within it by as much as a line through the middle of a letter leaves.
            for (const double margin : {0.0, 0.33}) {
                const bool is_square = !row_height && grid.cell_height == grid.cell_width;
                grid.cell_width = well.width() / (columns + 2 * margin);
                grid.left = well.left.x + margin * grid.cell_width;
                if (is_square) grid.cell_height = grid.cell_width;
                grid.rows = rows_between(picture, well, grid, rows);
                if (grid.rows >= std::min(rows - 2, 16)) grids.push_back(grid);
                // A new piece against a wall can hide the wall's top.
                const bool is_short = grid.rows < rows && grid.rows >= rows - 3;
                grid.rows = rows;
                if (is_short && grid.y(rows - 0.3) >= picture.area.y) grids.push_back(grid);
            }
        }
    }
    return grids;
}

}  // namespace minolab::vision
