// The keys that take a piece to a column and a shape, and the best place that there is still time to reach.
#pragma once

#include "experiments/live/screen/habits.hpp"
#include "experiments/live/screen/window.hpp"
#include "search/bots/move_map.hpp"

namespace minolab::screen {

/// Keys that are sent together, turns first.
struct Burst {
    int turns = 0;           ///< As in Turning.
    int shifts = 0;          ///< To the right.
    int shape = 0;           ///< What the piece should then be.
    std::optional<int> x{};  ///< And where, unless these turns are yet to be learnt.

    int size() const { return std::abs(turns) + std::abs(shifts); }
    Path inputs() const;
};

struct Controls {
    Keys keys;
    int width = 10;
    Turning turning{};
    Gravity gravity{};
    KeyPace pace{};

    /// Empty if the piece is over its goal.
    Burst burst_to(Move piece, Move goal) const;
    /// About how long it takes to get there.
    double seconds_to(Move piece, Move goal) const;
    /// The fittest straight drop whose way is clear at the height to which the piece will have fallen.
    Move best_goal(Move piece, const Board& stack, const Fitness& fitness) const;

private:
    int turns_to(int shape, int goal) const;
};

}  // namespace minolab::screen
