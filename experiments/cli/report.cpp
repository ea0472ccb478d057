#include "reports/report.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "experiments/cli/deaths.hpp"
#include "experiments/cli/saved_run.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"

namespace minolab::commands::report {
namespace {

Json path_flag(std::string_view text) {
    if (text.empty()) throw InputError("the name is empty");
    return text;
}

void configure(const Arguments& arguments, Json& config) {
    std::vector<std::string> files = arguments.all("operands");
    if (const auto baseline = arguments.find("baseline")) {
        const auto given =
            std::ranges::find_if(files, [&](const std::string& file) { return same_file(file, *baseline); });
        config["baseline"] = given == files.end() ? files.emplace_back(*baseline) : *given;
    }
    config["files"] = files;
    const std::string page = config["out"];
    // A shell's `--out *.json` would otherwise write over a result.
    if (lower_case(page).ends_with(".json")) {
        throw InputError(fmt::format("--out {}: a report is a page; name it FILE.html", in_quotes(page)));
    }
    at_place("--out", [&] { check_writable(page); });
}

/// A checkpoint gives its result so far, and a judge marks the deaths of any result that has them.
reports::Source source_of(const std::string& path, const Session& session) {
    const Arguments& arguments = session.arguments();
    const bool is_saved_run = is_checkpoint(path);
    const std::string text = is_saved_run ? to_text(standing_of(path, session.isa())) : read_json_text(path);
    reports::Source source = reports::Source::parse(path, text);
    if (!source.json["death_records"].at(0).exists() || !(arguments.has("judge") || arguments.has("game")))
        return source;
    Json result = Json::parse(text, nullptr, false);
    at_place(printable(path), [&] {
        if (!result.is_object()) throw InputError("its deaths are damaged");
        pick_death(arguments, result);
        judge_saved_deaths(arguments, result, session.isa());
    });
    return reports::Source::parse(path, to_text(result));
}

reports::Report draw(const Json& config, const Session& session) {
    reports::ReportOptions options{.focus = config["focus"], .death = config["game"]};
    if (!config["baseline"].is_null()) options.baseline = config["baseline"];
    try {
        std::vector<reports::Source> sources;
        for (const std::string path : config["files"]) sources.push_back(source_of(path, session));
        const auto has_deaths = [](const reports::Source& source) {
            return source.json["death_records"].at(0).exists();
        };
        for (const char* flag : {"judge", "game"}) {
            if (session.arguments().has(flag) && std::ranges::none_of(sources, has_deaths))
                throw InputError(flag_named(flag) + ": no file keeps a death; those of endure and survival can");
        }

        return reports::make_report(sources, options);
    } catch (const reports::UnusableFile& error) {
        throw InputError(printable(error.what()));
    }
}

void save_figures(const reports::Report& report, const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw InputError(
            fmt::format("--figures: cannot make the folder {}: {}", in_quotes(folder.string()), error.message()));
    }
    for (const reports::NamedFile& file : report.figures) write_atomically(folder / file.name, file.content);
}

Json run(Json& config, Session& session) {
    const reports::Report report = draw(config, session);
    if (!config["figures"].is_null()) save_figures(report, config["figures"].get<std::string>());
    write_atomically(config["out"], report.html);
    for (const std::string& warning : report.warnings) tell(printable(warning));
    return {{"page", config["out"]},
            {"bytes", report.html.size()},
            {"figures", report.figures.size() / 2},
            {"warnings", report.warnings}};
}

std::string text(const Json& result) {
    const Json& folder = result["config"]["figures"];
    return fmt::format("Wrote {} ({} figure{}, {} kB){}.\n", printable(result["page"].get<std::string>()),
                       with_commas(result["figures"]), result["figures"] == 1 ? "" : "s",
                       with_commas(result["bytes"].get<std::uint64_t>() / 1000),
                       folder.is_null() ? "" : ", and SVG and CSV files in " + printable(folder.get<std::string>()));
}

}  // namespace

Command command() {
    return {
        .name = "report",
        .summary = "Draw results, records, checkpoints and Google Benchmark JSON as one HTML page that opens offline.",
        .examples = {"minolab report sweep.json game.json --out report.html --figures figures/",
                     "minolab report laptop.json server.json --baseline laptop.json"},
        .is_a_page = true,
        .flags = {{"out", "FILE", "the page (default: report.html)", path_flag, "report.html"},
                  {"figures", "FOLDER", "also save each figure as SVG, and its table as CSV", path_flag},
                  {"baseline", "FILE", "the profile to compare the others with (default: the first)", path_flag},
                  {"focus", "MOVE", "open replays here; a long game keeps its terms around it", count_flag, "1"},
                  {"game", "N", "the kept death that the page shows first (default: 1)", count_flag, "1"},
                  judge_flag()},
        .operand_name = "FILE...",
        .configure = configure,
        .run = run,
        .text = text,
        .repeats = false};
}

}  // namespace minolab::commands::report
