#include "reports/report.hpp"

#include <algorithm>
#include <array>

#include "reports/page/page.hpp"
#include "reports/sections/headings.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

struct Kind {
    std::string_view command;
    std::string_view title;
    void (*describe)(const Json& result, const ReportOptions& options, Section& section);
};

/// A command with figures of its own needs a row here. Any other gets a table of its numbers.
constexpr auto kKinds = std::to_array<Kind>({
    {"sweep", "Sweep", describe_sweep},
    {"regret", "Regret", describe_regret},
    {"endure", "Endurance", describe_endurance},
    {"survival", "Survival", describe_survival},
    {"solve", "Exact solution", describe_solution},
    {"reproduce", "Published claims", describe_claims},
    {"play", "A game", describe_game},
    {"screen", "A game on the screen", describe_screen},
    {"arena", "Arena", describe_arena},
    {"compare", "Two profiles", describe_comparison},
    {"tune", "Tuning", describe_tuning},
    {"train", "Training", describe_training},
    {"analyse", "A position", describe_analysis},
    {"features", "A board's features", describe_features},
});

void describe_numbers(const Json& result, const ReportOptions& /*options*/, Section& section) {
    section.warnings.push_back(
        fmt::format("There are no figures for \"{}\" results, so its values are listed.", result["command"].text()));
    Table& table = section.tables.emplace_back(Table{{"Key", "Value"}});
    for (const auto& [key, value] : result.members()) {
        const std::string text = value.is_number() ? readable(value.number(), 6) : value.text();
        if (key != "format" && text.find_first_not_of(',') != std::string::npos) table.rows.push_back({key, text});
    }
}

Section section_of(const Source& source, const ReportOptions& options) {
    const Json& result = source.json;
    const std::string command = result["command"].text();
    if (command.empty() || !result["format"].is_number()) source.refuse("this JSON is of another kind");
    if (result["format"].number() != 1) {
        source.refuse(fmt::format("it has format {}, and this version reads 1", result["format"].text()));
    }
    const auto* found = std::ranges::find(kKinds, command, &Kind::command);
    const Kind kind = found != kKinds.end() ? *found : Kind{command, command, describe_numbers};
    Section section{std::string(kind.title), setting_of(source), command_of(source), {}, warnings_about(source)};
    try {
        kind.describe(result, options, section);
    } catch (const UnusableFile& error) {
        source.refuse(error.what());
    }
    return section;
}

}  // namespace

Report make_report(const std::vector<Source>& sources, const ReportOptions& options) {
    std::vector<Section> sections;
    std::vector<Heading> headings;
    std::vector<Profile> profiles;
    for (const Source& source : sources) {
        if (!source.json["benchmarks"].is_list()) {
            sections.push_back(section_of(source, options));
            headings.push_back(heading_of(sections.back().title, source));
        } else if (profiles.emplace_back(source).timings().empty()) {
            source.refuse("it holds no finished benchmark");
        }
    }
    for (std::size_t i = 0; const std::string& title : told_apart(std::move(headings))) sections[i++].title = title;
    if (!options.baseline.empty()) {
        const auto baseline = std::ranges::find(profiles, options.baseline, &Profile::path);
        if (baseline == profiles.end()) {
            throw UnusableFile(fmt::format("--baseline {}: not a profile or Google Benchmark JSON", options.baseline));
        }
        std::rotate(profiles.begin(), baseline, baseline + 1);
    }
    if (!profiles.empty()) sections.push_back(describe_profiles(std::move(profiles)));
    draw_charts(sections);

    Report report{page_of(sections), {}, {}};
    for (int number = 0; const Section& section : sections) {
        report.warnings.insert(report.warnings.end(), section.warnings.begin(), section.warnings.end());
        for (const Figure& figure : section.figures) {
            const std::string stem = file_stem(++number, figure);
            report.figures.push_back({stem + ".svg", figure.svg});
            report.figures.push_back({stem + ".csv", figure.table.csv()});
        }
    }
    return report;
}

std::vector<std::string> sweep_answer(const Json& result) { return answer_of_sweep(result); }

}  // namespace minolab::reports
