#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/deaths.hpp"
#include "experiments/cli/goals.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/survival/sweep.hpp"

namespace minolab::commands::survival {
namespace {

void configure(const Arguments& arguments, Json& config) {
    configure_guidance(arguments, Setup::from_config(config).rules, config);
    configure_judge(arguments, config);
    if (has_budget(config)) return;
    config["precision"] = 0.1;
    config["time"] = 60.0;
}

Json run(Json& config, Session& session) {
    const auto player = std::make_shared<const Player>(Setup::from_config(config), session.isa());
    refuse_endless_search(player->setup());
    const auto survival =
        make_survival(read_method(config), player, read_goal(config), config.at("keep_deaths"), read_guidance(config));
    Json result = {{"method", config["method"]}};
    result.update(run_and_judge(*survival, config, session));
    return result;
}

std::string for_want_of_time(const Json& result, std::string_view lack) {
    return fmt::format("{}{}\n", lack, advice_for(result, " Give more --time."));
}

std::string direct_text(const Json& result) {
    const bool is_rare =
        result["deaths"] < kFewestDeathsToRank && result["config"]["deaths"].is_null() && !has_work_left(result);
    return fmt::format(
        "{}\n{}{}{}", counts_text(result), lifetime_text(result), deaths_text(result),
        is_rare ? "Deaths are too rare to count here. Try --method guided, or a lower board such as --size 10x8.\n"
                : "");
}

std::string splitting_text(const Json& result) {
    const std::uint64_t replications = result["replications"];
    if (replications == 0) return for_want_of_time(result, "No replication has finished, so there is no estimate yet.");
    std::vector<TextRow> rows = {{"stack height", "chance from the level before", "reached once in (lines)"}};
    for (const Json& rung : result["ladder"]) {
        const Json& level = rung["level"];
        rows.push_back({level.is_string() ? level.get<std::string>() : level.dump(), brief_or_dash(rung["chance"]),
                        brief_or_dash(1 / rung["per_line"].get<double>())});
    }
    return fmt::format(
        "{}\n{} replications of {} trials a level; a trial ends at height {} or less. {} pieces in {}.\n{}{}",
        text_table(rows, 0), replications, with_commas(result["plan"]["trials"]), result["plan"]["calm"].dump(),
        with_commas(result["pieces"]), brief_time(result["seconds"]), lifetime_text(result),
        replications < 10 ? for_want_of_time(result, "With under 10 replications the interval is not to be trusted.")
                          : "");
}

std::string guided_text(const Json& result) {
    if (result["steps"] == 0)
        return for_want_of_time(result, "The ensembles are still warming up, so there is no estimate yet.");
    std::vector<TextRow> rows = {{"stack height", "once in (moves)"}};
    for (int height = 0; const Json& share : result["height_shares"]) {
        if (share > 0) rows.push_back({std::to_string(height), brief(1 / share.get<double>())});
        ++height;
    }
    const bool is_by_room = result["guide"] == "room";
    return fmt::format(
        "{}\nGuided by {}. {} pieces in {}, of which {} were counted as deaths.\n{}{}", text_table(rows, 0),
        is_by_room ? "room alone; a --guide from `minolab train` would be faster" : result["guide"].get<std::string>(),
        with_commas(result["pieces"]), brief_time(result["seconds"]), with_commas(result["fatal_pieces"]),
        lifetime_text(result),
        result["settled"] ? "" : for_want_of_time(result, "After so short a run the interval is not to be trusted."));
}

std::string text(const Json& result) {
    const std::string method = result["method"];
    return fmt::format("{}\nmethod {}; {}\n\n{}", setup_text(result["config"]), method, machine_text(result["machine"]),
                       method == "direct"   ? direct_text(result)
                       : method == "guided" ? guided_text(result)
                                            : splitting_text(result));
}

}  // namespace

Command command() {
    std::vector<Flag> flags = method_flags();
    flags.insert(flags.end(), {{"deaths", "N", "finish this many games (direct only)", count_flag},
                               precision_flag("stop at this relative half-width (default: 0.1, within a minute)"),
                               {"time", "T", "such as 30s, 5m or 8h; unfinished games count", time_flag},
                               keep_deaths_flag(),
                               judge_flag()});
    return {.name = "survival",
            .summary = "Estimate the mean lines a death, with a 95% interval.",
            .examples = {"minolab survival --size 10x8 --deaths 4000",
                         "minolab survival --bot dt20 --method guided --precision 0.1",
                         "minolab survival --depth 2 --method splitting --time 1h --checkpoint deep.ckpt"},
            .setups = Setups::One,
            .may_change = {"deaths", "precision", "time", "judge"},
            .flags = with_outside_flags(flags),
            .configure = configure,
            .run = run,
            .text = text};
}

}  // namespace minolab::commands::survival
