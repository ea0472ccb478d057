#include "experiments/arena/tournament.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"
#include "search/bots/wrappers.hpp"
#include "search/moves/drop_ranker.hpp"

namespace minolab {
namespace {

constexpr std::size_t kMostFixtures = 10'000;

Entrant read_entrant(const Json& json) {
    const auto part = [&](const char* key) {
        return Node::from_json(json.at(key), std::string("config.entrants.") + key);
    };
    Entrant entrant{part("name").string()};
    if (json.contains("command")) {
        entrant.outside = {part("command").string(), part("move_time").parse_with(parse_seconds),
                           part("timeout").parse_with(parse_seconds)};
    } else {
        entrant.bot = read_bot(part("bot"));
    }
    return entrant;
}

}  // namespace

std::vector<std::string> schedule_names() { return {"round-robin", "gauntlet"}; }

Tournament Tournament::from_config(const Json& config) {
    const auto part = [&](const char* key) { return Node::from_json(config.at(key), std::string("config.") + key); };
    Tournament tournament{read_rules(part("rules")), {}};
    for (const Json& entrant : config.at("entrants")) tournament.entrants.push_back(read_entrant(entrant));
    tournament.seed = {part("seed").parse_with([](std::string_view text) { return parse_count(text, 0, UINT64_MAX); })};
    tournament.schedule = static_cast<Schedule>(find_name(part("schedule").string(), schedule_names(), "schedule"));
    tournament.seats = read_int(part("players"), 2, kMaxPlayers);
    tournament.most_pieces = read_int(part("max_pieces"), 1, kHighestCap);
    tournament.is_blind = config.value("blind", Json()) == true;
    return tournament;
}

Json Tournament::to_config() const {
    Json config;
    config["rules"] = rules_json(rules);
    config["seed"] = seed.value;
    config["schedule"] = schedule_names()[static_cast<int>(schedule)];
    config["players"] = seats;
    config["max_pieces"] = most_pieces;
    if (is_blind) config["blind"] = true;
    for (const Entrant& entrant : entrants) {
        Json& json = config["entrants"].emplace_back();
        json["name"] = entrant.name;
        if (entrant.outside) {
            json["command"] = entrant.outside->command;
            json["move_time"] = entrant.outside->move_seconds;
            json["timeout"] = entrant.outside->timeout_seconds;
        } else {
            json["bot"] = bot_json(entrant.bot);
        }
    }
    return config;
}

Lineup::Lineup(Tournament tournament, Isa isa) : tournament_(std::move(tournament)), games_at_once_(kBatchBoards) {
    const auto count = std::ssize(tournament_.entrants);
    if (count < tournament_.seats || count > Tournament::kMostEntrants) {
        throw InputError(
            fmt::format("a game of {0} players needs {0} to {1} entrants, not {2}; give a --bot for each, "
                        "which may be the same bot again",
                        tournament_.seats, Tournament::kMostEntrants, count));
    }
    for (const Entrant& entrant : tournament_.entrants) {
        std::unique_ptr<const Player>& player = players_.emplace_back();
        if (entrant.outside) {
            outsiders_.push_back(std::make_unique<OutsideBot>(*entrant.outside, tournament_.rules, &cancel_flag()));
            contenders_.push_back({outsiders_.back().get(), true});
        } else {
            const Setup setup{entrant.bot, tournament_.rules, tournament_.seed};
            refuse_endless_search(setup);
            player = std::make_unique<Player>(setup, isa);
            const Bot& bot =
                tournament_.is_blind ? *blindfolds_.emplace_back(blindfolded(player->bot())) : player->bot();
            contenders_.push_back({&bot, entrant.bot.search.move_seconds.has_value()});
            games_at_once_ = std::min(games_at_once_, setup.games_at_once());
        }
        if (contenders_.back().is_timed) games_at_once_ = 1;
    }
    std::vector<int> group;
    if (tournament_.schedule == Schedule::Gauntlet) group.push_back(0);
    list_fixtures(group);
}

/// Adds every way of filling up the group with later entrants.
void Lineup::list_fixtures(std::vector<int>& group) {
    if (std::ssize(group) == tournament_.seats) return fixtures_.push_back(group);
    if (fixtures_.size() > kMostFixtures) {
        throw InputError(
            fmt::format("the entrants make over {} different tables; give fewer of them, or fewer --players",
                        with_commas(kMostFixtures)));
    }
    for (int next = group.empty() ? 0 : group.back() + 1; next < std::ssize(tournament_.entrants); ++next) {
        group.push_back(next);
        list_fixtures(group);
        group.pop_back();
    }
}

Match Lineup::start(const MatchLoop& loop, std::uint64_t game) const {
    std::vector<int> entrants = fixtures_[fixture_of(game)];
    std::rotate(entrants.begin(), entrants.begin() + static_cast<int>(game % tournament_.seats), entrants.end());
    return loop.start(tournament_.seed.stream(game / tournament_.seats), entrants);
}

void Lineup::end_game() const {
    for (const auto& outsider : outsiders_) outsider->end_game();
}

}  // namespace minolab
