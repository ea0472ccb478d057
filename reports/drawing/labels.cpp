#include "reports/drawing/labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace minolab::reports {
namespace {

Box box_around(Spot at, double across, double down) { return {at.x - across, at.y - down, at.x + across, at.y + down}; }

double distance_to(const Box& box, Spot spot) {
    return std::hypot(spot.x - std::clamp(spot.x, box.left, box.right),
                      spot.y - std::clamp(spot.y, box.top, box.bottom));
}

bool is_clear_of(const std::vector<Box>& others, const Box& box) {
    return std::ranges::none_of(others, [&](const Box& other) { return box.touches(other); });
}

/// Small boxes along it.
std::vector<Box> trail_of(const std::vector<Spot>& line) {
    std::vector<Box> trail;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Spot step{line[i].x - line[i - 1].x, line[i].y - line[i - 1].y};
        const int parts = 1 + static_cast<int>(std::hypot(step.x, step.y) / 3);
        for (int part = 0; part <= parts; ++part)
            trail.push_back(box_around({line[i].x - step.x * part / parts, line[i].y - step.y * part / parts}, 1, 1));
    }
    return trail;
}

struct LabelPlace {
    Box box;
    std::vector<Spot> leader{};
};

/// The nearest first.
std::vector<LabelPlace> places_around(Spot point, double half_width) {
    constexpr std::array<Spot, 8> kSides = {{{-1, -1}, {1, 1}, {1, -1}, {-1, 1}, {1, 0}, {-1, 0}, {0, -1}, {0, 1}}};
    std::vector<LabelPlace> places;
    for (const double reach : {0.0, 14.0, 24.0}) {
        for (const Spot side : kSides) {
            const double length = std::hypot(side.x, side.y);
            const auto out = [&](double by) {
                return Spot{point.x + side.x * by / length, point.y + side.y * by / length};
            };
            const Spot corner = out(5 + reach);
            places.push_back({box_around({corner.x + side.x * half_width, corner.y + side.y * 6}, half_width, 6)});
            if (reach > 0) places.back().leader = {out(4), corner};
        }
    }
    return places;
}

}  // namespace

void Labels::add_point(Spot at) {
    points_.push_back(at);
    taken_.push_back(box_around(at, 3.5, 3.5));
}

void Labels::add_line(const std::vector<Spot>& line) {
    const std::vector<Box> trail = trail_of(line);
    lines_.insert(lines_.end(), trail.begin(), trail.end());
}

void Labels::draw(Canvas& canvas, const Box& area, Spot point, std::string_view text, std::string_view colour) {
    const auto points_within = [&](const Box& box, double distance) {
        return std::ranges::count_if(points_, [&](Spot other) { return distance_to(box, other) < distance; });
    };
    const auto is_plain = [&](const LabelPlace& place) {
        if (place.leader.empty()) return points_within(place.box, distance_to(place.box, point) + 6) == 1;
        return points_within(place.box, 9) == 0 && std::ranges::all_of(trail_of(place.leader), [&](const Box& step) {
                   return is_clear_of(written_, step) &&
                          points_within(step, 4.5) == (distance_to(step, point) < 4.5 ? 1 : 0);
               });
    };
    std::optional<LabelPlace> best;
    for (const LabelPlace& place : places_around(point, text_width(text) / 2)) {
        if (best && !place.leader.empty()) break;
        const Box& box = place.box;
        const bool is_inside =
            box.left > area.left && box.right < area.right && box.top > area.top && box.bottom < area.bottom;
        if (!is_inside || !is_clear_of(taken_, box) || !is_clear_of(written_, box) || !is_plain(place)) continue;
        if (!best || (!is_clear_of(lines_, best->box) && is_clear_of(lines_, box))) best = place;
    }
    if (!best) return;
    const Box box = best->box;
    canvas.label({(box.left + box.right) / 2, (box.top + box.bottom) / 2}, text, colour, point, best->leader);
    written_.push_back({box.left - 3, box.top - 1, box.right + 3, box.bottom + 1});
    const std::vector<Box> trail = trail_of(best->leader);
    written_.insert(written_.end(), trail.begin(), trail.end());
}

}  // namespace minolab::reports
