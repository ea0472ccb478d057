#include "experiments/live/vision/walls.hpp"

#include <span>

namespace minolab::vision {
namespace {

using Step = std::array<int, kChannels>;
constexpr int kBand = 12;

/// For each x, and each band of rows from the top, the sum of the steps across x.
std::vector<std::vector<Step>> steps_by_band(const Picture& picture) {
    const Rect& area = picture.area;
    std::vector<std::vector<Step>> steps(area.width, std::vector<Step>(area.height / kBand));
    for (int band = 0; band < area.height / kBand; ++band) {
        std::vector<Step> sums(area.width);
        for (int y = band * kBand; y < (band + 1) * kBand; ++y) {
            const Pixel* const row = &picture.pixels[static_cast<std::size_t>(y) * area.width];
            for (int x = 0; x < area.width; ++x) {
                for (int channel = 0; channel < kChannels; ++channel) sums[x][channel] += row[x][channel];
            }
        }
        for (int x = 1; x < area.width; ++x) {
            for (int channel = 0; channel < kChannels; ++channel)
                steps[x][band][channel] = sums[x][channel] - sums[x - 1][channel];
        }
    }
    return steps;
}

struct Stretch {
    int score = 0;
    int first = 0;
    int end = 0;
    int sign = 0;
};

/// What a stretch must show in each band to go on.
struct Demand {
    int step;
    int bands;  ///< Several at a time bridge the gaps of a dashed wall.
};

/// The stretch of those bands in which a step of one sign is most steadily there. Steps are capped, so that a long
/// faint line beats the side of a bright block.
Stretch steadiest_stretch(const std::vector<Step>& steps, int first, int end, Demand demand) {
    const int bands = demand.bands;
    const int toll = demand.step * kBand * bands;
    const int cap = 3 * toll;
    Stretch best;
    for (int way = 0; way < 2 * kChannels; ++way) {
        Stretch run{.sign = way < kChannels ? 1 : -1};
        for (int band = first; band + bands <= end; band += bands) {
            int step = 0;
            for (int i = band; i < band + bands; ++i) step += run.sign * steps[i][way % kChannels];
            if (run.score <= 0) run = {0, band, band, run.sign};
            run.score += std::clamp(step, -cap, cap) - toll;
            run.end = band + bands;
            if (run.score > best.score) best = run;
        }
    }
    return best;
}

/// A faint stretch may run on from a wall into text or a texture, or lie in another window altogether. So the boldest
/// is taken too, and the best above and below.
std::array<Stretch, 4> stretches_in(const std::vector<Step>& steps) {
    constexpr Demand kFaint{4, 1};
    const int end = static_cast<int>(steps.size());
    const Stretch fine = steadiest_stretch(steps, 0, end, kFaint);
    const Stretch dashed = steadiest_stretch(steps, 0, end, {4, 3});
    const Stretch best = 3 * fine.score >= 2 * dashed.score ? fine : dashed;
    Stretch bold = steadiest_stretch(steps, 0, end, {32, 1});
    bold.score /= 8;
    return {best, bold, steadiest_stretch(steps, 0, best.first, kFaint),
            steadiest_stretch(steps, best.end, end, kFaint)};
}

struct Line {
    Wall wall;
    int sign = 0;
    int merit = 0;

