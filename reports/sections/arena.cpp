// Bots ranked by their games: Elo, what search buys of it, and the cross table.
#include <algorithm>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

std::string elo_text(const Json& elo) { return elo.is_number() ? fmt::format("{:+}", std::lround(elo.number())) : ""; }

/// Such as "+35 Elo (95% interval +20 to +50)".
std::string rating_text(const Json& rated) {
    const std::string low = elo_text(rated["interval"].at(0));
    const std::string high = elo_text(rated["interval"].at(1));
    std::string interval = low.empty() ? high + " or less" : low + (high.empty() ? " or more" : " to " + high);
    interval = low.empty() && high.empty() ? "no bound either way" : "95% interval " + interval;
    return rated["elo"].is_number() ? fmt::format("{} Elo ({})", elo_text(rated["elo"]), interval)
                                    : fmt::format("no finite Elo ({})", interval);
}

/// The name without the options that set how much it searches.
std::string family_of(const Json& player) {
    std::vector<std::string> parts = split(player["name"].text(), '@');
    std::erase_if(parts, [](const std::string& part) {
        return part.starts_with("depth=") || part.starts_with("nodes=") || part.starts_with("move_time=");
    });
    return join(parts, "@");
}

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
        chart.series_named(family_of(player))
            .points.push_back(point_at(player[key].number(), Estimate::read(player, "elo")));
    section.add(title, "Ratings are on one scale, with a mean of 0. One that is not finite has only a bound.", chart);
}

Table standings_table(const std::vector<Json>& players) {
    Table table{{"Bot", "Rating", "Wins", "Losses", "Draws", "Forfeits", "Attack a piece", "95% from", "to"}};
    for (const Json& player : players) {
        table.rows.push_back({player["name"].text(), rating_text(player), player["wins"].number(),
                              player["losses"].number(), player["draws"].number(), player["forfeits"].number(),
                              player["attack_per_piece"].number(), player["attack_interval"].at(0).number(),
                              player["attack_interval"].at(1).number()});
    }
    return table;
}

Table cross_table(const std::vector<Json>& players, const Json& pairings) {
    Table table{{"Cross table: wins, losses and draws against"}};
    for (const Json& player : players) {
        table.columns.push_back(player["name"].text());
        table.rows.emplace_back(players.size() + 1, "").front() = player["name"].text();
    }
    for (const Json& pairing : pairings.items()) {
        const int first = pairing["first"].whole(0, static_cast<int>(players.size()) - 1);
        const int second = pairing["second"].whole(0, static_cast<int>(players.size()) - 1);
        const auto score = [&](const char* won, const char* lost) {
            return fmt::format("+{} −{} ={}", readable(pairing[won].number()), readable(pairing[lost].number()),
                               readable(pairing["draws"].number()));
        };
        table.rows[first][second + 1] = score("wins", "losses");
        table.rows[second][first + 1] = score("losses", "wins");
    }
    return table;
}

void summarise_arena(const Json& result, const std::vector<Json>& players, Section& section) {
    section.sentences.push_back(
        fmt::format("{} played {}, of which {} reached the cap of {}.",
                    counted(static_cast<double>(players.size()), "bot"), counted(result["games"].number(), "game"),
                    readable(result["capped"].number()), counted(result["config"]["max_pieces"].number(), "piece")));
    if (players.size() == 2 && result["pairings"].at(0).exists()) {
        section.sentences.push_back(fmt::format("Against {}, {} has {}.", players[1]["name"].text(),
                                                players[0]["name"].text(), rating_text(result["pairings"].at(0))));
    }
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
    if (players.empty()) throw UnusableFile("it has no players");
    summarise_arena(result, players, section);
    section.tables = {standings_table(players), cross_table(players, result["pairings"])};
    add_measures(players, "name", result["config"]["rules"], section);

    add_effort(players, "depth", "Elo against depth", {"Depth (plies)", Spacing::Whole}, section);
    add_effort(players, "nodes", "Elo against the node budget", {"Budget (evaluations a move)", Spacing::Log}, section);
    add_effort(players, "move_time", "Elo against time a move", {"Time a move (s)", Spacing::Log}, section);
    if (!section.figures.empty()) {
        add_effort(players, "evaluations_per_move", "Elo against cost", {"Cost (evaluations a move)", Spacing::Log},
                   section);
    }
    Chart ratings{{"Bot"}, {"Elo"}};
    for (const Json& player : players) {
        ratings.series_named("rating", Mark::Dots)
            .points.push_back(point_at(ratings.category(player["name"].text()), Estimate::read(player, "elo")));
    }
    section.add("Ratings", "The difference between two ratings is the Elo between those bots.", ratings);
    for (const Json& game : result["record"]["games"].items())
        describe_match(game, gallery_for(result["config"]), options, section);
}

}  // namespace minolab::reports
