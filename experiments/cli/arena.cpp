#include "experiments/arena/arena.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/arena/match_record.hpp"
#include "experiments/cli/entrants.hpp"
#include "experiments/cli/measures.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "reports/sections/ranking.hpp"
#include "reports/text/text.hpp"

namespace minolab::commands::arena {
namespace {

constexpr std::uint64_t kGamesAFixture = 100;
/// So that a test between hypotheses that the games cannot tell apart still ends.
constexpr std::uint64_t kMostSprtGames = 100'000;
constexpr std::size_t kMostRecordedGames = 100;

Json parse_sprt(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != 2) throw InputError(fmt::format("{} is not ELO0,ELO1; write two, like 0,10", in_quotes(text)));
    const double elo0 = parse_number(parts[0], -1000, 1000);
    const double elo1 = parse_number(parts[1], -1000, 1000);
    if (elo0 >= elo1) throw InputError("the first Elo must be below the second, as in 0,10");
    return Json::array({elo0, elo1});
}

Json parse_error_rate(std::string_view text) { return parse_number(text, 1e-9, 0.49); }

void configure(const Arguments& arguments, Json& config) {
    Tournament tournament = resolve_entrants(arguments);
    tournament.schedule =
        static_cast<Schedule>(find_name(config["schedule"].get<std::string>(), schedule_names(), "schedule"));
    tournament.seats = config["players"];
    tournament.most_pieces = config["max_pieces"];
    tournament.is_blind = arguments.has("blind");
    config.update(tournament.to_config());
    if (!arguments.has("sprt") && (arguments.has("alpha") || arguments.has("beta"))) {
        throw InputError("--alpha and --beta need --sprt ELO0,ELO1");
    }
}

/// Counting from 0.
std::set<std::uint64_t> games_to_record(const Arguments& arguments) {
    std::set<std::uint64_t> games;
    if (!arguments.has("record") && !arguments.has("report")) {
        if (arguments.has("record_games")) throw InputError("--record-games needs --record FILE or --report FILE.html");
        return games;
    }
    const std::string list = arguments.find("record_games").value_or("1");
    for (const std::string_view number : split(list, ",")) {
        games.insert(at_place("--record-games", [&] { return parse_count(number); }) - 1);
    }
    if (games.size() > kMostRecordedGames)
        throw InputError(fmt::format("--record-games: give at most {}", kMostRecordedGames));
    return games;
}

ArenaGoal goal_of(const Json& config, const Lineup& lineup) {
    ArenaGoal goal{.listed_games = config.at("list_games")};
    if (const Json& elos = config.at("sprt"); !elos.is_null())
        goal.sprt = {elos.at(0), elos.at(1), config.at("alpha"), config.at("beta")};
    const std::uint64_t seats = lineup.tournament().seats;
    if (!config.at("games").is_null()) {
        goal.games = config["games"];
        if (goal.games % seats != 0)
            tell(fmt::format("warning: each seed is played {} times, so --games is rounded up to a multiple of that",
                             seats));
    } else if (!config.at("time").is_null()) {
        goal.games = kLargestCount;
    } else {
        goal.games =
            goal.sprt ? kMostSprtGames : (kGamesAFixture + seats - 1) / seats * seats * lineup.fixtures().size();
    }
    return goal;
}

Json run(Json& config, Session& session) {
    const Tournament tournament = Tournament::from_config(config);
    const auto lineup = std::make_shared<const Lineup>(tournament, session.isa());
    ArenaGoal goal = goal_of(config, *lineup);
    goal.logged = games_to_record(session.arguments());
    Arena arena(lineup, goal);
    session.run_long(arena, config);

    Json result = arena.result();
    const bool repeats = std::ranges::none_of(lineup->contenders(), &Contender::is_timed);
    for (const std::uint64_t game : goal.logged) {
        // A game that repeats can be played now, whether or not it was among those that count.
        const MatchLog* const log = arena.log_of(game);
        try {
            if (log == nullptr && !(repeats && session.arguments().has("record_games"))) throw Cancelled();
            result["record"]["games"].push_back(record_match(*lineup, game, log));
        } catch (const Cancelled&) {
            tell(fmt::format("warning: game {} was not recorded, since this run did not play it", game + 1));
        }
    }
    return result;
}

std::string players_text(const Json& result, const reports::Json& view, const reports::Ranking& ranking) {
    const bool has_points = !result["config"]["rules"]["points"].is_null();
    std::vector<TextRow> rows = {
        {"", "bot", "Elo", "95% interval", "wins", "losses", "draws", "evaluations/move", "attack/piece"}};
    if (has_points) rows[0].emplace_back("points/piece");
    for (const std::size_t index : ranking.order()) {
        const Json& player = result["players"][index];
        const auto elo = reports::Estimate::read(view["players"].at(index), "elo");
        rows.push_back({std::to_string(rows.size()), player["name"], reports::elo_text(elo.number()),
                        reports::elo_range_text(elo), with_commas(player["wins"]), with_commas(player["losses"]),
                        with_commas(player["draws"]), brief_or_dash(player["evaluations_per_move"]),
                        rate_text(player["attack_per_piece"], player["attack_interval"])});
        if (has_points) rows.back().push_back(rate_text(player["points_per_piece"], player["points_interval"]));
    }
    return text_table(rows, 2);
}

std::string measures_text(const Json& result, const reports::Ranking& ranking) {
    if (!has_feats(result["config"]["rules"])) return "";
    std::vector<TextRow> rows = {measure_titles()};
    rows[0].insert(rows[0].begin(), "in 1,000 pieces");
    for (const std::size_t index : ranking.order()) {
        rows.push_back(measure_cells(result["players"][index]));
        rows.back().insert(rows.back().begin(), std::to_string(rows.size() - 1));
    }
    return "\n" + text_table(rows, 1);
}

std::string pairings_text(const reports::Ranking& ranking) {
    std::vector<TextRow> rows = {{"head to head", "wins", "losses", "draws", "lead in Elo", "95% interval"}};
    const std::vector<std::size_t>& order = ranking.order();
    for (std::size_t first = 0; first < order.size(); ++first) {
        for (std::size_t second = first + 1; second < order.size(); ++second) {
            const reports::HeadToHead& met = ranking.between(order[first], order[second]);
            if (met.games() == 0) continue;
            rows.push_back({fmt::format("{} against {}", first + 1, second + 1), reports::readable(met.wins),
                            reports::readable(met.losses), reports::readable(met.draws),
                            reports::elo_text(met.lead.number()), reports::elo_range_text(met.lead)});
        }
    }
    return rows.size() == 1 ? "" : "\n" + text_table(rows, 1);
}

std::string notes_text(const Json& result) {
    std::string text = fmt::format("{} reached the cap of {} pieces, which makes a draw.\n",
                                   with_commas(result["capped"]), with_commas(result["config"]["max_pieces"]));
    for (const Json& player : result["players"]) {
        if (player["forfeits"] == 0) continue;
        std::vector<std::string> reasons;
        for (const auto& reason : player["ended_by"].items())
            reasons.push_back(fmt::format("{} {}", reason.key(), with_commas(reason.value())));
        text +=
            fmt::format("{} forfeited {} of its games. It went out by: {}.\n",
                        in_quotes(player["name"].get<std::string>()), with_commas(player["forfeits"]), join(reasons));
    }
    const Json& sprt = result["sprt"];
    if (sprt.is_null()) return text;
    std::string verdict = sprt["verdict"] == "undecided"
                              ? "undecided" + advice_for(result, "; give more --games or --time")
                              : fmt::format("{} accepted: a lead of {:g} fits the games better than one of {:g}",
                                            sprt["verdict"].get<std::string>(),
                                            sprt[sprt["verdict"] == "H1" ? "elo1" : "elo0"].get<double>(),
                                            sprt[sprt["verdict"] == "H1" ? "elo0" : "elo1"].get<double>());
    if (sprt["forfeits"] > 0) {
        verdict += fmt::format(", but it rests on {} forfeits in {} games, not on play alone",
                               with_commas(sprt["forfeits"]), with_commas(result["games"]));
    }
    return text + fmt::format(
                      "SPRT: {} (LLR {:.2f}, bounds {:.2f} and {:.2f}).\n"
                      "Elo is biased where a test stops; for a rating, play a fixed number of --games.\n",
                      verdict, sprt["llr"].get<double>(), sprt["bounds"][0].get<double>(),
                      sprt["bounds"][1].get<double>());
}

std::string text(const Json& result) {
    const Json& config = result["config"];
    const reports::Json view = reports::Json::parse(to_text(result));
    const reports::Ranking ranking(view);
    std::string verdict;
    for (const std::string& sentence : ranking.verdict()) verdict += printable(sentence) + "\n";
    return fmt::format("{} {}, {} players a game, seed {}{}; {}\n\n{}{}\n{}{} games in {}; {}",
                       printable(config["rules"]["name"].get<std::string>()),
                       config["rules"]["size"].get<std::string>(), config["players"].dump(), config["seed"].dump(),
                       config.value("blind", Json()) == true ? ", blind" : "", machine_text(result["machine"]),
                       players_text(result, view, ranking) + measures_text(result, ranking), pairings_text(ranking),
                       verdict, with_commas(result["games"]), brief_time(result["seconds"]), notes_text(result));
}

}  // namespace

