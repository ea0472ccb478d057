// Which bots have an exact mean life.
#pragma once

#include "experiments/player/player.hpp"

namespace minolab {

/// Throws InputError, with the reason and the cure, unless the bot's move is a drop that the board and the known pieces
/// decide.
void refuse_unfixed_moves(const Setup& setup);

}  // namespace minolab
