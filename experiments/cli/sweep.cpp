#include "experiments/survival/sweep.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/goals.hpp"
#include "experiments/cli/grid.hpp"
#include "experiments/cli/measures.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "reports/report.hpp"

namespace minolab::commands::sweep {
namespace {

/// In the order of Aim.
std::vector<std::string> aim_names() { return {"lines", "attack", "cheese"}; }

Aim read_aim(const Json& config) {
    if (config.at("objective").is_null()) return Aim::Lines;
    const auto aim = static_cast<Aim>(find_name(config["objective"].get<std::string>(), aim_names(), "objective"));
    if (aim != Aim::Lines &&
        (config.at("method") != "direct" || !config.at("deaths").is_null() || !config.at("precision").is_null())) {
        throw InputError("--method, --deaths and --precision are for --objective lines; give --time or --pieces");
    }
    return aim;
}

void configure(const Arguments& arguments, Json& config) {
    if (!has_budget(config)) config["time"] = 30.0;
    Arguments grid = arguments;
    if (read_aim(config) == Aim::Cheese && !grid.has("cheese")) grid["cheese"] = {std::to_string(kEndlessCheese)};
    const std::vector<Setup> setups = configure_grid(grid, config);
    configure_guidance(arguments, setups.front().rules, config);
}

Json run(Json& config, Session& session) {
    const std::vector<Setup> setups = read_grid(config);
    const Goal goal = read_goal(config);
    const Aim aim = read_aim(config);
    for (const Setup& setup : setups) {
        if (aim == Aim::Attack && setup.rules.attack == Award{} && setup.rules.points_per_attack == 0)
            throw InputError("--objective attack: nothing is sent under these rules; try --rules guideline");
        if (aim == Aim::Cheese && setup.rules.cheese == 0)
            throw InputError("--objective cheese: there is nothing to dig; leave out --cheese 0");
    }
    Sweep sweep(setups, session.isa(), read_method(config), goal,
                goal.is_timed ? std::optional(config["time"].get<double>()) : std::nullopt, read_guidance(config), aim);
    session.run_long(sweep, config);

    Json result = {{"method", config["method"]}, {"statistics", kStatisticsRevision}};
    result.update(labelled_rows(setups, sweep.result()));
    result["objective"] = aim_names()[static_cast<int>(aim)];
    return result;
}

TextRow cost_cells(const Json& row) {
    const auto known = std::ranges::count(row["plies"], Json("known"));
    const auto chance = std::ssize(row["plies"]) - known;
    return {fmt::format("{} known{}", known, chance == 0 ? "" : fmt::format(" + {} chance", chance)),
            brief_or_dash(row["evaluations_per_move"]), brief_or_dash(row["ns_per_evaluation"]),
            brief_or_dash(row["ms_per_move"]), brief_or_dash(row["ms_per_move_p99"])};
}

std::string rank_text(const Json& row) {
    std::string rank = !row["ranked"] ? "unranked" : row["pareto"] ? "front" : "";
    if (const Json& needed = row["seconds_needed"]; !needed.is_null()) {
        rank += fmt::format(", needs {}{}", row["deaths"] == 0 ? "over " : "", brief_time(needed));
    }
    if (row["ranked"] && !row["settled"]) rank += rank.empty() ? "rough" : ", rough";
    return rank;
}

/// Lines a death, their interval and their ratio.
TextRow life_cells(const Json& row) {
    const Json& ratio = row["ratio"];
    return {
        row["ranked"] ? brief_or_dash(row["lines_per_death"]) : "> " + brief_or_dash(row["interval"][0]),
        interval_text(row["interval"]),
        ratio.is_null() ? "" : fmt::format("{} ({})", brief_or_dash(ratio["value"]), interval_text(ratio["interval"]))};
}

TextRow strength_cells(const Json& row) {
    const TextRow life = life_cells(row);
    return {rank_text(row), with_commas(row["lines"]),         with_commas(row["deaths"]),      life[0], life[1],
            life[2],        brief_or_dash(row["mean_height"]), brief_or_dash(row["mean_holes"])};
}

TextRow guided_cells(const Json& row) {
    const TextRow life = life_cells(row);
    return {
        rank_text(row), brief_or_dash(row["evaluations_per_move"]), brief_or_dash(row["ms_per_move"]), life[0], life[1],
        life[2]};
}

/// The strength table of a sweep that aims at something else than lines.
std::string aim_table(const Json& result) {
    const bool is_attack = result["objective"] == "attack";
    return rows_table(
        result, {"rank", is_attack ? "attack/piece" : "pieces/garbage row", "ratio", "pieces", "deaths", "height"},
        [&](const Json& row) {
            return TextRow{rank_text(row),
                           is_attack ? rate_text(row["attack_per_piece"], row["attack_interval"])
                                     : rate_text(row["pieces_per_garbage_row"], row["garbage_interval"]),
                           life_cells(row)[2],
                           with_commas(row["pieces"]),
                           with_commas(row["deaths"]),
                           brief_or_dash(row["mean_height"])};
        });
}

std::string measures_table(const Json& result) {
    if (result["method"] != "direct" || !has_feats(result["config"]["rows"][0]["rules"])) return "";
    TextRow titles = measure_titles();
    titles.insert(titles.begin(), {"", "attack"});
    return "\nIn 1,000 pieces\n" + rows_table(result, titles, [](const Json& row) {
               TextRow cells = measure_cells(row);
               cells.insert(cells.begin(),
                            {"", row["attack_per_piece"].is_null()
                                     ? "-"
                                     : fmt::format("{:.0f}", 1000 * row["attack_per_piece"].get<double>())});
               return cells;
           });
}

/// The guided method plays no ordinary games whose counts would need a table of their own.
std::string tables_text(const Json& result) {
    const std::string machine = machine_text(result["machine"]);
    const std::string method =
        fmt::format("{} method, {} in all", result["method"].get<std::string>(), brief_time(result["seconds"]));
    if (result["method"] == "guided") {
        return fmt::format(
            "Cost of a move in one game ({}), and strength ({})\n{}", machine, method,
            rows_table(result, {"rank", "evaluations/move", "ms/move", "lines/death", "95% interval", "ratio"},
                       guided_cells));
    }
    return fmt::format(
        "Cost of a move in one game ({})\n{}\nStrength ({})\n{}", machine,
        rows_table(result, {"plies", "evaluations/move", "ns/evaluation", "ms/move", "p99 ms"}, cost_cells), method,
        result["objective"] != "lines"
            ? aim_table(result)
            : rows_table(result, {"rank", "lines", "deaths", "lines/death", "95% interval", "ratio", "height", "holes"},
                         strength_cells));
}

std::string text(const Json& result) {
    const Json& rows = result["rows"];
    const auto ranked = std::ranges::count_if(rows, [](const Json& row) { return row["ranked"].get<bool>(); });
    std::string notes;
    if (ranked > 0) notes += "front: no other row is both faster and stronger. ratio: to the first ranked row.\n";
    if (std::ranges::any_of(rows, [](const Json& row) { return row["ranked"] && !row["settled"]; }))
        notes += "rough: it ran so briefly that its interval may be too narrow.\n";
    if (ranked < std::ssize(rows) && result["objective"] != "lines") {
        notes += fmt::format("unranked: too few pieces for an interval.{}\n",
                             advice_for(result, " Give more --time or --pieces."));
    } else if (ranked < std::ssize(rows) && has_work_left(result)) {
        notes += fmt::format("unranked: under {} deaths so far, so only a bound.\n", kFewestDeathsToRank);
    } else if (ranked < std::ssize(rows)) {
        notes += fmt::format(
            "unranked: under {} deaths, so only a bound. For deaths, give more --time, a low board such as\n"
            "--size 10x5, --garbage-every 10 or --piece-odds T=0.3,S=2,Z=2{}.\n",
            kFewestDeathsToRank, result["method"] == "direct" ? "; or use --method guided" : "");
    }
    const reports::Source source = reports::Source::parse("this sweep", to_text(result));
    for (const std::string& sentence : reports::sweep_answer(source.json)) notes += "\n" + sentence + "\n";
    return fmt::format("First row: {}\n\n{}\n{}", setup_text(result["config"]["rows"][0]),
                       tables_text(result) + measures_table(result), notes);
}

Json csv_rows(const Json& result) { return result["rows"]; }

}  // namespace

Command command() {
    std::vector<Flag> flags = {
        depths_flag(),
        {"time", "T", "for all rows together (default: 30s, without another budget)", time_flag},
        {"pieces", "N", "for each row", count_flag},
        {"deaths", "N", "games to finish for each row (direct only)", count_flag},
        precision_flag("the relative half-width for each row"),
        {"objective", "lines|attack|cheese",
         "rank by lines a death (default), attack a piece, or the fewest pieces a garbage row",
         [](std::string_view text) { return Json(aim_names()[find_name(text, aim_names(), "objective")]); }}};
    std::ranges::copy(method_flags(), std::back_inserter(flags));
    return {.name = "sweep",
            .summary = "Measure cost and strength for each depth, and for any other options that are repeated.",
            .examples =
                {"minolab sweep --depths 1..8 --pieces 100",
                 "minolab sweep --size 10x5 --depths 1..4 --bot dellacherie --bot dt10 --deaths 200",
                 "minolab sweep --size 10x4 --depth 6 --blend 0.3 --blend 1 --sampling path --sampling ply --time 1m",
                 "minolab sweep --bot mino-net --preview 0 --depths 1..8 --method guided --time 10m",
                 "minolab sweep --bot mino-modern --depths 2,4,6,9 --objective attack"},
            .setups = Setups::Grid,
            .may_change = {"pieces", "deaths", "precision", "time"},
            .flags = with_outside_flags(flags),
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::sweep
