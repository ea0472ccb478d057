// Saved results and Google Benchmark JSON in; a page and its figures out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/data/json.hpp"

namespace minolab::reports {

struct Source {
    std::string name;  ///< Its path, as the page and errors should call it.
    Json json;

    /// Throws UnusableFile, naming the file.
    static Source parse(std::string name, std::string_view text);
};

struct ReportOptions {
    /// The name of the source that profiles are compared with. By default the first profile.
    std::string baseline{};
    /// The move at which a replay opens, and around which it keeps each term's share however long the game is.
    std::uint64_t focus = 1;
};

struct NamedFile {
    std::string name;  ///< Lower-case letters, digits and dashes, and an extension.
    std::string content;
};

struct Report {
    std::string html;
    std::vector<NamedFile> figures;  ///< An SVG and a CSV for each.
    std::vector<std::string> warnings;
};

/// Throws UnusableFile, naming the file.
Report make_report(const std::vector<Source>& sources, const ReportOptions& options = {});

}  // namespace minolab::reports
