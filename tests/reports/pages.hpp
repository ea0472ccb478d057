// Reports made from JSON written in a test, and ways to look into them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "reports/report.hpp"
#include "reports/text/text.hpp"
#include "support/catch.hpp"

namespace minolab::reports {

/// `keys` are the result's own, without braces.
inline Source result_of(std::string_view command, std::string_view keys) {
    return Source::parse("result.json", fmt::format(R"({{"format":1,"command":"{}",{}}})", command, keys));
}

inline bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The figure's file whose name ends so.
inline std::string file_of(const Report& report, std::string_view ending) {
    const auto found = std::ranges::find_if(report.figures, [&](auto& file) { return file.name.ends_with(ending); });
    REQUIRE(found != report.figures.end());
    return found->content;
}

/// The fields of the first CSV line that holds `part`.
inline std::vector<std::string> row_of(const std::string& csv, std::string_view part) {
    const std::vector<std::string> lines = split(csv, '\n');
    const auto found = std::ranges::find_if(lines, [&](const std::string& line) { return has(line, part); });
    REQUIRE(found != lines.end());
    return split(*found, ',');
}

}  // namespace minolab::reports
