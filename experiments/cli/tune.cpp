#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/cli/tuned_file.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"
#include "experiments/tuning/tuning.hpp"

namespace minolab::commands::tune {
namespace {

constexpr std::uint64_t kDefaultGenerations = 30;
/// Their scores are all in memory, and in the checkpoint.
constexpr std::uint64_t kMostGamesAGeneration = 4'000'000;

std::vector<std::string> method_names() { return {"cross-entropy", "genetic", "swarm"}; }
std::vector<std::string> noise_names() { return {"constant", "falling", "none"}; }

template <std::vector<std::string> (*Names)()>
Json one_of(std::string_view text) {
    return Names()[find_name(text, Names(), "name")];
}

template <class Enum>
Enum read_choice(const Json& name, const std::vector<std::string>& names) {
    return static_cast<Enum>(find_name(name.get<std::string>(), names, "name"));
}

void configure(const Arguments& arguments, Json& config) {
    Setup setup = Setup::from_config(config);
    if (setup.bot.code) throw InputError("--bot: it scores or moves by code of its own, which tune cannot change");
    const std::string method = config["method"];
    if (config["objective"].is_null()) {
        const bool is_versus = arguments.has("opponent") || (method == "genetic" && setup.rules.name == "blockbattle");
        config["objective"] = is_versus ? "wins" : setup.rules.cheese > 0 ? "cheese" : "lines";
    }
    const std::string objective = config["objective"];
    if (arguments.has("opponent") && objective != "wins") throw InputError("--opponent is for --objective wins");
    if (objective == "wins" && !arguments.has("rules") && setup.rules.name == "classic") {
        setup = resolve_each_setup(arguments, "blockbattle").front();  // as in the arena
        config.update(setup.to_config());
    }
    if (objective == "cheese" && setup.rules.cheese == 0) {
        setup.rules.cheese = kEndlessCheese;
        config.update(setup.to_config());
    }
    if (arguments.has("noise") && method != "cross-entropy") throw InputError("--noise is for --method cross-entropy");
    if (objective == "attack" && setup.rules.attack == Award{} && setup.rules.points_per_attack == 0) {
        throw InputError("--objective attack: nothing is sent under these rules; try --rules guideline");
    }

    const auto by_default = [&](const char* key, std::uint64_t value) {
        if (config[key].is_null()) config[key] = value;
    };
    config["ablate"] = arguments.has("ablate");
    if (config["time"].is_null()) by_default("generations", arguments.has("ablate") ? 0 : kDefaultGenerations);
    by_default("population", method == "genetic" ? 64 : method == "swarm" ? 40 : 100);
    by_default("games", objective == "wins" && method != "genetic" ? 100 : 20);
    by_default("max_pieces", objective == "lines" ? 100'000 : objective == "wins" ? 2000 : 500);
    config["opponent"] = nullptr;
    if (const auto opponent = arguments.find("opponent")) {
        config["opponent"]["bot"] = bot_json(resolve_setup(*opponent, setup.rules, "--opponent").bot);
    }
    config["bot_file"] = file_to_tune(arguments, setup);
}

TuningPlan plan_of(const Json& config) {
    TuningPlan plan{Setup::from_config(config), read_choice<TuningPlan::Method>(config.at("method"), method_names())};
    refuse_endless_search(plan.start);
    if (has_default_death(plan.start)) plan.start.bot.search.death.reset();
    plan.options = {config.at("population"), config.at("spread"),
                    read_choice<Noise>(config.at("noise"), noise_names())};
    plan.objective = {read_choice<Objective::Kind>(config.at("objective"), Objective::names()),
                      config.at("max_pieces")};
    if (const Json& opponent = config.at("opponent"); !opponent.is_null()) {
        plan.opponent = read_bot(Node::from_json(opponent.at("bot"), "config.opponent.bot"));
    }
    const auto whole_sets = [&](std::uint64_t games) {
        return plan.objective.kind == Objective::Kind::Wins ? games + games % 2 : games;
    };
    plan.games = whole_sets(config.at("games"));
    plan.validation_games = whole_sets(config.at("validation_games"));
    plan.generations = config.at("generations").is_null() ? kLargestCount : config["generations"].get<std::uint64_t>();
    plan.ablates = config.at("ablate");
    const std::uint64_t each = plan.method == TuningPlan::Method::Genetic ? 16 * plan.games : plan.games;
    if (each * plan.options.population > kMostGamesAGeneration) {
        throw InputError(fmt::format("a generation could have over {} games; lower --games or --population",
                                     with_commas(kMostGamesAGeneration)));
    }
    return plan;
}

Json run(Json& config, Session& session) {
    const TuningPlan plan = plan_of(config);
    const Node file = Node::from_json(config.at("bot_file"), "config.bot_file");
    read_bot(file);  // refuses one that was changed in a saved result
    const std::optional<std::string> path = session.arguments().find("out_bot");
    if (path && same_file(*path, config["bot_file"].value("rules", ""))) {
        throw InputError(
            fmt::format("--out-bot would overwrite {}, the bot's rules; name another file", in_quotes(*path)));
    }
    Tuning tuning(plan, file, session.isa());
    session.run_long(tuning, config, [&] { tuning.stop_searching(); });
    Json result = {
        {"method", config["method"]}, {"objective", config["objective"]}, {"statistics", kStatisticsRevision}};
    result.update(tuning.result());
    result["bot"] = tuning.winner_file();

    if (session.only_looks()) return result;
    if (result["generations"].empty() && plan.generations > 0) {
        tell(fmt::format(
            "no generation finished, so nothing was tuned{}; give more --time, or fewer --games or --max-pieces",
            path ? " or saved" : ""));
        if (path) session.fail();
    } else if (path) {
        Json whole = result;
        whole["config"] = config;
        try {
            write_atomically(*path, tuned_file_text(whole, *path));
        } catch (const std::system_error& error) {
            tell(fmt::format("{}; the bot is in the result", error.what()));
            session.fail();
        }
    }
    return result;
}

Json target_in(const Json& identity, const Json& state) {
    Json target;
    if (const std::string rules = identity.at("rules").at("name"); is_builtin(rules, builtin_rules()))
        target["bot_file/rules"] = rules;
    if (state.at("is_validating") == true) target["generations"] = state.at("generations").size();
    return target;
}

std::string figure_text(const Json& figure) {
    return fmt::format("{} ({})", brief_or_dash(figure["value"]), interval_text(figure["interval"]));
}

/// A candidate that never died has only a bound.
std::string candidate_text(const Json& generation, const std::string& key) {
    const Json bound = generation.value(key + "_at_least", Json());
    return bound.is_null() ? brief_or_dash(generation[key]) : "> " + brief_or_dash(bound);
}

/// Of a long run, evenly spaced ones and the last.
std::string generations_text(const Json& generations) {
    constexpr std::size_t kMostRows = 40;
    std::vector<TextRow> rows = {{"generation", "games", "best", "median", "its leader", "95% interval"}};
    for (std::size_t i = 0; i < generations.size(); ++i) {
        if (i % (generations.size() / kMostRows + 1) != 0 && i + 1 < generations.size()) continue;
        const Json& row = generations[i];
        rows.push_back({row["generation"].dump(), with_commas(row["games"]), candidate_text(row, "best"),
                        candidate_text(row, "median"), brief_or_dash(row["leader"]["value"]),
                        interval_text(row["leader"]["interval"])});
    }
    return generations.empty() ? "" : text_table(rows, 0) + "\n";
}

std::string validation_text(const Json& result) {
    const Json& validation = result["validation"];
    if (validation.is_null()) {
        return has_work_left(result) ? "The bot is validated when the run ends.\n"
                                     : "The run was cut short, so the bot is not validated.\n";
    }
    const bool is_ratio = result["objective"] == "lines";
    std::vector<TextRow> rows = {{fmt::format("{} unseen games", with_commas(validation["games"])),
                                  result["quantity"].get<std::string>() + " (95% interval)",
                                  is_ratio ? "ratio" : "difference", ""}};
    const auto add = [&](const std::string& name, const Json& row) {
        rows.push_back({name, figure_text(row), figure_text(row["gain"]), row["gain"]["verdict"]});
    };
    rows.push_back({"the start", figure_text(validation["start"])});
    if (!result["generations"].empty()) add("the tuned bot", validation);
    for (const Json& row : result["ablation"]) add("without " + printable(row["term"].get<std::string>()), row);
    std::string text = text_table(rows, 1);
    if (validation.contains("elo")) text += fmt::format("Elo over the opponent: {}.\n", figure_text(validation["elo"]));
    if (is_ratio && validation["value"].is_null()) {
        text += "It never died, so candidates cannot be told apart. Try a lower board, such as --size 10x10.\n";
    }
    return text;
}

std::string text(const Json& result) {
    const double seconds = result["seconds"];
    return fmt::format("{}\nmethod {}, {} knobs, for {}; {}\n\n{}{}\n{} games in {}, {} a second.\n{}",
                       setup_text(result["config"]), result["method"].get<std::string>(), result["knobs"].dump(),
                       result["quantity"].get<std::string>(), machine_text(result["machine"]),
                       generations_text(result["generations"]), validation_text(result), with_commas(result["games"]),
                       brief_time(seconds), brief(result["games"].get<double>() / seconds),
                       result["generations"].empty() ? "" : "\n" + tuned_file_text(result, "bot.toml"));
}

Json csv_rows(const Json& result) {
    if (!result["ablation"].is_null()) return result["ablation"];
    const bool has_only_validation = result["generations"].empty() && !result["validation"].is_null();
    return has_only_validation ? Json::array({result["validation"]}) : result["generations"];
}

}  // namespace

Command command() {
    using Text = std::string_view;
    return {.name = "tune",
            .summary = "Tune a bot's weights, curves and presets, and validate the winner on unseen games.",
            .examples = {"minolab tune --bot dt10 --size 10x8 --spread 0.3 --time 1m --out-bot mine.toml",
                         "minolab tune --bot kubisme --depth 2 --method genetic --time 8h --checkpoint night.ckpt",
                         "minolab tune --bot dee --size 10x10 --ablate"},
            .setups = Setups::One,
            .may_change = {"generations", "time", "bot_file/rules"},  // the last is a path
            .target_in = target_in,
            .flags = {{"method", "cross-entropy|genetic|swarm", "default: cross-entropy", one_of<method_names>,
                       "cross-entropy"},
                      {"objective", "lines|attack|wins|cheese",
                       "lines a death (default), attack a piece, wins (default with --opponent, and for the genetic\n"
                       "method in Block Battle), or the fewest pieces a garbage row",
                       one_of<Objective::names>},
                      {"opponent", "NAME|FILE", "default: the start; the genetic method's bots play each other"},
                      {"generations", "N", "default: 30; with --ablate, none",
                       [](Text text) { return Json(parse_count(text, 0, 1'000'000)); }},
                      {"time", "T", "such as 30s, 5m or 8h; the validation comes after it", time_flag},
                      {"population", "N", "default: 100 candidates, 40 particles, or at most 64 genetic bots",
                       [](Text text) { return Json(parse_int(text, 2, 10'000)); }},
                      {"games", "N", "for each candidate or genetic pairing (default: 20; for a candidate's wins, 100)",
                       [](Text text) { return Json(parse_count(text, 1, 100'000)); }},
                      {"max_pieces", "N", "in a game (default: 100,000; for attack and cheese 500, and for wins 2000)",
                       [](Text text) { return Json(parse_count(text, 1, 1'000'000'000)); }},
                      {"spread", "X", "scales the steps; try 0.2 on a bot that is already good (default: 1)",
                       [](Text text) { return Json(parse_number(text, 1e-6, 100)); }, "1"},
                      {"noise", "constant|falling|none", "of cross-entropy (default: constant)", one_of<noise_names>,
                       "constant"},
                      {"validation_games", "N", "for the winner, the start and each ablation (default: 1000)",
                       [](Text text) { return Json(parse_count(text, 4, 100'000)); }, "1000"},
                      {"ablate", "", "drop each term in turn, and report the loss"},
                      {"out_bot", "FILE", "save the winner as a bot file"}},
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::tune
