// A chart as data. Ticks, legend, colours, label placement and its table all follow from it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/data/estimate.hpp"
#include "reports/drawing/canvas.hpp"
#include "reports/drawing/scale.hpp"
#include "reports/text/table.hpp"
#include "reports/text/text.hpp"

namespace minolab::reports {

struct Axis {
    std::string title;  ///< With its unit.
    Spacing spacing = Spacing::Linear;
};

/// One that an axis cannot show is left out of the drawing, and stays in the table. With an interval and no y it is a
/// mere bound, which is drawn as an arrow and breaks its series' line.
struct Point {
    double x = kUnknown;
    double y = kUnknown;
    double low = kUnknown;  ///< The interval around y; unknown on a side that is open.
    double high = kUnknown;
    std::string label{};
};

inline Point point_at(double x, const Estimate& estimate) {
    return {x, estimate.number(), estimate.low, estimate.high};
}

enum class Mark {
    Dots,
    Joined,  ///< Dots on a line.
    Curve,   ///< A bare line, its interval a band.
    Bars,
    Guide,  ///< A dashed line in ink to compare with, left out of the table.
};

struct Series {
    std::string name;
    Mark mark = Mark::Joined;
    std::vector<Point> points{};
    bool is_bot = false;  ///< Whether its name is a bot's, which has one style throughout a page.
};

struct Chart {
    Axis x;
    Axis y;
    std::vector<Series> series{};
    /// Makes x an index into these names, and turns the chart on its side, a row for each.
    std::vector<std::string> categories{};
    /// What the legend and the table call the points' intervals.
    std::string interval = "95% interval";

    /// The bot of each category, if they are bots. Its style then takes the place of the series'.
    std::vector<std::string> category_bots{};
    /// Of its bots. The page fills it in.
    std::map<std::string, int> styles{};

    /// The series of that name, which is added if it is new.
    Series& series_named(const std::string& name, Mark mark = Mark::Joined);
    Series& series_of_bot(const std::string& name, Mark mark = Mark::Joined);
    /// The x of a new category.
    double category_of_bot(const std::string& name, const std::string& bot);
    /// The x of that category, which is added if it is new.
    double category(const std::string& name);

    std::vector<std::string> bots() const;
    bool has_points() const;
    Table table() const;
    /// Returns the height that it took.
    double draw(Canvas& canvas) const;
};

}  // namespace minolab::reports
