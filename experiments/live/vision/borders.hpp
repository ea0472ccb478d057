// Whether a field ends where a guess says. A ruled field, or a stack, has lines all over it that pass for walls and
// floors.
#pragma once

#include "experiments/live/vision/scene.hpp"
#include "experiments/live/vision/walls.hpp"

namespace minolab::vision {

/// Whether the walls are the field's own, and no wall or floor lies within the grid.
bool is_enclosed(const Picture& picture, const Well& well, const Finding& finding);

/// Without the rows, beyond the usual ones, from a line across the field upward. What stands on that line would pass
/// for a part of each new piece.
Finding under_ceiling(const Picture& picture, Finding finding, int usual_rows);

/// Whether the row under the floor is one more row of the field, with its blocks and its gaps. Full rows, which may be
/// flashing, are passed over.
bool goes_on_below(const Picture& picture, const Well& well, const Finding& finding);

}  // namespace minolab::vision
