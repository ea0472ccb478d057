// The [movement] table of a rules file: rotation system, own states and kicks, spawn and spins.
#pragma once

#include "experiments/io/fields.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// The rules must have their field already. Only the states and kicks that differ from the named system's are written.
void movement_fields(Fields& fields, Rules& rules);

}  // namespace minolab
