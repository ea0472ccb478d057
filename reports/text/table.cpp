#include "reports/text/table.hpp"

#include "reports/text/text.hpp"

namespace minolab::reports {

namespace {

/// Names may break between their options, and paths between their parts.
std::string breakable(std::string_view text) {
    std::string html;
    for (const char letter : escaped(text)) {
        if (letter == '@') html += "<wbr>";
        html += letter;
        if (letter == '/') html += "<wbr>";
    }
    return html;
}

/// Only what is longer than a figure with its interval is prose, and may wrap.
std::string text_cell(const std::string& text, bool is_first) {
    if (is_first) return "<td class=\"t\">" + breakable(text);
    const bool is_prose = length_of(text) > 32;
    return is_prose ? "<td class=\"t prose\">" + breakable(text) : "<td class=\"t\">" + escaped(text);
}

}  // namespace

std::string Table::html() const {
    std::string html = caption.empty() ? "" : fmt::format("<p class=\"caption\">{}</p>", escaped(caption));
    html += "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>";
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool is_number = !rows.empty() && i < rows[0].size() && std::holds_alternative<double>(rows[0][i]);
        html += fmt::format("<th{}>{}", is_number ? "" : " class=\"t\"", breakable(columns[i]));
    }
    html += "<tbody>";
    for (const std::vector<Cell>& row : rows) {
        html += "\n<tr>";
        for (const Cell& cell : row) {
            const double* number = std::get_if<double>(&cell);
            html += number != nullptr ? "<td>" + readable(*number, 4)
                                      : text_cell(std::get<std::string>(cell), &cell == row.data());
        }
    }
    return html + "</table></div>\n";
}

std::string Table::csv() const {
    std::string csv;
    const auto add_row = [&csv](const std::vector<Cell>& row) {
        std::vector<std::string> fields;
        for (const Cell& cell : row) {
            if (const double* number = std::get_if<double>(&cell)) {
                fields.push_back(is_known(*number) ? fmt::format("{}", *number) : "");
            } else {
                fields.push_back(csv_field(std::get<std::string>(cell)));
            }
        }
        csv += join(fields, ",") + '\n';
    };
    add_row({columns.begin(), columns.end()});
    for (const std::vector<Cell>& row : rows) add_row(row);
    return csv;
}

}  // namespace minolab::reports
