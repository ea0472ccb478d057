#include "experiments/live/vision/outline.hpp"

namespace minolab::vision {

Outline::Outline(const Picture& picture, const Looks& looks, const Scene& scene) : picture_(picture) {
    const Board piece = scene.piece.exists() ? set_of(scene.piece) : Board{};
    const Board ghost = scene.piece.exists() ? set_of(fallen(scene.piece, scene.stack)) : Board{};
    for (const Cell cell : list_of(scene.stack | piece)) {
        const bool is_falling = piece.filled(cell.x, cell.y);
        for (const Cell outward : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
            const Cell next{cell.x + outward.x, cell.y + outward.y};
            if (next.x < 0 || next.x >= looks.grid().columns || next.y < 0) continue;
            if (!scene.empty.filled(next.x, next.y) || ghost.filled(next.x, next.y)) continue;

            sides_.push_back(
                {cell, outward, looks.at(cell), looks.at(next), distance(looks.at(cell), looks.at(next)), is_falling});
        }
    }
    find_slip(looks.grid());
    // Blocks that stand apart show the background on the way from one to the next.
    const auto has_seam = [&](const Side& side) {
        const Cell behind{side.cell.x - side.outward.x, side.cell.y};
        if (side.outward.x == 0 || behind.x < 0 || behind.x >= kMaxWidth ||
            !(scene.stack | piece).filled(behind.x, behind.y))
            return false;
        return std::ranges::any_of(std::array{-1.2, -1.15, -1.1, -1.05, -1.0, -0.95, -0.9, -0.85, -0.8},
                                   [&](double depth) { return ink(looks.grid(), side, depth, depth) < 0.5; });
    };
    if (std::ranges::any_of(sides_, has_seam)) insets_ = {0, 0.06, 0.12};
}

void Outline::find_slip(const Grid& grid) {
    std::pair<double, double> best{0, 0};
    for (const int tenths : {0, 1, -1, 2, -2, 3, -3, -4, -5, -6, -7, -8}) {
        slip_ = tenths / 10.0;
        double sum = 0;
        for (const Side& side : sides_) sum += side.is_falling && side.outward.y != 0 ? step_at(grid, side, 0.03) : 0;
        if (sum > 1.15 * best.first) best = {sum, slip_};
    }
    slip_ = best.second;
}

/// From 0 to 1: how far a strip along the side is from the background. Depths are in cells, outward from the side.
double Outline::ink(const Grid& grid, const Side& side, double from, double to) const {
    constexpr int kAlong = 5;
    constexpr int kDeep = 4;
    int sum = 0;
    for (int i = 0; i < kAlong * kDeep; ++i) {
        const double along = 0.6 * ((i % kAlong + 0.5) / kAlong - 0.5);
        const int layer = i / kAlong;
        const double out = 0.5 + std::lerp(from, to, (layer + 0.5) / kDeep);
        const Pixel pixel = picture_.near(
            grid.x(side.cell.x + 0.5 + out * side.outward.x + along * side.outward.y),
            grid.y(side.cell.y + (side.is_falling ? slip_ : 0) + 0.5 + out * side.outward.y + along * side.outward.x));
        // A dot beside a pale block is neither.
        if (side.block.beyond(pixel) < 2 * side.contrast + 16)
            sum += std::min(side.background.beyond(pixel), side.contrast);
    }
    return 1.0 * sum / (kAlong * kDeep * std::max(side.contrast, 1));
}

Outline::Verdict Outline::judge(const Grid& grid) const {
    Verdict verdict;
    int sharp = 0;
    double most = 0;

    Column upright = 0;
    Column level = 0;
    std::vector<double> fits(insets_.size());
    for (const Side& side : sides_) {
        const double whole = std::max(ink(grid, side, -0.5, -0.1), ink(grid, side, -0.9, -0.3));
        const double inside = ink(grid, side, -0.33, -0.12);
        const double outside = ink(grid, side, 0.12, 0.33);
        // A faint block may show only between the strokes of its letters.
        const bool is_sharp = (inside > 0.35 * whole || (side.contrast < 40 && whole > 0.5)) && outside < 0.5 * whole;

        sharp += is_sharp ? 1 : 0;
        verdict.faults += (inside < 0.15 * whole && side.contrast > 60) || outside > 0.8 * whole ||
                                  ink(grid, side, 0.1, 0.9) > 0.55 * whole
                              ? 1
                              : 0;
        const double weight = std::min(side.contrast, 80) / 80.0 *
                              (side.outward.x != 0 ? grid.cell_height : grid.cell_width) *
                              (side.is_falling && slip_ != 0 ? 0.85 : 1);
        most += weight;
        for (std::size_t i = 0; i < insets_.size(); ++i)
            fits[i] += weight * (is_sharp ? std::min(step_at(grid, side, insets_[i]) / std::max(whole, 0.1), 1.0) : -1);
        if (side.outward.x != 0) upright |= Column{1} << (side.cell.x + (side.outward.x > 0 ? 1 : 0));
        if (side.outward.y != 0) level |= Column{1} << (side.cell.y + (side.outward.y > 0 ? 1 : 0));
    }
    constexpr Column kEven = 0x5555555555555555;
    const auto skips_lines = [](Column lines) { return (lines & kEven) == 0 || (lines & ~kEven) == 0; };
    verdict.sharpness = 1.0 * sharp / std::max<std::size_t>(sides_.size(), 1);
    verdict.length = *std::ranges::max_element(fits);
    verdict.quality = most > 0 ? std::max(verdict.length / most, 0.0) : 0;
    verdict.lines = std::popcount(upright) + std::popcount(level);
    const bool is_lone_o = verdict.lines <= 4 && std::ranges::all_of(sides_, &Side::is_falling);
    verdict.is_halved = !is_lone_o && skips_lines(upright) && skips_lines(level);
    return verdict;
}

double Outline::step_at(const Grid& grid, const Side& side, double inset) const {
    return ink(grid, side, -inset - 0.16, -inset) - ink(grid, side, -inset, 0.16 - inset);
}

double Outline::fit(const Grid& grid, double inset) const {
    double sum = 0;
    for (const Side& side : sides_)
        sum += side.is_falling && side.outward.y != 0 && slip_ != 0 ? 0 : step_at(grid, side, inset);
    return sum;
}

Grid Outline::fitted(const Grid& grid) const {
    // Shift across, widen about the middle, shift up, and stretch from the floor.
    const auto nudged = [](Grid near, int way, double cells) {
        const double pixels = cells * near.cell_width;
        if (way < 2) near.left += way == 0 ? pixels : -pixels;
        if (way == 1) near.cell_width += 2 * pixels / near.columns;
        if (way == 2) near.floor += pixels;
        if (way == 3) near.cell_height += 2 * pixels / near.rows;
        return near;
    };
    std::pair<double, Grid> best{0, grid};
    for (const double inset : insets_) {
        std::pair<double, Grid> own{fit(grid, inset), grid};
        for (const double size : {0.16, 0.08, 0.08, 0.04}) {
            for (int nudge = 0; nudge < 8; ++nudge) {
                const Grid near = nudged(own.second, nudge / 2, nudge % 2 == 0 ? size : -size);
                if (const double score = fit(near, inset); score > 1.005 * own.first) own = {score, near};
            }
        }
        if (own.first > best.first) best = own;
    }
    return best.second;
}

}  // namespace minolab::vision
