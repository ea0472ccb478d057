// Saved results and Google Benchmark JSON in; a page and its figures out.
#pragma once

#include <string>
#include <vector>

#include "reports/data/source.hpp"

namespace minolab::reports {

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

/// What a sweep's ranked rows come to. The last sentence names the strongest for 0.1, 1 and 16 ms a move.
std::vector<std::string> sweep_answer(const Json& result);

}  // namespace minolab::reports
