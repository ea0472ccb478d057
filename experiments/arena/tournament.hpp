// Who plays whom in each numbered game, and those entrants made ready to play.
#pragma once

#include "experiments/outside/outside_bot.hpp"
#include "experiments/player/player.hpp"
#include "search/game/match.hpp"

namespace minolab {

struct Entrant {
    std::string name;
    BotSpec bot{};
    std::optional<OutsideSpec> outside{};  ///< Stands in for the bot.
    bool operator==(const Entrant&) const = default;
};

/// Every group of entrants meets, or only those that hold the first.
enum class Schedule : std::uint8_t { RoundRobin, Gauntlet };
std::vector<std::string> schedule_names();

struct Tournament {
    static constexpr int kMostEntrants = 64;
    static constexpr int kHighestCap = 1'000'000'000;

    Rules rules;
    std::vector<Entrant> entrants;
    Seed seed{};
    Schedule schedule = Schedule::RoundRobin;
    int seats = 2;
    /// Whether our bots are told no more than the protocol can tell an outside one.
    bool is_blind = false;
    int most_pieces = 2000;  ///< For each player, after which a game is a draw.

    /// Reads the keys `rules`, `entrants`, `seed`, `schedule`, `players`, `max_pieces` and `blind`, and checks them.
    static Tournament from_config(const Json& config);
    Json to_config() const;

    bool operator==(const Tournament&) const = default;
};

/// Games count from 0. Each run of as many as there are seats is a set: the same seed and the same entrants, moved
/// round the table by one each time. Sets go to the fixtures in turn.
class Lineup {
public:
    /// Throws InputError if the entrants cannot fill a table, or play under these rules. Outside bots start now.
    Lineup(Tournament tournament, Isa isa);

    const Tournament& tournament() const { return tournament_; }
    std::span<const Contender> contenders() const { return contenders_; }
    /// Null for an outside bot.
    const Player* player(int entrant) const { return players_[entrant].get(); }

    /// The groups of entrants that meet.
    const std::vector<std::vector<int>>& fixtures() const { return fixtures_; }
    std::size_t fixture_of(std::uint64_t game) const { return game / tournament_.seats % fixtures_.size(); }

    MatchLoop loop() const { return {tournament_.rules, tournament_.most_pieces}; }
    Match start(const MatchLoop& loop, std::uint64_t game) const;
    /// To be called by the thread that has played a game to its end.
    void end_game() const;

    /// How many games to play together, as in Setup.
    int games_at_once() const { return games_at_once_; }

private:
    void list_fixtures(std::vector<int>& group);

    Tournament tournament_;
    std::vector<std::unique_ptr<const Player>> players_;
    std::vector<std::unique_ptr<const OutsideBot>> outsiders_;
    std::vector<std::unique_ptr<const Bot>> blindfolds_;
    std::vector<Contender> contenders_;
    std::vector<std::vector<int>> fixtures_;
    int games_at_once_;
};

using SharedLineup = std::shared_ptr<const Lineup>;

}  // namespace minolab
