#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "reports/sections/timings.hpp"

namespace minolab::commands::compare {
namespace {

void configure(const Arguments& arguments, Json& config) {
    const std::vector<std::string>& files = arguments.all("operands");
    if (files.size() != 2)
        throw InputError("compare takes two profiles, the baseline first; `minolab report` draws more");
    config["baseline"] = files[0];
    config["file"] = files[1];
}

reports::Profile read_profile(const std::string& path) {
    try {
        reports::Profile profile(reports::Source::parse(path, read_json_text(path)));
        if (profile.timings().empty())
            profile.source().refuse("it holds no finished benchmark; save one with `minolab profile --out`");
        for (const std::string& warning : profile.warnings()) tell(printable(warning));
        return profile;
    } catch (const reports::UnusableFile& error) {
        throw InputError(printable(error.what()));
    }
}

Json run(Json& config, Session& /*session*/) {
    const reports::Profile baseline = read_profile(config["baseline"]);
    const reports::Profile profile = read_profile(config["file"]);
    Json rows = Json::array();
    for (const reports::Difference& one : differences_of(baseline, profile)) {
        rows.push_back({{"name", one.after->name},
                        {"baseline_ns", one.before->nanoseconds().number()},
                        {"ns", one.after->nanoseconds().number()},
                        {"ratio", one.ratio.number()},
                        {"interval", {one.ratio.low, one.ratio.high}},
                        {"verdict", one.verdict()}});
    }
    return {{"summary", summary_of(baseline, profile)}, {"rows", rows}};
}

std::string text(const Json& result) {
    constexpr std::size_t kMostWithinNoise = 10;
    std::vector<TextRow> rows = {{"benchmark", "verdict", "baseline, ns", "ns", "times as long", "95% interval"}};
    std::size_t within_noise = 0;
    for (const Json& row : result["rows"]) {
        if (row["verdict"] == "within the noise" && ++within_noise > kMostWithinNoise) continue;
        rows.push_back({printable(row["name"].get<std::string>()), row["verdict"], brief(row["baseline_ns"]),
                        brief(row["ns"]), brief(row["ratio"]),
                        row["verdict"] == "no repetitions" ? "-" : interval_text(row["interval"])});
    }
    std::string text;
    for (const std::string sentence : result["summary"]) text += printable(sentence) + "\n";
    if (rows.size() > 1) text += "\n" + text_table(rows, 2);
    if (within_noise > kMostWithinNoise)
        text += fmt::format("{} more are within the noise; --csv lists them.\n", within_noise - kMostWithinNoise);
    return text;
}

}  // namespace

Command command() {
    return {.name = "compare",
            .summary = "Set two profiles side by side, with the differences beyond the noise first.",
            .examples = {"minolab compare before.json after.json"},
            .tries_every_machine = true,
            .operand_name = "FILE...",
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = [](const Json& result) { return result["rows"]; },
            .repeats = false};
}

}  // namespace minolab::commands::compare
