#include "experiments/arena/standings.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/match_json.hpp"
#include "experiments/player/measures.hpp"
#include "experiments/statistics/statistics.hpp"

namespace minolab {
namespace {

void put_estimate(Json& json, const char* key, const char* interval_key, const Estimate& estimate) {
    json[key] = rounded_json(estimate.number());
    json[interval_key] = estimate.interval_json();
}

const SeatResult& seat_of(const GameResult& game, int entrant) {
    return *std::ranges::find(game.seats, entrant, &SeatResult::entrant);
}

void add_own_results(std::span<const GameResult> set, int entrant, EntrantTotals& totals) {
    double pieces = 0;
    double attack = 0;
    double points = 0;
    for (const GameResult& game : set) {
        const SeatResult& seat = seat_of(game, entrant);
        ++(game.winner == entrant ? totals.wins : seat.place == 0 ? totals.draws : totals.losses);
        ++totals.endings[static_cast<int>(seat.loss)];
        totals.lines += seat.lines;
        totals.feats.add(seat.feats);
        totals.evaluations += seat.evaluations;
        pieces += static_cast<double>(seat.pieces);
        attack += static_cast<double>(seat.attack);
        points += static_cast<double>(seat.points);
    }
    totals.attack.add(attack, pieces);
    totals.points.add(points, pieces);
}

/// What a chart of Elo against effort needs.
void put_search(Json& json, const Entrant& entrant) {
    if (entrant.outside) return;
    const SearchOptions& search = entrant.bot.search;
    json["bot"] = entrant.bot.name;
    json["depth"] = search.depth;
    json["nodes"] = or_null(search.nodes);
    json["move_time"] = or_null(search.move_seconds);
}

}  // namespace

MINOLAB_JSON_MEMBERS(RatioSums, count, top, bottom, top_squares, bottom_squares, products)
MINOLAB_JSON_MEMBERS(FixtureSums, entrants, sets, sums, products)
MINOLAB_JSON_MEMBERS(EntrantTotals, wins, losses, draws, lines, evaluations, attack, points, endings, beat, tied, feats)
MINOLAB_JSON_MEMBERS(Standings, games, capped, entrants, cross, fixtures)

std::uint64_t EntrantTotals::forfeits() const {
    return std::accumulate(endings.begin() + static_cast<int>(Loss::Crashed), endings.end(), std::uint64_t{0});
}

Standings::Standings(const Lineup& lineup) {
    const std::size_t count = lineup.tournament().entrants.size();
    EntrantTotals blank;
    blank.endings.resize(kLossNames.size());
    blank.beat = blank.tied = std::vector<std::uint64_t>(count);
    entrants.assign(count, blank);
    cross.assign(count, std::vector(count, std::vector<std::uint64_t>(2 * lineup.tournament().seats + 1)));
    for (const std::vector<int>& group : lineup.fixtures()) fixtures.push_back({group});
}

bool Standings::has_shape_of(const Standings& blank) const {
    const auto sizes = [](const EntrantTotals& one) {
        return std::array{one.endings.size(), one.beat.size(), one.tied.size()};
    };
    const auto same_row = [](const auto& a, const auto& b) {
        return std::ranges::equal(a, b, {}, std::ranges::size, std::ranges::size);
    };
    const auto same_fixture = [](const FixtureSums& one, const FixtureSums& empty) {
        const std::size_t seats = one.sets == 0 ? 0 : one.entrants.size();
        return one.entrants == empty.entrants && one.sums.size() == seats && one.products.size() == seats * seats;
    };
    return games % blank.fixtures[0].entrants.size() == 0 &&
           std::ranges::equal(entrants, blank.entrants, {}, sizes, sizes) &&
           std::ranges::equal(cross, blank.cross, same_row) &&
           std::ranges::equal(fixtures, blank.fixtures, same_fixture);
}

void Standings::add(std::span<const GameResult> set, std::size_t fixture) {
    games += set.size();
    for (const GameResult& game : set)
        capped += std::ranges::count(game.seats, Loss::None, &SeatResult::loss) > 1 ? 1 : 0;
    std::array<int, kMaxPlayers> half_points{};
    for (int* total = half_points.data(); const int a : fixtures[fixture].entrants) {
        add_own_results(set, a, entrants[a]);
        for (const int b : fixtures[fixture].entrants) {
            if (a == b) continue;
            int better = 0;
            int level = 0;
            for (const GameResult& game : set) {
                better += seat_of(game, a).place < seat_of(game, b).place ? 1 : 0;
                level += seat_of(game, a).place == seat_of(game, b).place ? 1 : 0;
            }
            entrants[a].beat[b] += better;
            entrants[a].tied[b] += level;
            ++cross[a][b][2 * better + level];
            *total += 2 * better + level;
        }
        ++total;
    }
    fixtures[fixture].add(half_points);
}

Json Standings::players_json(const Tournament& tournament) const {
    Json players = Json::array();
    for (const Estimate& rating : ratings()) {
        const Entrant& entrant = tournament.entrants[players.size()];
        const EntrantTotals& totals = entrants[players.size()];
        Json& json = players.emplace_back();
        json["name"] = entrant.name;
        json["wins"] = totals.wins;
        json["losses"] = totals.losses;
        json["draws"] = totals.draws;
        put_estimate(json, "elo", "interval", rating);
        put_estimate(json, "attack_per_piece", "attack_interval", totals.attack.estimate());
        put_estimate(json, "points_per_piece", "points_interval", totals.points.estimate());
        const double pieces = totals.attack.bottom;
        json["pieces"] = static_cast<std::uint64_t>(pieces);
        json["lines"] = totals.lines;
        json["evaluations_per_move"] =
            pieces > 0 && !entrant.outside ? Json(static_cast<double>(totals.evaluations) / pieces) : Json();
        json["forfeits"] = totals.forfeits();
        put_search(json, entrant);
        Json& endings = json["ended_by"] = Json::object();
        for (std::size_t loss = 1; loss < kLossNames.size(); ++loss) {
            if (totals.endings[loss] > 0) endings[std::string(kLossNames[loss])] = totals.endings[loss];
        }
        json.update(feats_json(totals.feats, static_cast<std::uint64_t>(pieces), tournament.rules));
    }
    return players;
}

Json Standings::pairings_json() const {
    Json pairings = Json::array();
    for (int a = 0; a < std::ssize(entrants); ++a) {
        for (int b = a + 1; b < std::ssize(entrants); ++b) {
            if (std::ranges::max(cross[a][b]) == 0) continue;
            Json& json = pairings.emplace_back();
            json["first"] = a;
            json["second"] = b;
            json["wins"] = entrants[a].beat[b];
            json["losses"] = entrants[b].beat[a];
            json["draws"] = entrants[a].tied[b];
            json["sets"] = cross[a][b];
            put_estimate(json, "elo", "interval", lead(a, b));
        }
    }
    return pairings;
}

Json Standings::lead_json() const {
    const std::vector<Estimate> all = ratings();
    std::vector<std::size_t> rated;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].value) rated.push_back(i);
    }
    if (rated.size() < 2) return nullptr;
    // As rounded, so that a tie falls alike on every machine.
    std::ranges::stable_sort(rated, std::greater(),
                             [&](std::size_t i) { return rounded_json(all[i].number()).get<double>(); });
    Json json = {{"first", rated[0]}, {"second", rated[1]}};
    Estimate gap = rating_gap(cross, fixtures, rated[0], rated[1]);
    if (gap.number() < 1e-6) gap.value = 0;
    put_estimate(json, "elo", "interval", gap);
    return json;
}

}  // namespace minolab
