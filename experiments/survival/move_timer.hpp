// What a move costs: the wall time that a single game waits for it.
#pragma once

#include <vector>

#include "experiments/player/player.hpp"
#include "experiments/statistics/statistics.hpp"
#include "search/game/game.hpp"

namespace minolab {

/// Plays stream 0 alone, on all of this process's threads, and times each move.
class MoveTimer {
public:
    explicit MoveTimer(SharedPlayer player);

    /// Enough for a 99th percentile, unless moves are very slow; fewer, the more a move is expected to cost.
    std::size_t moves_wanted() const;

    /// Plays on until it has timed `moves` in all, or for about `seconds`.
    void advance(std::size_t moves, double seconds);

    std::size_t moves() const { return state_.nanoseconds.size(); }
    std::uint64_t evaluations() const { return state_.evaluations; }
    double seconds() const;
    /// By nearest rank; NaN before the first move.
    double p99_seconds() const;
    /// Neighbouring moves are alike, so the interval comes from the spread among stretches of the game.
    Estimate mean_milliseconds() const;

    Json save() const;
    void load(const Json& state);

    struct State {
        Game game;
        std::uint64_t evaluations = 0;
        std::vector<std::int64_t> nanoseconds;
    };

private:
    SharedPlayer player_;
    State state_;
    bool is_warm_ = false;
};

}  // namespace minolab
