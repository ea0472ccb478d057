// A bot that says what any move of a position loses against its own.
#pragma once

#include <span>

#include "experiments/player/player.hpp"

namespace minolab {

Decision decision_of(const Player& player, const Position& position);

/// Whether it is the solver, whose values are lines.
inline bool is_exact_judge(const Setup& judge) { return judge.bot.search.searcher == "optimal"; }
inline const char* unit_of_judge(const Setup& judge) {
    return is_exact_judge(judge) ? "lines" : "the judge's weight units";
}

class Judge {
public:
    /// Throws InputError if it cannot value the moves of those bots.
    Judge(const Setup& setup, std::span<const Setup> judged, Isa isa);

    struct Ruling {
        Action best;
        double stake = 0;            ///< What the worst move would lose.
        std::vector<double> losses;  ///< Of each move that was asked about.
    };
    /// Throws Cancelled as a search does.
    Ruling rule_on(const Position& position, std::span<const Action> moves) const;

private:
    /// The judge with every move in its first beam.
    Player valuer_;
    Player judge_;
};

}  // namespace minolab