Command command() {
    using Text = std::string_view;
    return {.name = "arena",
            .summary = "Rank bots by playing them against each other: Elo with intervals, or an SPRT verdict.",
            .examples = {"minolab arena --bot dellacherie --bot dt20 --games 1000",
                         "minolab arena --bot dt20 --depths 1..4 --time 1m --report depth.html",
                         "minolab arena --bot dt20@depth=2 --bot dt20 --sprt 0,20",
                         "minolab arena --bot bcts@depth=3 --bot \"tbp:./cold-clear-2\" --games 20"},
            .setups = Setups::Grid,
            .may_change = {"games", "time"},
            .flags = with_outside_flags(
                {{"games", "N", "in all (default: 100 for each pairing; with --sprt, at most 100,000)",
                  [](Text text) { return Json(parse_count(text, 0)); }},
                 {"time", "T", "such as 30s, 5m or 8h", time_flag},
                 {"depths", "LIST", "enter each bot at each of these, such as 1..4 or 1,2,4"},
                 {"schedule", "round-robin|gauntlet", "all meet all (default), or the first bot meets the others",
                  [](Text text) { return Json(schedule_names()[find_name(text, schedule_names(), "schedule")]); },
                  "round-robin"},
                 {"players", "N", "in each game; 2 (default) to 6",
                  [](Text text) { return Json(parse_int(text, 2, kMaxPlayers)); }, "2"},
                 {"max_pieces", "N", "a game is a draw after this many for each player (default: 2000)",
                  [](Text text) { return Json(parse_count(text, 1, Tournament::kHighestCap)); }, "2000"},
                 {"sprt", "ELO0,ELO1", "play until the first of two bots is shown to lead by the one or the other",
                  parse_sprt},
                 {"alpha", "P", "the chance of wrongly accepting ELO1 (default: 0.05)", parse_error_rate, "0.05"},
                 {"beta", "P", "the chance of wrongly accepting ELO0 (default: 0.05)", parse_error_rate, "0.05"},
                 {"blind", "",
                  "hide pending garbage and the opponents from our bots, as the protocol does from outside ones"},
                 {"list_games", "N", "list the outcomes of the first N games in the JSON (default: 100)",
                  [](Text text) { return Json(parse_count(text, 0, 100'000)); }, "100"},
                 {"record", "FILE", "save the result with the moves of some games, for `minolab report`"},
                 {"record_games", "LIST", "which games, such as 1,2,517 (default: 1)"}}),
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = [](const Json& result) { return result["players"]; }};
}

}  // namespace minolab::commands::arena
