#include "experiments/live/vision/previews.hpp"

#include <functional>

namespace minolab::vision {
namespace {

/// The surroundings of a field at about eight points a cell.
class Sketch {
public:
    Sketch(const Picture& picture, const Grid& grid, const Rect& part)
        : area_(part.within(picture.area)),
          stride_(std::max(static_cast<int>(grid.cell_width / 8), 1)),
          points_({0, 0, area_.width / stride_, area_.height / stride_}) {
        auto point = points_.pixels.begin();
        for (int y = 0; y < points_.area.height; ++y) {
            for (int x = 0; x < points_.area.width; ++x)
                *point++ = picture.at(area_.x + x * stride_, area_.y + y * stride_);
        }
    }

    /// Its commonest colours.
    std::vector<Pixel> backgrounds() const {
        std::vector<std::pair<int, Pixel>> bins(1U << 12U);
        for (const Pixel pixel : points_.pixels) {
            auto& bin = bins[pixel[0] >> 4U | (pixel[1] & 0xF0U) | (pixel[2] & 0xF0U) << 4U];
            bin = {bin.first + 1, pixel};
        }
        std::partial_sort(bins.begin(), bins.begin() + 3, bins.end(), std::greater{});
        return {bins[0].second, bins[1].second, bins[2].second};
    }

