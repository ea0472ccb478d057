// What a bot is tuned for, and what its games say about that.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiments/statistics/statistics.hpp"
#include "experiments/tuning/optimiser.hpp"

namespace minolab {

struct GameScore {
    std::uint64_t score = 0;  ///< Lines, rows sent, half-points or rows dug.
    std::uint64_t pieces = 0;
    bool died = false;
};

void to_json(Json& json, const GameScore& value);
void from_json(const Json& json, GameScore& value);

using GameScores = std::span<const GameScore>;

struct Objective {
    enum class Kind : std::uint8_t { Lines, Attack, Wins, Cheese };

    Kind kind = Kind::Lines;
    /// In one game.
    std::uint64_t most_pieces = 0;

    /// In the order of Kind.
    static std::vector<std::string> names();
    /// Such as "lines a death".
    std::string quantity() const;

    Merit merit(GameScores games) const;
    Estimate estimate(GameScores games) const;

    /// How far the first is above the second, on the same seeds: a ratio for lines, and otherwise a difference.
    Estimate gain(GameScores first, GameScores second) const;
    /// The gain of a bot over its equal.
    double no_gain() const { return kind == Kind::Lines ? 1 : 0; }

private:
    /// Independent values whose mean is the quantity. A game that ends early earns nothing for its remaining pieces.
    std::vector<double> samples(GameScores games) const;
};

}  // namespace minolab
