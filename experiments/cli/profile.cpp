#include "experiments/speed/profile.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/speed/bot_profile.hpp"
#include "experiments/system/cores.hpp"
#include "experiments/system/machine.hpp"
#include "experiments/system/signals.hpp"
#include "reports/sections/timings.hpp"
#include "search/moves/drop_ranker.hpp"

namespace minolab::commands::profile {
namespace {

reports::Profile profile_in(const Json& result) {
    return reports::Profile(reports::Source::parse("this profile", to_text(result)));
}

std::vector<Flag> bot_profile_flags() {
    std::vector<Flag> flags = {
        {"bot", "NAME|FILE", "profile this bot's own games instead; options can be attached, as in dt20@depth=3"},
        {"streams", "K", "with --bot: the games that it plays together (default: 1)",
         [](std::string_view text) { return Json(parse_int(text, 1, 100'000)); }, "1"}};
    std::ranges::copy(game_flags(), std::back_inserter(flags));
    std::ranges::copy_if(bot_flags(), std::back_inserter(flags), [](const Flag& flag) { return flag.name != "bot"; });
    return flags;
}

void configure_bot(const Arguments& arguments, Json& config) {
    if (arguments.has("filter")) throw InputError("--filter picks benchmarks, and --bot runs none; give one of them");
    const Setup setup = resolve_setups(arguments).front();
    refuse_endless_search(setup);
    config.update(setup.to_config());
    config.erase("filter");
    if (!arguments.has("time")) config["time"] = 8.0;
}

void configure(const Arguments& arguments, Json& config) {
    if (config["cores"].is_null()) config["cores"] = allowed_cores();
    if (arguments.has("bot")) return configure_bot(arguments, config);
    for (const Flag& flag : bot_profile_flags()) {
        if (arguments.has(flag.name))
            throw InputError(fmt::format("{} is for the profile of one bot; add --bot NAME", flag_named(flag.name)));
    }
    config.erase("streams");
    if (!arguments.has("out") && !arguments.has("json") && !arguments.has("csv") && !arguments.has("report")) {
        throw InputError("profile needs a file to save to, as in `minolab profile --out cpu.json`");
    }
}

Json run(Json& config, Session& session) {
    if (config.contains("bot")) {
        const CorePin pin({config["cores"][0].get<int>()});
        Json result =
            profile_bot(Setup::from_config(config), session.isa(), config["streams"], config["rounds"], config["time"]);
        result["context"] = {{"cpu", cpu_name()}, {"build_type", MINOLAB_BUILD_TYPE}, {"compiler", MINOLAB_COMPILER}};
        return result;
    }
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

std::string costs_text(const std::string& title, const Json& costs) {
    std::vector<TextRow> rows = {{title, "ns an evaluation", "share", "95% interval"}};
    const auto percent = [](const Json& share) {
        return share.is_null() ? "-" : fmt::format("{:.1f}%", 100 * share.get<double>());
    };
    for (const Json& cost : costs) {
        const Json& interval = cost["share_interval"];
        rows.push_back({cost["name"], fmt::format("{:.3f}", cost["ns_per_evaluation"].get<double>()),
                        percent(cost["share"]), percent(interval[0]) + " to " + percent(interval[1])});
    }
    return costs.empty() ? "" : text_table(rows, 1) + "\n";
}

std::string bot_text(const Json& result) {
    if (result["rounds"] == 0) return "No round finished.\n";
    return fmt::format(
        "{}\n{}; {} rounds\n\n{}{}{} ns an evaluation (95% interval: {}), over all {} that were counted; {} were "
        "really done.\n"
        "`search` is the time outside the kernels. A feature costs what its terms add to the kernels' time, so "
        "work\nthat features share counts for none of them.\n",
        setup_text(result["config"]), machine_text(result["machine"]), with_commas(result["rounds"]),
        costs_text("kernel", result["kernels"]), costs_text("feature", result["features"]),
        brief(result["ns_per_evaluation"]), interval_text(result["interval"]), with_commas(result["evaluations"]),
        with_commas(result["machine"]["evaluations_done"]));
}

std::string text(const Json& result) {
    if (result.contains("kernels")) return bot_text(result);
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
    if (result.contains("kernels")) {
        for (const std::string kind : {"kernel", "feature"}) {
            for (const Json& cost : result[kind + "s"]) rows.emplace_back(Json{{"kind", kind}}).update(cost);
        }
        return rows;
    }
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
    Command command = {
        .name = "profile",
        .summary = "Time every kernel on every ISA, and whole searches; or show where one bot's time goes.",
        .examples = {"minolab profile --out cpu.json",
                     "minolab profile --cores 2-3 --filter last_ply --report cpu.html",
                     "minolab profile --bot mino --streams 1024"},
        .tries_every_machine = true,
        .flags = {{"cores", "LIST", "such as 0-3,8; kernels run on the first (default: all)",
                   [](std::string_view text) { return Json(parse_cores(text)); }},
                  {"rounds", "N", "how often to time each benchmark (default: 7)",
                   [](std::string_view text) { return Json(parse_int(text, 1, 1000)); }, "7"},
                  {"time", "T", "stop after this long at the latest (default: 170s; with --bot, 8s)", time_flag,
                   "170s"},
                  {"filter", "REGEX", "only the benchmarks whose names match (default: all but the short list rates/)",
                   [](std::string_view text) { return Json(text); }, "-^rates/"}},
        .configure = configure,
        .run = run,
        .text = text,
        .csv_rows = csv_rows,
        .repeats = false};
    std::ranges::copy(bot_profile_flags(), std::back_inserter(command.flags));
    return command;
}

}  // namespace minolab::commands::profile