    /// The boxes of what stands out. Points that are two apart are joined, which
    /// bridges the gaps between the blocks of a piece.
    template <class StandsOut>
    std::vector<Rect> islands(StandsOut stands_out) const {
        const Rect& all = points_.area;
        std::vector<char> is_land;
        for (const Pixel pixel : points_.pixels) is_land.push_back(stands_out(pixel) ? 1 : 0);
        std::vector<Rect> boxes;
        std::vector<Cell> open;
        const auto visit = [&](int x, int y) {
            if (all.contains(x, y) && std::exchange(is_land[y * all.width + x], 0) != 0) open.push_back({x, y});
        };
        for (int start = 0; start < std::ssize(is_land); ++start) {
            if (is_land[start] == 0) continue;
            Cell low{start % all.width, start / all.width};
            Cell high = low;
            for (visit(low.x, low.y); !open.empty();) {
                const Cell at = open.back();
                open.pop_back();
                low = {std::min(low.x, at.x), std::min(low.y, at.y)};
                high = {std::max(high.x, at.x), std::max(high.y, at.y)};
                for (const int step : {-2, -1, 1, 2}) {
                    visit(at.x + step, at.y);
                    visit(at.x, at.y + step);
                }
            }
            boxes.push_back({area_.x + low.x * stride_ - stride_ / 2, area_.y + low.y * stride_ - stride_ / 2,
                             (high.x - low.x + 1) * stride_, (high.y - low.y + 1) * stride_});
        }
        return boxes;
    }

private:
    Rect area_;
    int stride_;
    Picture points_;
};

/// The colour just outside the box, if most of the way round has the same, and no part has that of its blocks.
std::optional<Pixel> colour_around(const Picture& picture, const Grid& grid, double least_share) {
    std::vector<Pixel> ring;
    const auto add = [&](double x, double y) {
        ring.push_back(Looks(picture, Grid::over(grid.rect(x, y, x + 0.35, y + 0.35), 1, 1)).at({}).mean);
    };
    for (int x = 0; x < grid.columns; ++x) {
        for (const double y : {-0.5, grid.rows + 0.15}) add(x + 0.3, y);
    }
    for (int y = 0; y < grid.rows; ++y) {
        for (const double x : {-0.5, grid.columns + 0.15}) add(x, y + 0.3);
    }
    const auto count_like = [&](Pixel one) {
        return std::ranges::count_if(ring, [&](Pixel other) { return distance(one, other) < 32; });
    };
    const Pixel usual = std::ranges::max(ring, {}, count_like);
    const Pixel inside = Looks(picture, Grid::over(grid.area(), 1, 1)).at({}).mean;
    if (distance(inside, usual) >= 64 && count_like(inside) > 0) return std::nullopt;
    return count_like(usual) >= least_share * ring.size() ? std::optional(usual) : std::nullopt;
}

/// The blocks of a piece are alike in every part. The letters of a word are not.
bool has_like_cells(const Picture& picture, const Grid& grid, int most) {
    const Looks quarters(picture, Grid::over(grid.area(), 2 * grid.columns, 2 * grid.rows));
    return std::ranges::all_of(list_of(quarters.all()), [&](Cell part) {
        return distance(quarters.at(part).mean, quarters.at({part.x % 2, part.y % 2}).mean) <= most;
    });
}

/// The piece that fills the box, in cells of about the field's shape and size.
std::optional<Preview> piece_filling(const Picture& picture, const Rect& box, const Grid& field, Pixel field_colour) {
    for (const Cell size : {Cell{3, 2}, Cell{2, 2}, Cell{4, 1}, Cell{2, 3}, Cell{1, 4}}) {
        const Grid grid = Grid::over(box, size.x, size.y);
        const double across = grid.cell_width / field.cell_width;
        const double squash = std::abs(std::log(across * field.cell_height / grid.cell_height));
        // Much is a plain rectangle, so an O or an I must stand clearer.
        const bool is_plain = size.x * size.y == 4;
        if (across < (is_plain ? 0.52 : 0.45) || across > 1.3 || squash > (std::min(size.x, size.y) == 1 ? 0.3 : 0.17))
            continue;
        const std::optional<Pixel> around = colour_around(picture, grid, is_plain ? 0.6 : 0.5);
        if (!around) continue;
        const Looks looks(picture, grid);
        const auto ink = [&](Cell cell) { return distance(looks.at(cell).mean, *around); };
        const std::vector<Cell> all = list_of(looks.all());
        const Cell boldest = std::ranges::max(all, {}, ink);
        // Letters are mostly background, and differ from cell to cell.
        const int contrast = distance(looks.at(boldest), Look{*around, *around});
        const bool is_on_own = distance(*around, field_colour) < 8;
        if (ink(boldest) < (is_plain || !is_on_own ? 64 : 12) || 5 * ink(boldest) < 2 * contrast) continue;
        // A short word is no small I.
        const Look& look = looks.at(boldest);
        if (is_plain && across < 0.7 &&
            3 * std::min(distance(look.low, *around), distance(look.high, *around)) < contrast)
            continue;
        // An empty box is no O.
        if (is_plain && distance(look.mean, field_colour) < 64) continue;
        if (is_plain && !has_like_cells(picture, grid, 2 * ink(boldest) / 5)) continue;
        Board cells;
        int empty = 0;
        for (const Cell cell : all) {
            if (3 * distance(looks.at(cell).mean, looks.at(boldest).mean) < ink(boldest)) cells.fill(cell.x, cell.y);
            empty += 3 * ink(cell) < ink(boldest) ? 1 : 0;
        }
        const Move piece = piece_of(cells);
        if (piece.exists() && empty == size.x * size.y - 4) return Preview{piece.piece(), box, across, *around};
    }
    return std::nullopt;
}

std::vector<Preview> pieces_around(const Picture& picture, const Finding& field, const Rect& part) {
    const Sketch sketch(picture, field.grid, part);
    const Looks looks(picture, field.grid);
    const std::vector<Cell> empty = list_of(field.scene.empty);
    if (empty.empty()) return {};
    std::vector<Pixel> backgrounds = sketch.backgrounds();
    backgrounds.insert(backgrounds.begin(), looks.at(empty[empty.size() / 4]).mean);

    std::vector<Preview> found;
    const auto search = [&](const auto& stands_out) {
        for (const Rect& box : sketch.islands(stands_out)) {
            const auto meets = [&](const Preview& other) { return box.within(other.area).size() > 0; };
            if (box.within(field.grid.area()).size() > 0 || std::ranges::any_of(found, meets)) continue;
            if (const auto preview = piece_filling(picture, box, field.grid, backgrounds[0])) found.push_back(*preview);
        }
    };
    for (auto next = backgrounds.begin(); next != backgrounds.end(); ++next) {
        const Pixel background = *next;
        if (std::any_of(backgrounds.begin(), next, [&](Pixel tried) { return distance(tried, background) < 16; }))
            continue;
        for (const int least : {20, 64}) search([&](Pixel pixel) { return distance(pixel, background) > least; });
    }
    // A piece that touches its frame stands out from that only by having a colour.
    search([](Pixel pixel) { return saturation(pixel) > 64; });
    // Previews share one background: the field's, if any has that.
    const auto is_on_own = [&](const Preview& preview) { return distance(preview.background, backgrounds[0]) < 40; };
    if (std::ranges::any_of(found, is_on_own)) std::erase_if(found, std::not_fn(is_on_own));
    std::ranges::sort(found, {}, [](const Preview& preview) { return preview.area.y; });
    return found;
}

/// After a gap, or at an odd size, it is not known how far down the queue a piece is. One that is missing at its head
/// leaves a gap under the field's top.
void cut_at_gap(std::vector<Preview>& queue, const Grid& field) {
    if (queue.size() < 2) return;
    const auto step_to = [&](std::size_t i) { return queue[i].area.bottom() - queue[i - 1].area.bottom(); };
    int least = INT32_MAX;
    for (std::size_t i = 1; i < queue.size(); ++i) least = std::min(least, step_to(i));
    std::size_t kept = 1;
    for (; kept < queue.size(); ++kept) {
        const double scale = queue[kept - 1].scale;
        const double most =
            std::min(std::max(4.6 * scale, 3.5) * field.cell_height, least + 2.2 * scale * field.cell_height);
        if (step_to(kept) > most || queue[kept].scale > 1.2 * scale) break;
    }
    const bool is_headless = queue.front().area.y > field.y(field.rows - 1.2) + least;
    queue.resize(is_headless ? 0 : kept);
}

}  // namespace

Rect surroundings(const Grid& grid) { return grid.rect(-15, -3, grid.columns + 15, grid.rows + 5); }

Previews read_previews(const Picture& picture, const Finding& field, const Rect& part) {
    const Rect area = field.grid.area();
    std::vector<Preview> left;
    std::vector<Preview> right;
    std::vector<Preview> above;
    for (const Preview& preview : pieces_around(picture, field, part)) {
        const int middle = preview.area.x + preview.area.width / 2;
        if (middle < area.x || middle > area.right()) {
            if (preview.area.bottom() < area.y) continue;  // among a toolbar's icons
            (middle < area.x ? left : right).push_back(preview);
        } else if (preview.area.y < area.y) {
            above.push_back(preview);
        }
    }
    const auto is_queue = [&](const std::vector<Preview>& side) {
        return side.size() < kPieceCount && std::ranges::all_of(side, [&](const Preview& preview) {
                   return std::abs(preview.area.x - side.front().area.x) < 2.5 * field.grid.cell_width;
               });
    };
    for (std::vector<Preview>* const side : {&left, &right}) {
        if (!is_queue(*side)) side->clear();
        cut_at_gap(*side, field.grid);
    }
    if (right.empty()) return {above.size() == 1 ? above : left, {}};
    if (left.size() > 1 && right.size() == 1) return {left, right.front()};
    return {right, left.size() == 1 ? std::optional(left.front()) : std::nullopt};
}

}  // namespace minolab::vision
