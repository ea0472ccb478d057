// From the game and bot options to the entrants of an arena.
#pragma once

#include "experiments/arena/tournament.hpp"
#include "experiments/cli/command.hpp"

namespace minolab {

/// The rules, the seed, and an entrant for each --bot and each combination of the bot options that were repeated.
Tournament resolve_entrants(const Arguments& arguments);

}  // namespace minolab
