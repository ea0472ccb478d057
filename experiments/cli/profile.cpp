#include "experiments/speed/profile.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/cores.hpp"
#include "experiments/system/signals.hpp"
#include "reports/sections/timings.hpp"
#include "search/moves/drop_ranker.hpp"

namespace minolab::commands::profile {
namespace {

reports::Profile profile_in(const Json& result) {
    return reports::Profile(reports::Source::parse("this profile", to_text(result)));
}

void configure(const Arguments& arguments, Json& config) {
    if (!arguments.has("out") && !arguments.has("json") && !arguments.has("csv") && !arguments.has("report")) {
        throw InputError("profile needs a file to save to, as in `minolab profile --out cpu.json`");
    }
    if (config["cores"].is_null()) config["cores"] = allowed_cores();
}

Json run(Json& config, Session& /*session*/) {
    Json result = take_profile({config["cores"], config["filter"], config["rounds"], config["time"]});
    if (result["benchmarks"].empty() && !was_interrupted()) throw InputError("no benchmark finished; raise --time");
    if (result["rounds"] < 2 && config["rounds"] >= 2 && !was_interrupted()) {
        tell("the time was too short for two rounds, which intervals need; raise --time or narrow --filter");
    }
    for (const std::string& warning : profile_in(result).warnings()) tell(printable(warning));
    return result;
}

/// Such as "412 ±3%" or, where that would hide how lopsided the interval is, "412 ×/÷2.1".
std::string time_text(const reports::Timing& timing) {
    const reports::Estimate time = timing.nanoseconds();
    const double factor = time.high / time.number();
    if (std::isnan(factor)) return brief(time.number());
    return brief(time.number()) +
           (factor < 1.3 ? fmt::format(" ±{:.0f}%", 100 * (factor - 1)) : fmt::format(" ×/÷{:.1f}", factor));
}

std::string text(const Json& result) {
    const reports::Profile profile = profile_in(result);
    std::vector<TextRow> kernels = {{"ns a board"}};
    std::vector<TextRow> searches = {{"search", "threads", "ns an evaluation"}};
    for (const reports::Timing& timing : profile.timings()) {
        if (timing.threads > 0) searches.push_back({timing.kernel, std::to_string(timing.threads), time_text(timing)});
        if (timing.lanes != 16 || timing.batch != kBatchBoards) continue;
        if (kernels.back()[0] != timing.kernel) kernels.push_back({timing.kernel});
        if (std::ranges::count(kernels[0], timing.isa) == 0) kernels[0].push_back(timing.isa);
        kernels.back().resize(kernels[0].size());
        kernels.back()[std::ranges::find(kernels[0], timing.isa) - kernels[0].begin()] = time_text(timing);
    }
    const auto table = [](const std::vector<TextRow>& rows) {
        return rows.size() > 1 ? text_table(rows, 1) + "\n" : "";
    };
    return fmt::format("{}{}{} benchmarks, {} whole rounds in {} on {}; intervals are 95%.\nCounters: {}.\n",
                       table(kernels), table(searches), with_commas(profile.timings().size()),
                       with_commas(result["rounds"]), brief_time(result["seconds"]),
                       printable(result["machine"]["cpu"].get<std::string>()), profile.context()["counters"].text());
}

Json csv_rows(const Json& result) {
    const reports::Profile profile = profile_in(result);
    Json rows = Json::array();
    for (const reports::Timing& timing : profile.timings()) {
        const reports::Estimate time = timing.nanoseconds();
        rows.push_back({{"name", timing.name},
                        {"ns_per_item", time.number()},
                        {"interval", {time.low, time.high}},
                        {"cycles", timing.cycles},
                        {"instructions", timing.instructions}});
    }
    return rows;
}

}  // namespace

Command command() {
    return {
        .name = "profile",
        .summary = "Time every kernel on every ISA, and whole searches, for comparing CPUs or commits.",
        .examples = {"minolab profile --out cpu.json",
                     "minolab profile --cores 2-3 --filter last_ply --report cpu.html"},
        .tries_every_machine = true,
        .flags = {{"cores", "LIST", "such as 0-3,8; kernels run on the first (default: all)",
                   [](std::string_view text) { return Json(parse_cores(text)); }},
                  {"rounds", "N", "how often to time each benchmark (default: 7)",
                   [](std::string_view text) { return Json(parse_int(text, 1, 1000)); }, "7"},
                  {"time", "T", "stop after this long at the latest (default: 170s)", time_flag, "170s"},
                  {"filter", "REGEX", "only the benchmarks whose names match (default: all but the short list rates/)",
                   [](std::string_view text) { return Json(text); }, "-^rates/"}},
        .configure = configure,
        .run = run,
        .text = text,
        .csv_rows = csv_rows,
        .repeats = false};
}

}  // namespace minolab::commands::profile
