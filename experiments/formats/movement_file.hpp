// The [movement] table of a rules file: rotation system, own states and kicks, spawn and spins.
#pragma once

#include "experiments/io/document.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// The rules must have their field already.
void read_movement(const Node& table, Rules& rules);

/// Lists only the states and kicks that differ from the named system's.
Json movement_json(const Rules& rules);

}  // namespace minolab
