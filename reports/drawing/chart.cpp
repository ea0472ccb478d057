#include "reports/drawing/chart.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace minolab::reports {
namespace {

/// The least that a bound's arrow is given, in pixels.
constexpr double kArrowRoom = 20;
constexpr double kOpenEnd = Estimate::kOpen;
constexpr Pen kGridPen{.opacity = 0.12};
constexpr Pen kGuidePen{.width = 1.2, .opacity = 0.6, .dashes = "4 3"};

template <class Predicate>
bool any_point(const Chart& chart, Predicate holds) {
    return std::ranges::any_of(chart.series, [&](const Series& series) {
        return series.mark != Mark::Guide && std::ranges::any_of(series.points, holds);
    });
}

bool is_bounded(const Point& point) { return is_known(point.low) || is_known(point.high); }
bool has_interval(const Point& point) { return is_known(point.y) && is_bounded(point); }
bool is_lower_bound(const Point& point) { return !is_known(point.y) && is_known(point.low); }
bool is_upper_bound(const Point& point) { return !is_known(point.y) && !is_known(point.low) && is_known(point.high); }

double low_end(const Point& point) { return is_known(point.low) ? point.low : -kOpenEnd; }
double high_end(const Point& point) { return is_known(point.high) ? point.high : kOpenEnd; }
/// Where it is drawn: at its value, or at the foot of its arrow.
double anchor_of(const Point& point) {
    return is_lower_bound(point) ? point.low : is_upper_bound(point) ? point.high : point.y;
}

Scale scale_of_x(const Chart& chart) {
    std::vector<double> values;
    for (const Series& series : chart.series) {
        const double half_bar = series.mark == Mark::Bars ? 0.3 : 0;
        for (const Point& point : series.points) values.insert(values.end(), {point.x - half_bar, point.x + half_bar});
    }
    return {chart.x.spacing, values};
}

Scale scale_of_y(const Chart& chart) {
    std::vector<double> values;
    for (const Series& series : chart.series) {
        for (const Point& point : series.points) {
            values.push_back(point.y);
            // One very wide interval would flatten all else, so it may run off the edge.
            const double reach = series.mark == Mark::Curve || !(point.y > 0) ? kUnknown : 2.5;
            values.insert(values.end(), {std::max(point.low, point.y / reach), std::min(point.high, point.y * reach)});
        }
    }
    return {chart.y.spacing, values};
}

/// On its side a chart gives each series a strip of every row, unless no two series meet in one.
int sharers_of_a_row(const Chart& chart) {
    int sharers = 0;
    std::size_t points = 0;
    for (const Series& series : chart.series) {
        if (series.mark == Mark::Guide) continue;
        ++sharers;
        points += series.points.size();
    }
    return points > chart.categories.size() ? sharers : 1;
}

/// A bar at the bound, and a dotted arrow through where the value may lie. It is upright or level.
void draw_arrow(Canvas& canvas, Spot foot, Spot tip, std::string_view colour) {
    const double length = std::max(std::hypot(tip.x - foot.x, tip.y - foot.y), 1.0);
    const Spot way{(tip.x - foot.x) / length, (tip.y - foot.y) / length};
    const auto near = [&](Spot at, double back, double aside) {
        return Spot{at.x - back * way.x + aside * way.y, at.y - back * way.y + aside * way.x};
    };
    canvas.line({near(foot, 0, -4), near(foot, 0, 4)}, {colour, 1.5});
    canvas.line({foot, near(tip, 6, 0)}, {colour, 1.2, 0.7, "2 2"});
    canvas.area({tip, near(tip, 6, -3.5), near(tip, 6, 3.5)}, colour);
}

/// An end that runs off the plot has no cap.
void draw_whisker(Canvas& canvas, Spot from, Spot to, std::string_view colour,
                  std::array<bool, 2> capped = {true, true}) {
    const Spot cap = from.x == to.x ? Spot{2.5, 0} : Spot{0, 2.5};
    const auto beside = [&](Spot end, double side) { return Spot{end.x + side * cap.x, end.y + side * cap.y}; };
    const std::array whole = {beside(from, -1), beside(from, 1), from, to, beside(to, -1), beside(to, 1)};
    canvas.line(std::vector(whole.begin() + (capped[0] ? 0 : 2), whole.end() - (capped[1] ? 0 : 2)), {colour});
}

/// One drawing of a chart, at one width.
class Plot {
public:
    Plot(const Chart& chart, Canvas& canvas)
        : chart_(chart),
          canvas_(canvas),
          x_(scale_of_x(chart)),
          y_(scale_of_y(chart)),
          sharers_(sharers_of_a_row(chart)) {}

