// The [versus] and [oddities] tables of a rules file.
#pragma once

#include "experiments/io/document.hpp"
#include "search/game/versus_rules.hpp"

namespace minolab {

VersusRules read_versus(const Node& table);
Json versus_json(const VersusRules& rules);

Oddities read_oddities(const Node& table);
Json oddities_json(const Oddities& oddities);

}  // namespace minolab
