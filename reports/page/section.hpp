// What a page says about one file: a few sentences, then figures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/drawing/chart.hpp"
#include "reports/drawing/gallery.hpp"

namespace minolab::reports {

struct Figure {
    std::string title;
    std::string note;
    std::string svg;
    std::string narrow_svg;  ///< Laid out afresh for a phone, since shrinking would make its text unreadable.
    Table table;
    std::string widget{};          ///< HTML that the page shows in place of the drawing.
    std::optional<Chart> chart{};  ///< It has no SVG until `draw_charts`.
};

/// Every string but a figure's markup is plain text. The page escapes it.
struct Section {
    std::string title;
    std::string setting;  ///< The bot, rules and machine.
    std::string command;  ///< What made the data; a line for each file.
    std::vector<std::string> sentences{};
    std::vector<std::string> warnings{};
    std::vector<Table> tables{};
    std::vector<Figure> figures{};

    /// A chart with nothing to show is left out. Its table is its points, unless one is given.
    void add(const std::string& figure_title, const std::string& note, const Chart& chart, Table table = {});
    void add(const std::string& figure_title, const std::string& note, const Gallery& gallery, Table table = {});
};

/// Charts wait for the whole page, so that a bot can have one colour in all of them.
void draw_charts(std::vector<Section>& sections);

}  // namespace minolab::reports
