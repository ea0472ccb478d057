#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/exact/solving.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab::commands::solve {
namespace {

/// The bot's name, what was attached to it, and the options in which it differs from the others of its --bot.
std::string name_among(const std::vector<Setup>& setups, const Setup& setup, const std::string& given) {
    std::string name = setup.bot.name + given.substr(bot_source_in(given).size());
    const Json options = settings_json(setup.bot.search);
    for (const auto& option : options.items()) {
        const auto differs = [&](const Setup& other) {
            return settings_json(other.bot.search)[option.key()] != option.value();
        };
        if (std::ranges::any_of(setups, differs))
            name += fmt::format("@{}={}", option.key(), Node::from_json(option.value(), "").as_option_text());
    }
    return name;
}

void configure(const Arguments& arguments, Json& config) {
    Arguments grid = arguments;
    if (const auto depths = arguments.find("depths")) add_depths(*depths, grid);
    const std::vector<Setup> all = resolve_setups(grid);
    if (std::ranges::count(all, all.front().rules, &Setup::rules) != std::ssize(all))
        throw InputError("solve takes one game; give each of its options once");
    config["rules"] = rules_json(all.front().rules);

    Json& bots = config["bots"] = Json::array();
    if (std::ranges::none_of(bot_flags(), [&](const Flag& flag) { return grid.has(flag.name); })) return;
    if (!grid.has("bot")) grid["bot"] = {all.front().bot.name};
    for (const std::string& given : std::exchange(grid["bot"], {})) {
        grid["bot"] = {given};
        const std::vector<Setup> setups = resolve_setups(grid);
        for (const Setup& setup : setups)
            bots.push_back({{"name", name_among(setups, setup, given)}, {"bot", bot_json(setup.bot)}});
    }
}

Json run(Json& config, Session& session) {
    std::vector<NamedSpec> bots;
    for (const Json& row : config.at("bots"))
        bots.push_back({row.at("name"), read_bot(Node::from_json(row.at("bot"), "config.bots.bot"))});
    for (NamedSpec& named : bots) fit_options_to_searcher(named.bot);
    Solving solving(read_rules(Node::from_json(config.at("rules"), "config.rules")), std::move(bots), session.isa());
    session.run_long(solving, config);
    return solving.result();
}

/// To seven digits, of which the error may leave fewer true.
std::string lines_text(const Json& life) {
    if (life["status"] == "endless") return "endless";
    if (life["lines"].is_number()) return fmt::format("{:.7g}", life["lines"].get<double>());
    return life["sweeps"] == 0 ? "-" : "over " + brief(life["interval"][0]);
}

TextRow life_row(const std::string& name, const Json& life, const Json& share, const Json& states) {
    return {name,
            lines_text(life),
            life["error"].is_number() ? fmt::format("{:.1e}", life["error"].get<double>()) : "-",
            share.is_number() ? fmt::format("{:.2f}%", 100 * share.get<double>()) : "-",
            states.is_number() ? with_commas(states) : "-",
            with_commas(life["sweeps"])};
}

const char* unfinished_note(const Json& result) {
    if (!has_work_left(result)) return "It stopped before the end. The bounds so far hold; give more --time.\n";
    return result["boards"].is_number() ? "It has not reached the end yet. The bounds so far hold.\n"
                                        : "The sweeps begin once every board that play can reach has been found.\n";
}

std::string text(const Json& result) {
    const Json& rules = result["config"]["rules"];
    std::vector<TextRow> rows = {
        {"player", "mean lines", "error at most", "share", "states", "sweeps"},
        life_row("the optimum", result, result["lines"] > 0 ? Json(1) : Json(), result["boards"])};
    for (const Json& bot : result["bots"]) rows.push_back(life_row(bot["name"], bot, bot["share"], bot["states"]));

    std::string notes;
    const auto note = [&](const char* status, const char* line) {
        const auto has_it = [&](const Json& life) { return life["status"] == status; };
        if (has_it(result) || std::ranges::any_of(result["bots"], has_it)) notes += line;
    };
    note("endless", "endless: some games never end, whatever pieces come, so the mean is infinite.\n");
    note("stalled", "Games are so long that more sweeps did not narrow the bounds, which still hold.\n");
    note("unfinished", unfinished_note(result));
    return fmt::format("{}\n\n{}\nFrom the empty board, in {} ({}).\n{}",
                       printable(fmt::format("{} {}, preview {}{}{}", rules["name"].get<std::string>(),
                                             rules["size"].get<std::string>(), rules["preview"].dump(),
                                             rules["hold"] == true ? ", hold" : "",
                                             rules["randomiser"] == "weighted" ? ", weighted odds" : "")),
                       text_table(rows, 1), brief_time(result["seconds"]), machine_text(result["machine"]), notes);
}

Json csv_rows(const Json& result) {
    const auto row = [](const Json& name, const Json& life, const Json& share, const Json& states) {
        return Json{{"name", name},     {"lines", life["lines"]},   {"error", life["error"]},  {"share", share},
                    {"states", states}, {"status", life["status"]}, {"sweeps", life["sweeps"]}};
    };
    Json rows = Json::array({row("optimum", result, result["lines"] > 0 ? Json(1) : Json(), result["boards"])});
    for (const Json& bot : result["bots"]) rows.push_back(row(bot["name"], bot, bot["share"], bot["states"]));
    return rows;
}

}  // namespace

Command command() {
    return {.name = "solve",
            .summary = "Find the optimal mean lines on a small board, and each bot's exact share of it.",
            .examples = {"minolab solve --size 5x5 --preview 0",
                         "minolab solve --size 4x6 --preview 0 --bot dellacherie --bot dt10 --depths 1..3 --exact",
                         "minolab solve --size 4x8 --preview 0 --checkpoint 4x8.ckpt"},
            .setups = Setups::Grid,
            .may_change = {"time"},
            .flags = {{"depths", "LIST", "value each bot at these depths, such as 1..4 or 1,2,4"},
                      {"time", "T", "stop after this long, with the bounds so far", time_flag}},
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::solve