    double draw() {
        draw_legend();
        on_side() ? draw_rows() : draw_upright_axis();
        draw_level_axis();
        canvas_.frame(area_, {.opacity = 0.55});
        for_each_series([&](const Series& series, int style) { draw_series(series, style); });
        for_each_series([&](const Series& series, int style) { draw_labels(series, style); });
        return area_.bottom + 46;
    }

private:
    bool on_side() const { return !chart_.categories.empty(); }
    bool shows(const Point& point) const { return x_.shows(point.x) && y_.shows(anchor_of(point)); }
    double row_height() const { return area_.height() / static_cast<double>(chart_.categories.size()); }

    /// Guides take no style, and so no share of a row.
    template <class Visit>
    void for_each_series(Visit visit) const {
        for (int style = 0; const Series& series : chart_.series)
            visit(series, series.mark == Mark::Guide ? -1 : style++);
    }

    Spot place(double x, double y, int style) const {
        const double length = (on_side() ? area_.width() : area_.height()) - room_below_ - room_above_;
        const double along = y == -kOpenEnd  ? 0
                             : y == kOpenEnd ? room_below_ + length + room_above_
                                             : room_below_ + y_.fraction(y) * length;
        if (!on_side()) return {area_.left + x_.fraction(x) * area_.width(), area_.bottom - along};
        const double within_row = style < 0 || sharers_ == 1 ? 0.5 : 0.12 + 0.76 * (style + 0.5) / sharers_;
        return {area_.left + along, area_.top + (x + within_row) * row_height()};
    }

    void draw_legend() {
        for_each_series([&](const Series& series, int style) {
            if (series.points.empty()) return;
            const Spot at = canvas_.legend_entry(series.name);
            if (series.mark == Mark::Bars)
                return canvas_.box({at.x - 7, at.y - 5, at.x + 7, at.y + 5}, colour_of(style));
            if (series.mark != Mark::Dots) canvas_.line({{at.x - 11, at.y}, {at.x + 11, at.y}}, pen_of(series, style));
            if (series.mark == Mark::Dots || series.mark == Mark::Joined) canvas_.marker(at, style);
        });
        if (any_point(chart_, has_interval)) {
            const Spot at = canvas_.legend_entry(chart_.interval);
            if (chart_.series[0].mark == Mark::Curve) {
                canvas_.box({at.x - 9, at.y - 5, at.x + 9, at.y + 5}, colour_of(0), 0.2);
            } else {
                const Spot half = on_side() ? Spot{8, 0} : Spot{0, 6};
                draw_whisker(canvas_, {at.x - half.x, at.y - half.y}, {at.x + half.x, at.y + half.y}, kInk);
            }
        }
        if (any_point(chart_, is_lower_bound)) room_above_ = explain_arrow("lower bound", 1);
        if (any_point(chart_, is_upper_bound)) room_below_ = explain_arrow("upper bound", -1);
        area_.top = canvas_.legend_bottom();
        area_.right = canvas_.width() - 10;
    }

    /// Returns the room that such arrows need.
    double explain_arrow(std::string_view name, double sign) {
        const Spot at = canvas_.legend_entry(name);
        const Spot half = on_side() ? Spot{9 * sign, 0} : Spot{0, -7 * sign};
        draw_arrow(canvas_, {at.x - half.x, at.y - half.y}, {at.x + half.x, at.y + half.y}, kInk);
        return kArrowRoom;
    }

    void draw_rows() {
        std::vector<std::string> names;
        for (const std::string& name : chart_.categories) {
            names.push_back(fitted(name, 0.42 * canvas_.width()));
            area_.left = std::max(area_.left, text_width(names.back()) + 30);
        }
        const auto rows = static_cast<double>(names.size());
        const double strip = chart_.series[0].mark == Mark::Bars ? 9 : 5.5;
        const double least = std::max(130.0, text_width(chart_.x.title));
        area_.bottom = area_.top + std::max(rows * std::max(20.0, 6 + strip * sharers_), least);
        for (int row = 0; const std::string& name : names) {
            const double top = area_.top + row * row_height();
            if (row++ % 2 == 1) canvas_.box({area_.left, top, area_.right, top + row_height()}, kInk, 0.045);
            canvas_.text({area_.left - 6, top + row_height() / 2}, name, Anchor::End);
        }
        canvas_.upright_text({9, (area_.top + area_.bottom) / 2}, chart_.x.title);
    }

