// Alec Dee's move map: the best input from every place that a falling piece can reach, under any rules and for any bot.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

#include "search/game/path.hpp"
#include "search/score/bot_scorer.hpp"

namespace minolab {

/// What a bot thinks of a placement. Higher is better, and values within kSameFitness are equally good.
using Fitness = std::function<double(Placement)>;
inline constexpr double kSameFitness = 1e-6;
inline constexpr double kLosingFitness = std::numeric_limits<double>::lowest();

/// The one-ply score, in the weights' units. It holds views of the scorer and the rules.
Fitness one_ply_fitness(const BotScorer& scorer, const Rules& rules, const Position& position);

/// Puts these placements, best first, above all others. A search's choices go here, and `others` ranks the rest, for
/// when those are out of reach.
Fitness preferring(std::vector<Placement> best_first, Fitness others);

struct Advice {
    std::optional<Input> input;  ///< Nothing means: let the lag pass.
    Placement goal;              ///< The best that is still within reach.
    int inputs_left = 0;         ///< This one and the hard drop included.
};

class MoveMap {
public:
    /// Explores from the piece as it is, with `lag` frames after each input. In the map gravity acts but the lock delay
    /// never runs out, and a place keeps the timers of its first visit.
    MoveMap(const TimedPiece& from, int lag, const Fitness& fitness);

    /// The first of the fewest inputs to the best placement within reach. Nothing if the piece is off the map.
    std::optional<Advice> advice_for(const FallingPiece& piece) const;

private:
    std::unordered_map<int, Advice> advice_;  ///< By FallingPiece::key.
};

/// Steers piece after piece, whoever else moves them, and maps again only when it must.
class Pilot {
public:
    /// For a piece that has not locked. It maps again when the piece, the board, the pace or the lag has changed, or
    /// the piece is off the map; only then does it ask `fitness`.
    Advice advise(const TimedPiece& piece, int lag, const Fitness& fitness);

    /// For when the bot has changed its mind although none of those has.
    void forget() { map_.reset(); }

private:
    struct Situation {
        Piece piece = Piece::I;
        Board board;
        std::optional<Pace> pace;
        int lag = 0;
        bool operator==(const Situation&) const = default;
    };

    Situation mapped_;
    std::optional<MoveMap> map_;
};

struct Flight {
    std::vector<std::optional<Input>> inputs;  ///< Nothing stands for a wait.
    Placement placement;                       ///< Short of the goal, if the lock delay ran out on the way.
};

/// Follows a pilot until the piece locks.
Flight fly(TimedPiece piece, int lag, const Fitness& fitness);

}  // namespace minolab
