#include "reports/text/table.hpp"

#include "reports/text/text.hpp"

namespace minolab::reports {

std::string Table::html() const {
    std::string html = "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>";
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool is_number = !rows.empty() && i < rows[0].size() && std::holds_alternative<double>(rows[0][i]);
        html += fmt::format("<th{}>{}", is_number ? "" : " class=\"t\"", escaped(columns[i]));
    }
    html += "<tbody>";
    for (const std::vector<Cell>& row : rows) {
        html += "\n<tr>";
        for (const Cell& cell : row) {
            const double* number = std::get_if<double>(&cell);
            html += number != nullptr ? "<td>" + readable(*number, 4)
                                      : "<td class=\"t\">" + escaped(std::get<std::string>(cell));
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
