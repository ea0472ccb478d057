// What the games of a tournament add up to.
#pragma once

#include "experiments/arena/game_group.hpp"
#include "experiments/statistics/ratings.hpp"

namespace minolab {

struct EntrantTotals {
    std::uint64_t wins = 0;
    std::uint64_t losses = 0;
    std::uint64_t draws = 0;
    std::uint64_t lines = 0;
    std::uint64_t evaluations = 0;
    // Each over the pieces played.
    RatioSums attack;
    RatioSums points;
    Feats feats;
    std::vector<std::uint64_t> endings;  ///< By Loss.
    // By opponent: the games in which it did better, and as well.
    std::vector<std::uint64_t> beat;
    std::vector<std::uint64_t> tied;

    std::uint64_t forfeits() const;
};

struct Standings {
    std::uint64_t games = 0;
    std::uint64_t capped = 0;  ///< The games that reached the cap on pieces.
    std::vector<EntrantTotals> entrants;
    CrossCounts cross;
    std::vector<FixtureSums> fixtures;

    explicit Standings(const Lineup& lineup);

    /// Whether it counts the same entrants and fixtures.
    bool has_shape_of(const Standings& blank) const;

    /// The games of one set, which that fixture played.
    void add(std::span<const GameResult> set, std::size_t fixture);

    std::vector<Estimate> ratings() const { return rate(cross, fixtures); }
    /// The Elo by which entrant a leads entrant b, from their own games alone.
    Estimate lead(int a, int b) const { return elo_of(cross[a][b]); }

    /// The result's lists of that name.
    Json players_json(const Tournament& tournament) const;
    Json pairings_json() const;
    /// The gap between the two highest finite ratings. Null without two.
    Json lead_json() const;
};

void to_json(Json& json, const Standings& value);
void from_json(const Json& json, Standings& value);

}  // namespace minolab
