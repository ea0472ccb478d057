#include "experiments/regret/regret.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/grid.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "search/base/error.hpp"
#include "search/exact/small_game.hpp"

namespace minolab::commands::regret {
namespace {

struct Named {
    std::string name;
    Setup setup;
};

Named named(const std::string& bot, const Setup& row, const std::string& flag) {
    Named found{bot, resolve_setup(bot, row.rules, flag)};
    found.setup.seed = row.seed;
    return found;
}

bool can_solve(const Setup& row) {
    try {
        exact::SmallGame::of(row.rules);
        return row.bot.search.scope().plies_under(row.rules) == 0;
    } catch (const InputError&) {
        return false;
    }
}

/// The solver or, failing that, the row's weights in a wide search that averages two plies past the known pieces.
Named default_judge(const Setup& row) {
    if (can_solve(row)) return named("optimal", row, "--judge");
    Setup judge = row.bot.terms.empty() ? named("dellacherie", row, "--judge").setup : row;
    if (kind_of(judge.bot).needs_net) {
        judge.bot.search.depth = kMaxDepth;
        judge.bot.search.nodes.reset();
        judge.bot.search.move_seconds.reset();
        judge.bot.search.calm_height.reset();
        return {fmt::format("{}@depth={}", judge.bot.name, kMaxDepth), judge};
    }
    SearchOptions search;
    search.depth = std::min(row.rules.preview + 3, kMaxDepth);
    search.widths = {12, 6, 4, 2, 1};
    search.samples = {kPieceCount};
    search.death = judge.bot.search.death;
    search.moves = judge.bot.search.moves;
    judge.bot.search = search;
    return {fmt::format("{}@depth={}@widths=12,6,4,2,1@samples=7", judge.bot.name, search.depth), judge};
}

/// The judge, looking no further than one preview, so that games are cheap.
Named default_player(Named judge) {
    SearchOptions& search = judge.setup.bot.search;
    if (!kind_of(judge.setup.bot).takes("depth")) return judge;
    search.depth = std::min({search.depth, judge.setup.rules.preview + 1, 2});
    search.nodes.reset();
    search.move_seconds.reset();
    return {fmt::format("{}@depth={}", judge.setup.bot.name, search.depth), judge.setup};
}

void configure(const Arguments& arguments, Json& config) {
    if (config["positions"].is_null() && config["time"].is_null()) config["positions"] = 2000;
    std::vector<Setup> seated;
    for (const Setup& row : configure_grid(arguments, config)) {
        if (std::ranges::any_of(seated,
                                [&](const Setup& one) { return one.rules == row.rules && one.seed == row.seed; }))
            continue;
        seated.push_back(row);
        const std::optional<std::string> judge_name = arguments.find("judge");
        const std::optional<std::string> player_name = arguments.find("played_by");
        const Named judge = judge_name ? named(*judge_name, row, "--judge") : default_judge(row);
        const Named player = player_name ? named(*player_name, row, "--played-by") : default_player(judge);
        const PanelPlan plan{judge.setup, player.setup, {}};
        if (seated.size() > 1 && plan.is_exact() != PanelPlan::from_config(config["panels"][0]).is_exact())
            throw InputError("only some of these games can be solved; name one --judge for all");
        config["panels"]
            .emplace_back(Json{{"judge_name", judge.name}, {"played_by_name", player.name}})
            .update(plan.to_config());
    }
}

std::string names_in(const Json& panels, const char* key) {
    std::vector<std::string> names;
    for (const Json& panel : panels) {
        if (std::ranges::count(names, panel.at(key).get<std::string>()) == 0) names.push_back(panel.at(key));
    }
    return join(names);
}

Json run(Json& config, Session& session) {
    const std::vector<Setup> rows = read_grid(config);
    std::vector<PanelPlan> plans;
    for (const Json& panel : config.at("panels")) {
        PanelPlan& plan = plans.emplace_back(PanelPlan::from_config(panel));
        plan.rows.clear();
        refuse_endless_search(plan.played_by);
    }
    const Json positions = config.at("positions");
    if (positions.is_null() && config.at("time").is_null()) throw InputError("it needs --positions or --time");
    Regret regret(plans, rows, session.isa(), positions.is_null() ? UINT64_MAX : positions.get<std::uint64_t>());
    session.run_long(regret, config);

    const Json found = regret.result();
    const bool is_exact = plans.front().is_exact();
    Json result = {
        {"judge", names_in(config["panels"], "judge_name")},
        {"unit", unit_of_judge(plans.front().judge)},
        {"caveat", is_exact ? Json() : Json("This judge is not optimal, and favours bots that are like itself.")},
        {"played_by", names_in(config["panels"], "played_by_name")}};
    result.update(labelled_rows(rows, found["rows"]));
    result["mistakes"] = found["mistakes"];
    return result;
}

std::string gap_text(const Json& gap) {
    if (gap["value"].is_null()) return "";
    const Json& interval = gap["interval"];
    const bool is_clear = !interval[0].is_null() && (interval[0] > 0 || interval[1] < 0);
    return fmt::format("{:+.3g} ({}){}", gap["value"].get<double>(), interval_text(interval), is_clear ? " *" : "  ");
}

TextRow regret_cells(const Json& row) {
    const Json& agreement = row["agreement"];
    return {brief_or_dash(row["regret"]),
            interval_text(row["interval"]),
            gap_text(row["over_previous"]),
            agreement.is_null() ? "-" : fmt::format("{:.1f}%", 100 * agreement.get<double>()),
            brief_or_dash(row["ms_per_move"]),
            brief_or_dash(row["evaluations_per_move"])};
}

std::string text(const Json& result) {
    const Json& first = result["rows"][0];
    const auto word = [&](const char* key) { return printable(result[key].get<std::string>()); };
    return fmt::format(
        "First row: {}\nPlayed by {} (games: {}), and judged by {} (positions: {}), in {} ({})\n\n{}\n"
        "regret: what a move loses, in {}, as a mean over all the moves of those games.\n"
        "gap: to the row above, on the same positions; * if it is beyond the noise. Times are on one thread.\n{}",
        setup_text(result["config"]["rows"][0]), word("played_by"), with_commas(first["games"]), word("judge"),
        with_commas(first["positions"]), brief_time(result["seconds"]), machine_text(result["machine"]),
        rows_table(result, {"regret", "95% interval", "gap (95% interval)", "agreement", "ms/move", "evaluations/move"},
                   regret_cells),
        word("unit"), result["caveat"].is_null() ? "" : word("caveat") + "\n");
}

Json csv_rows(const Json& result) { return result["rows"]; }

}  // namespace

Command command() {
    return {.name = "regret",
            .summary = "Show each depth, and any other repeated options, the same positions, and price their mistakes.",
            .examples = {"minolab regret --size 4x6 --preview 0 --depths 1..8",
                         "minolab regret --size 10x5 --depths 1..4 --judge mino-deep@depth=4@exact --positions 500",
                         "minolab regret --size 5x4 --preview 0 --depth 4 --samples 7,3 --samples 7 --time 5s"},
            .setups = Setups::Grid,
            .may_change = {"positions", "time"},
            .flags = {depths_flag(),
                      {"judge", "BOT",
                       "values the moves (default: optimal if the game can be solved, else a wide, deep search\nwith "
                       "the first row's weights)"},
                      {"played_by", "BOT",
                       "plays the games that positions come from (default: the judge, at up to two plies)"},
                      {"positions", "N", "for each row (default: 2000, without --time)", count_flag},
                      {"time", "T", "for all rows together", time_flag}},
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::regret