    void draw_upright_axis() {
        area_.bottom = area_.top + std::clamp(0.42 * canvas_.width(), 240.0, 290.0);
        const std::vector<double> ticks = y_.ticks(8);
        area_.left = 52;
        for (const double tick : ticks) area_.left = std::max(area_.left, text_width(y_.label(tick)) + 30);
        for (const double tick : ticks) {
            const double y = place(1, tick, 0).y;
            canvas_.line({{area_.left, y}, {area_.right, y}}, kGridPen);
            canvas_.text({area_.left - 6, y}, y_.label(tick), Anchor::End);
        }
        canvas_.upright_text({9, (area_.top + area_.bottom) / 2}, fitted(chart_.y.title, area_.height() + 40));
    }

    void draw_level_axis() {
        const Scale& scale = on_side() ? y_ : x_;
        const double room = (on_side() ? chart_.y : chart_.x).spacing == Spacing::Whole ? 30 : 48;
        double free_from = 0;
        for (const double tick : scale.ticks(static_cast<int>(area_.width() / room))) {
            const double x = (on_side() ? place(0, tick, 0) : place(tick, 1, 0)).x;
            canvas_.line({{x, area_.top}, {x, area_.bottom}}, kGridPen);
            const double half = text_width(scale.label(tick)) / 2;
            if (x - half < free_from || x + half > canvas_.width()) continue;
            canvas_.text({x, area_.bottom + 13}, scale.label(tick), Anchor::Middle);
            free_from = x + half + 4;
        }
        const std::string title = fitted((on_side() ? chart_.y : chart_.x).title, canvas_.width());
        const double middle = std::min((area_.left + area_.right) / 2, canvas_.width() - text_width(title) / 2);
        canvas_.text({middle, area_.bottom + 34}, title, Anchor::Middle);
    }

    static Pen pen_of(const Series& series, int style) {
        if (series.mark == Mark::Guide) return kGuidePen;
        return {colour_of(style), 1.5, 1, series.mark == Mark::Curve ? dashes_of(style) : ""};
    }

    void draw_series(const Series& series, int style) {
        std::vector<Point> stretch;
        for (const Point& point : series.points) {
            if (is_known(point.y) || !is_bounded(point)) {
                if (shows(point)) stretch.push_back(point);
                continue;
            }
            draw_values(series, std::exchange(stretch, {}), style);
            if (shows(point)) draw_bound(point, style);
        }
        draw_values(series, stretch, style);
    }

    void draw_values(const Series& series, const std::vector<Point>& points, int style) {
        std::vector<Spot> line;
        std::vector<Spot> band;
        for (const Point& point : points) {
            line.push_back(place(point.x, point.y, style));
            if (series.mark != Mark::Curve || !has_interval(point)) continue;
            band.insert(band.begin(), place(point.x, low_end(point), style));
            band.push_back(place(point.x, high_end(point), style));
        }
        if (series.mark == Mark::Guide) return draw_guide(line);
        canvas_.area(band, colour_of(style), 0.2);
        if (series.mark == Mark::Joined || series.mark == Mark::Curve) {
            canvas_.line(line, pen_of(series, style));
            reserve_line(line);
        }
        if (series.mark == Mark::Curve && line.size() > 1) return;
        for (const Point& point : points) series.mark == Mark::Bars ? draw_bar(point, style) : draw_dot(point, style);
    }

    /// The arrow runs to the edge, so that a low bound does not read as a low value.
    void draw_bound(const Point& point, int style) {
        const Spot foot = place(point.x, anchor_of(point), style);
        const Spot tip = place(point.x, is_lower_bound(point) ? kOpenEnd : -kOpenEnd, style);
        draw_arrow(canvas_, foot, tip, colour_of(style));
        reserve_line({foot, tip});
    }

    /// On its side, a chart's guide runs through all the rows.
    void draw_guide(std::vector<Spot> line) {
        if (on_side() && !line.empty()) line = {{line[0].x, area_.top}, {line[0].x, area_.bottom}};
        canvas_.line(line, kGuidePen);
        reserve_line(line);
    }

    void draw_bar(const Point& point, int style) {
        const double half = on_side() ? (sharers_ == 1 ? 0.25 : 0.34) / sharers_ : 0.4;
        const Spot from = place(point.x - half, 0, style);
        const Spot to = place(point.x + half, point.y, style);
        canvas_.box({std::min(from.x, to.x), std::min(from.y, to.y), std::max(from.x, to.x), std::max(from.y, to.y)},
                    colour_of(style));
    }

    void draw_dot(const Point& point, int style) {
        const Spot at = place(point.x, point.y, style);
        if (has_interval(point)) {
            const Spot low = place(point.x, low_end(point), style);
            const Spot high = place(point.x, high_end(point), style);
            if (std::abs(high.x - low.x) + std::abs(high.y - low.y) > 4) {
                draw_whisker(canvas_, low, high, colour_of(style),
                             {y_.fraction(low_end(point)) > 0, y_.fraction(high_end(point)) < 1});
            }
            taken_.push_back({low.x - 2, high.y, high.x + 2, low.y});
        }
        canvas_.marker(at, style);
        taken_.push_back({at.x - 4, at.y - 4, at.x + 4, at.y + 4});
    }

