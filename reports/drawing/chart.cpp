#include "reports/drawing/chart.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "reports/drawing/labels.hpp"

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
        for_each_series([&](const Series& series, int slot) { draw_series(series, slot); });
        for_each_series([&](const Series& series, int slot) { draw_labels(series, slot); });
        return area_.bottom + 46;
    }

private:
    bool on_side() const { return !chart_.categories.empty(); }
    bool shows(const Point& point) const { return x_.shows(point.x) && y_.shows(anchor_of(point)); }
    double row_height() const { return area_.height() / static_cast<double>(chart_.categories.size()); }

    /// A slot counts the series. Guides take none, and so no share of a row.
    template <class Visit>
    void for_each_series(Visit visit) const {
        for (int slot = 0; const Series& series : chart_.series)
            visit(series, series.mark == Mark::Guide ? -1 : slot++);
    }

    /// Of a point or, without one, of its series.
    int style_of(int slot, const Point* point = nullptr) const {
        const std::string* bot = nullptr;
        for_each_series([&](const Series& series, int its_slot) {
            if (its_slot == slot && series.is_bot) bot = &series.name;
        });
        if (!chart_.category_bots.empty()) {
            if (point == nullptr) return -1;
            bot = &chart_.category_bots[static_cast<std::size_t>(point->x)];
        }
        return bot != nullptr && chart_.styles.contains(*bot) ? chart_.styles.at(*bot) : slot;
    }

    Spot place(double x, double y, int slot) const {
        const double length = (on_side() ? area_.width() : area_.height()) - room_below_ - room_above_;
        const double along = y == -kOpenEnd  ? 0
                             : y == kOpenEnd ? room_below_ + length + room_above_
                                             : room_below_ + y_.fraction(y) * length;
        if (!on_side()) return {area_.left + x_.fraction(x) * area_.width(), area_.bottom - along};
        const double within_row = slot < 0 || sharers_ == 1 ? 0.5 : 0.12 + 0.76 * (slot + 0.5) / sharers_;
        return {area_.left + along, area_.top + (x + within_row) * row_height()};
    }

    void draw_legend() {
        for_each_series([&](const Series& series, int slot) {
            if (series.points.empty()) return;
            const Spot at = canvas_.legend_entry(series.name);
            const int style = style_of(slot);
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
        std::vector<std::vector<std::string>> names;
        double text_height = 0;
        for (const std::string& name : chart_.categories) {
            names.push_back(wrapped(name, 0.44 * canvas_.width()));
            text_height = std::max(text_height, static_cast<double>(names.back().size()) * kWrappedLineHeight);
            for (const std::string& line : names.back()) area_.left = std::max(area_.left, text_width(line) + 26);
        }
        const auto rows = static_cast<double>(names.size());
        const double strip = chart_.series[0].mark == Mark::Bars ? 9 : 5.5;
        const double least = std::max(130.0, text_width(chart_.x.title));
        area_.bottom = area_.top + std::max(rows * (6 + std::max(text_height, strip * sharers_)), least);
        for (int row = 0; const std::vector<std::string>& name : names) {
            const double top = area_.top + row * row_height();
            if (row++ % 2 == 1) canvas_.box({20, top, area_.right, top + row_height()}, kInk, 0.045);
            canvas_.text_lines({area_.left - 6, top + row_height() / 2}, name, Anchor::End);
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

    void draw_series(const Series& series, int slot) {
        std::vector<Point> stretch;
        for (const Point& point : series.points) {
            if (is_known(point.y) || !is_bounded(point)) {
                if (shows(point)) stretch.push_back(point);
                continue;
            }
            draw_values(series, std::exchange(stretch, {}), slot);
            if (shows(point)) draw_bound(point, slot);
        }
        draw_values(series, stretch, slot);
    }

    void draw_values(const Series& series, const std::vector<Point>& points, int slot) {
        std::vector<Spot> line;
        std::vector<Spot> band;
        for (const Point& point : points) {
            line.push_back(place(point.x, point.y, slot));
            if (series.mark != Mark::Curve || !has_interval(point)) continue;
            band.insert(band.begin(), place(point.x, low_end(point), slot));
            band.push_back(place(point.x, high_end(point), slot));
        }
        if (series.mark == Mark::Guide) return draw_guide(line);
        canvas_.area(band, colour_of(style_of(slot)), 0.2);
        if (series.mark == Mark::Joined || series.mark == Mark::Curve) {
            canvas_.line(line, pen_of(series, style_of(slot)));
            labels_.add_line(line);
        }
        if (series.mark == Mark::Curve && line.size() > 1) return;
        for (const Point& point : points) series.mark == Mark::Bars ? draw_bar(point, slot) : draw_dot(point, slot);
    }

    /// The arrow runs to the edge, so that a low bound does not read as a low value.
    void draw_bound(const Point& point, int slot) {
        const Spot foot = place(point.x, anchor_of(point), slot);
        const Spot tip = place(point.x, is_lower_bound(point) ? kOpenEnd : -kOpenEnd, slot);
        draw_arrow(canvas_, foot, tip, colour_of(style_of(slot, &point)));
        labels_.add_point(foot);
        labels_.add_line({foot, tip});
    }

    /// On its side, a chart's guide runs through all the rows.
    void draw_guide(std::vector<Spot> line) {
        if (on_side() && !line.empty()) line = {{line[0].x, area_.top}, {line[0].x, area_.bottom}};
        canvas_.line(line, kGuidePen);
        labels_.add_line(line);
    }

    void draw_bar(const Point& point, int slot) {
        const double half = on_side() ? (sharers_ == 1 ? 0.25 : 0.34) / sharers_ : 0.4;
        const Spot from = place(point.x - half, 0, slot);
        const Spot to = place(point.x + half, point.y, slot);
        canvas_.box({std::min(from.x, to.x), std::min(from.y, to.y), std::max(from.x, to.x), std::max(from.y, to.y)},
                    colour_of(style_of(slot, &point)));
    }

    void draw_dot(const Point& point, int slot) {
        const Spot at = place(point.x, point.y, slot);
        const int style = style_of(slot, &point);
        if (has_interval(point)) {
            const Spot low = place(point.x, low_end(point), slot);
            const Spot high = place(point.x, high_end(point), slot);
            if (std::abs(high.x - low.x) + std::abs(high.y - low.y) > 4) {
                draw_whisker(canvas_, low, high, colour_of(style),
                             {y_.fraction(low_end(point)) > 0, y_.fraction(high_end(point)) < 1});
            }
            labels_.add_obstacle({low.x - 2, high.y, high.x + 2, low.y});
        }
        canvas_.marker(at, style);
        labels_.add_point(at);
    }

    void draw_labels(const Series& series, int slot) {
        for (const Point& point : series.points) {
            if (point.label.empty() || !shows(point)) continue;
            labels_.draw(canvas_, area_, place(point.x, anchor_of(point), slot), fitted(point.label, area_.width() / 3),
                         sharers_ > 1 ? colour_of(style_of(slot, &point)) : kInk);
        }
    }

    const Chart& chart_;
    Canvas& canvas_;
    Scale x_;
    Scale y_;
    int sharers_;
    Box area_;
    double room_below_ = 0;
    double room_above_ = 0;
    Labels labels_;
};

}  // namespace

Series& Chart::series_named(const std::string& name, Mark mark) {
    const auto found = std::ranges::find(series, name, &Series::name);
    return found != series.end() ? *found : series.emplace_back(Series{name, mark});
}

Series& Chart::series_of_bot(const std::string& name, Mark mark) {
    Series& found = series_named(name, mark);
    found.is_bot = true;
    return found;
}

double Chart::category_of_bot(const std::string& name, const std::string& bot) {
    categories.push_back(name);
    category_bots.push_back(bot);
    return static_cast<double>(categories.size() - 1);
}

std::vector<std::string> Chart::bots() const {
    std::vector<std::string> names = category_bots;
    for (const Series& one : series) {
        if (one.is_bot) names.push_back(one.name);
    }
    return names;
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
