// The numbers behind a figure: rounded on the page, and in full as CSV.
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace minolab::reports {

struct Table {
    using Cell = std::variant<std::string, double>;

    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows{};
    std::string caption{};  ///< On the page alone.

    std::string html() const;
    /// Unknown numbers are empty fields.
    std::string csv() const;
};

}  // namespace minolab::reports