    void reserve_line(const std::vector<Spot>& line) {
        for (std::size_t i = 1; i < line.size(); ++i) {
            const Spot step{line[i].x - line[i - 1].x, line[i].y - line[i - 1].y};
            const int parts = 1 + static_cast<int>(std::hypot(step.x, step.y) / 4);
            for (int part = 0; part < parts; ++part) {
                const Spot at{line[i].x - step.x * part / parts, line[i].y - step.y * part / parts};
                lines_.push_back({at.x - 1, at.y - 1, at.x + 1, at.y + 1});
            }
        }
    }

    /// Each label takes the first free place around its point, crossing a line only if it must. With none, it is left
    /// out.
    void draw_labels(const Series& series, int style) {
        constexpr std::array<Spot, 8> kSides = {
            {{-1, -1}, {1, 1}, {1, -1}, {-1, 1}, {1, 0}, {-1, 0}, {0, -1.3}, {0, 1.3}}};
        for (const Point& point : series.points) {
            if (point.label.empty() || !shows(point)) continue;
            const std::string label = fitted(point.label, area_.width() / 3);
            const Spot at = place(point.x, anchor_of(point), style);
            const double half = text_width(label) / 2;
            std::vector<Box> free;
            for (const Spot side : kSides) {
                const Spot middle{at.x + side.x * (half + 5), at.y + side.y * 9};
                const Box box{middle.x - half, middle.y - 6, middle.x + half, middle.y + 6};
                const bool inside = box.left > area_.left && box.right < area_.right && box.top > area_.top &&
                                    box.bottom < area_.bottom;
                if (inside && is_clear_of(taken_, box)) free.push_back(box);
            }
            if (free.empty()) continue;
            const auto best = std::ranges::find_if(free, [&](const Box& box) { return is_clear_of(lines_, box); });
            const Box box = best == free.end() ? free[0] : *best;
            canvas_.text({box.left + half, box.top + 6}, label, Anchor::Middle, sharers_ > 1 ? colour_of(style) : kInk);
            taken_.push_back({box.left - 2, box.top - 1, box.right + 2, box.bottom + 1});
        }
    }

    static bool is_clear_of(const std::vector<Box>& others, const Box& box) {
        return std::ranges::none_of(others, [&](const Box& other) { return box.touches(other); });
    }

    const Chart& chart_;
    Canvas& canvas_;
    Scale x_;
    Scale y_;
    int sharers_;
    Box area_;
    double room_below_ = 0;
    double room_above_ = 0;
    std::vector<Box> taken_;
    std::vector<Box> lines_;
};

}  // namespace

Series& Chart::series_named(const std::string& name, Mark mark) {
    const auto found = std::ranges::find(series, name, &Series::name);
    return found != series.end() ? *found : series.emplace_back(Series{name, mark});
}

double Chart::category(const std::string& name) {
    const auto index = std::ranges::find(categories, name) - categories.begin();
    if (index == std::ssize(categories)) categories.push_back(name);
    return static_cast<double>(index);
}

bool Chart::has_points() const {
    const Scale across(x.spacing, {});
    const Scale up(y.spacing, {});
    return any_point(*this, [&](const Point& point) { return across.shows(point.x) && up.shows(anchor_of(point)); });
}

Table Chart::table() const {
    const bool intervals = any_point(*this, is_bounded);
    const bool bounds = any_point(*this, is_lower_bound) || any_point(*this, is_upper_bound);
    Table table{{"Series", x.title, y.title}};
    if (intervals) table.columns.insert(table.columns.end(), {interval + ", from", interval + ", to"});
    if (bounds) table.columns.emplace_back("Note");
    for (const Series& one : series) {
        if (one.mark == Mark::Guide) continue;
        for (const Point& point : one.points) {
            auto& row = table.rows.emplace_back(std::vector<Table::Cell>{one.name, point.x, point.y});
            if (!categories.empty()) row[1] = categories[static_cast<std::size_t>(point.x)];
            if (intervals) row.insert(row.end(), {point.low, point.high});
            if (bounds)
                row.emplace_back(is_lower_bound(point) ? "lower bound" : is_upper_bound(point) ? "upper bound" : "");
        }
    }
    return table;
}

double Chart::draw(Canvas& canvas) const { return Plot(*this, canvas).draw(); }

}  // namespace minolab::reports
