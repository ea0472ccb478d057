// The grids that may lie between two walls: where the floor is, how high a row, and how many rows.
#pragma once

#include "experiments/live/vision/walls.hpp"

namespace minolab::vision {

/// Guesses, each good to a third of a cell if it is the right one. `rows` is what the rules lead one to expect.
std::vector<Grid> guess_grids(const Picture& picture, const Well& well, int columns, int rows);

}  // namespace minolab::vision
