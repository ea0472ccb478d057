#include "reports/page/section.hpp"

namespace minolab::reports {
namespace {

template <class Drawing>
Figure figure_of(const std::string& title, const std::string& note, const Drawing& drawing, Table table,
                 const std::string& command) {
    const auto svg = [&](double width) {
        Canvas canvas(width);
        const double height = drawing.draw(canvas);
        return canvas.svg(height, title, fmt::format("{}\nMade by: {}", note, command));
    };
    return {title, note, svg(720), svg(360), table.columns.empty() ? drawing.table() : std::move(table)};
}

}  // namespace

void Section::add(const std::string& figure_title, const std::string& note, const Chart& chart, Table table) {
    if (chart.has_points()) figures.push_back(figure_of(figure_title, note, chart, std::move(table), command));
}

void Section::add(const std::string& figure_title, const std::string& note, const Gallery& gallery, Table table) {
    if (!gallery.pictures.empty()) figures.push_back(figure_of(figure_title, note, gallery, std::move(table), command));
}

}  // namespace minolab::reports
