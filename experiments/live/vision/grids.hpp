// The grids that may lie between two walls: where the floor is, how high a row, and how many rows.
#pragma once

#include "experiments/live/vision/walls.hpp"

namespace minolab::vision {

/// Guesses, each good to a third of a cell if it is the right one. `rows` is what the rules lead one to expect.
std::vector<Grid> guess_grids(const Picture& picture, const Well& well, int columns, int rows);

/// Whether the field ends where the grid does, as far as its lines tell: those of a chequered or ruled field make
/// walls and floors all over it.
bool has_own_borders(const Picture& picture, const Well& well, const Grid& grid, int stack_height);

/// Whether both walls stand beside these rows of pixels.
bool has_walls(const Picture& picture, const Well& well, double top, double bottom);

}  // namespace minolab::vision