    /// A blurred edge is a step of one sign at several neighbouring x.
    bool is_one_with(const Line& other) const {
        const int shared = std::min(wall.bottom, other.wall.bottom) - std::max(wall.top, other.wall.top);
        const int whole = std::max(wall.bottom, other.wall.bottom) - std::min(wall.top, other.wall.top);
        return sign == other.sign && 4 * shared > 3 * whole;
    }
};

std::vector<Wall> find_walls(const Picture& picture, int shortest) {
    constexpr std::size_t kMostWalls = 400;
    const Rect& area = picture.area;
    std::vector<Line> lines;
    std::vector<Line> open;  // those that the next x may still better
    for (int x = area.x; const std::vector<Step>& steps : steps_by_band(picture)) {
        for (const Stretch& stretch : stretches_in(steps)) {
            Wall wall{x, area.y + stretch.first * kBand, area.y + stretch.end * kBand};
            if (wall.bottom - wall.top < shortest) continue;
            wall.strength = step_across(picture, x, wall.top, wall.bottom);
            const Line line{wall, stretch.sign, stretch.score + rounded(wall.strength * (wall.bottom - wall.top) / 16)};
            const auto same = std::ranges::find_if(open, [&](const Line& other) { return line.is_one_with(other); });
            if (same == open.end()) {
                open.push_back(line);
            } else if (same->wall.x < x && line.merit > same->merit) {
                *same = line;
            }
        }
        const auto is_past = [&](const Line& line) { return line.wall.x < x || x + 1 == area.right(); };
        std::ranges::copy_if(open, std::back_inserter(lines), is_past);
        std::erase_if(open, is_past);
        ++x;
    }
    std::ranges::stable_sort(lines, std::greater{}, &Line::merit);
    std::vector<Wall> walls = {{area.x, area.y, area.bottom()}, {area.right(), area.y, area.bottom()}};
    for (std::size_t i = 0; i < std::min(lines.size(), kMostWalls); ++i) walls.push_back(lines[i].wall);
    std::ranges::stable_sort(walls, {}, &Wall::x);
    return walls;
}

/// Walls are about as high as the field. A stack can hide their lower parts, but they begin together.
double misfit_of(const Well& well, double field_height, const Rect& picture) {
    const double height = well.bottom() - well.top();
    const double longer = std::max(well.left.bottom - well.left.top, well.right.bottom - well.right.top);
    const double misfit = std::abs(std::log(height / field_height)) + std::log(longer / height) / 2;
    if (std::abs(well.left.top - well.right.top) > kBand || well.top() == picture.y) return misfit;
    return (height < field_height ? std::min(misfit, 0.2 + misfit / 5) : misfit) - 0.1;
}

/// They are bold, and no line as bold runs between them but the field's own ruling.
double clutter_of(const Well& well, double cell, std::span<const Wall> between) {
    const double weaker = std::max(std::min(well.left.strength, well.right.strength), 8.0);
    const auto is_in_the_way = [&](const Wall& wall) {
        const double column = (wall.x - well.left.x) / cell;
        const int beside = std::min(wall.bottom, well.bottom()) - std::max(wall.top, well.top());
        return wall.strength > 0.9 * weaker && beside > 0.8 * (well.bottom() - well.top()) && column > 0.5 &&
               wall.x < well.right.x - cell / 2 && std::abs(column - std::round(column)) > 0.06 + 1 / cell;
    };
    return std::log(1.0 + std::ranges::count_if(between, is_in_the_way)) / 3 - std::log(weaker) / 12;
}

}  // namespace

double step_across(const Picture& picture, int x, int top, int bottom) {
    Step sum{};
    for (int y = top; y < bottom; ++y) {
        for (int channel = 0; channel < kChannels; ++channel)
            sum[channel] += picture.at(x, y)[channel] - picture.at(x - 1, y)[channel];
    }
    return 1.0 * std::max({std::abs(sum[0]), std::abs(sum[1]), std::abs(sum[2])}) / std::max(bottom - top, 1);
}

std::vector<Well> find_wells(const Picture& picture, int columns, int rows) {
    constexpr std::size_t kMostWells = 1000;
    const std::vector<Wall> walls = find_walls(picture, std::min(rows, 8) * kSmallestCell);
    std::vector<std::pair<double, Well>> found;
    for (std::size_t left = 0; left < walls.size(); ++left) {
        for (std::size_t right = left + 1; right < walls.size(); ++right) {
            const Well well{walls[left], walls[right]};
            const double cell = 1.0 * well.width() / columns;
            if (cell < kSmallestCell || well.bottom() - well.top() < std::min(rows - 1, 6) * cell) continue;
            const std::span between(walls.data() + left, right - left);
            found.emplace_back(misfit_of(well, rows * cell, picture.area) + clutter_of(well, cell, between), well);
        }
    }
    std::ranges::stable_sort(found, {}, &std::pair<double, Well>::first);
    std::vector<Well> wells;
    for (std::size_t i = 0; i < std::min(found.size(), kMostWells); ++i) wells.push_back(found[i].second);
    return wells;
}

bool has_walls(const Picture& picture, const Well& well, double top, double bottom) {
    return std::ranges::all_of(std::array{well.left, well.right}, [&](const Wall& wall) {
        return step_across(picture, wall.x, rounded(top), rounded(bottom)) >= 0.4 * wall.strength;
    });
}

}  // namespace minolab::vision
