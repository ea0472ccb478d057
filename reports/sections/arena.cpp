// Bots ranked by their games: Elo, what search buys of it, and the cross table.
#include <algorithm>

#include "reports/sections/ranking.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

/// Left out unless the players differ in that key.
void add_effort(const std::vector<Json>& players, const char* key, const std::string& title, Axis axis,
                Section& section) {
    const bool is_depth = std::string_view(key) == "depth";
    std::vector<Json> shown;
    std::ranges::copy_if(players, std::back_inserter(shown), [&](const Json& player) {
        return player[key].is_number() && !(is_depth && (player["nodes"].exists() || player["move_time"].exists()));
    });
    std::ranges::stable_sort(shown, {}, [&](const Json& player) { return player[key].number(); });
    if (shown.empty() || shown.front()[key].number() == shown.back()[key].number()) return;
    Chart chart{std::move(axis), {"Elo"}};
    for (const Json& player : shown)
        chart.series_of_bot(family_of(player["name"].text()))
            .points.push_back(point_at(player[key].number(), Estimate::read(player, "elo")));
    section.add(title, "Ratings are on one scale, with a mean of 0. One that is not finite has only a bound.", chart);
}

std::string ranked_name(std::size_t rank, const Json& player) {
    return fmt::format("{}.\u00A0{}", rank + 1, player["name"].text());
}

Table standings_table(const std::vector<Json>& ranked) {
    Table table{{"Bot", "Elo", "95% interval", "Wins", "Losses", "Draws", "Forfeits", "Attack a piece (95% interval)"},
                {},
                "Standings"};
    for (const Json& player : ranked) {
        const Estimate elo = Estimate::read(player, "elo");
        table.rows.push_back({ranked_name(table.rows.size(), player), elo_text(elo.number()), elo_range_text(elo),
                              player["wins"].number(), player["losses"].number(), player["draws"].number(),
                              player["forfeits"].number(),
                              rate_text(Estimate::read(player, "attack_per_piece", "attack_interval"))});
    }
    return table;
}

/// Columns go by rank, since names would not fit.
Table cross_table(const std::vector<Json>& players, const Ranking& ranking) {
    Table table{{"Bot"}, {}, "Cross table: each row's wins, losses and draws against the bot of that rank"};
    for (const std::size_t player : ranking.order()) {
        table.columns.push_back(std::to_string(table.columns.size()));
        std::vector<Table::Cell> row = {ranked_name(table.rows.size(), players[player])};
        for (const std::size_t other : ranking.order()) {
            const HeadToHead& met = ranking.between(player, other);
            row.emplace_back(met.games() == 0 ? ""
                                              : fmt::format("+{} −{} ={}", readable(met.wins), readable(met.losses),
                                                            readable(met.draws)));
        }
        table.rows.push_back(std::move(row));
    }
    return table;
}

void add_ratings(const std::vector<Json>& players, const Ranking& ranking, Section& section) {
    Chart chart{{"Bot"}, {"Elo"}};
    bool has_bound = false;
    for (const std::size_t player : ranking.order()) {
        const std::string name = players[player]["name"].text();
        const std::string sweep = ranking.sweep_by(player);
        const Estimate elo = Estimate::read(players[player], "elo");
        const double row =
            chart.category_of_bot(sweep.empty() ? name : fmt::format("{} ({})", name, sweep), family_of(name));
        chart.series_named("rating", Mark::Dots).points.push_back(point_at(row, elo));
        has_bound = has_bound || !elo.value;
    }
    section.add("Ratings",
                std::string("The difference between two ratings is the Elo between those bots.") +
                    (has_bound ? " A clean sweep gives only a bound: the rating lies somewhere along the arrow, and "
                                 "the fewer the games, the further back that starts."
                               : ""),
                chart);
}

void summarise_arena(const Json& result, const std::vector<Json>& players, Section& section) {
    section.sentences.push_back(
        fmt::format("{} played {}, of which {} reached the cap of {}.",
                    counted(static_cast<double>(players.size()), "bot"), counted(result["games"].number(), "game"),
                    readable(result["capped"].number()), counted(result["config"]["max_pieces"].number(), "piece")));
    if (const Json sprt = result["sprt"]; sprt.exists()) {
        const std::string verdict = sprt["verdict"].text();
        section.sentences.push_back(fmt::format("The SPRT of {} against {} Elo {}, at a log-likelihood ratio of {}.",
                                                readable(sprt["elo0"].number()), readable(sprt["elo1"].number()),
                                                verdict == "undecided" ? "is undecided"
                                                : verdict == "H1"      ? "accepts the second"
                                                                       : "accepts the first",
                                                readable(sprt["llr"].number())));
        if (sprt["forfeits"].number() > 0)
            section.warnings.emplace_back("The SPRT rests on forfeits, not on play alone.");
        section.warnings.emplace_back("Elo is biased where an SPRT stops. For a rating, play a fixed number of games.");
    }
}

}  // namespace

void describe_arena(const Json& result, const ReportOptions& options, Section& section) {
    const std::vector<Json> players = result["players"].items();
    const Ranking ranking(result);
    std::vector<Json> ranked;
    for (const std::size_t player : ranking.order()) ranked.push_back(players[player]);
    section.sentences = ranking.verdict();
    summarise_arena(result, players, section);
    section.tables = {standings_table(ranked), cross_table(players, ranking)};
    add_measures(ranked, "name", result["config"]["rules"], section);

    add_effort(players, "depth", "Elo against depth", {"Depth (plies)", Spacing::Whole}, section);
    add_effort(players, "nodes", "Elo against the node budget", {"Budget (evaluations a move)", Spacing::Log}, section);
    add_effort(players, "move_time", "Elo against time a move", {"Time a move (s)", Spacing::Log}, section);
    if (!section.figures.empty()) {
        add_effort(players, "evaluations_per_move", "Elo against cost", {"Cost (evaluations a move)", Spacing::Log},
                   section);
    }
    add_ratings(players, ranking, section);
    for (const Json& game : result["record"]["games"].items()) describe_match(game, result["config"], options, section);
}

}  // namespace minolab::reports
