#include "reports/page/section.hpp"

#include <algorithm>

#include "reports/drawing/palette.hpp"

namespace minolab::reports {
namespace {

template <class Drawing>
void draw_into(Figure& figure, const Drawing& drawing, const std::string& command) {
    const auto svg = [&](double width) {
        Canvas canvas(width);
        const double height = drawing.draw(canvas);
        return canvas.svg(height, figure.title, fmt::format("{}\nMade by: {}", figure.note, command));
    };
    figure.svg = svg(720);
    figure.narrow_svg = svg(360);
    if (figure.table.columns.empty()) figure.table = drawing.table();
}

}  // namespace

void Section::add(const std::string& figure_title, const std::string& note, const Chart& chart, Table table) {
    if (chart.has_points()) figures.push_back({figure_title, note, "", "", std::move(table), "", chart});
}

void Section::add(const std::string& figure_title, const std::string& note, const Gallery& gallery, Table table) {
    if (gallery.pictures.empty()) return;
    figures.push_back({figure_title, note, "", "", std::move(table)});
    draw_into(figures.back(), gallery, command);
}

void draw_charts(std::vector<Section>& sections) {
    std::vector<std::vector<std::string>> groups;
    for (const Section& section : sections) {
        std::vector<std::string>& group = groups.emplace_back();
        for (const Figure& figure : section.figures) {
            if (!figure.chart) continue;
            for (const std::string& bot : figure.chart->bots()) {
                if (std::ranges::count(group, bot) == 0) group.push_back(bot);
            }
        }
    }
    const std::map<std::string, int> styles = styles_for(groups);
    for (Section& section : sections) {
        for (Figure& figure : section.figures) {
            if (!figure.chart) continue;
            figure.chart->styles = styles;
            draw_into(figure, *figure.chart, section.command);
        }
    }
}

}  // namespace minolab::reports
