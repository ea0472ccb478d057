// The [specials] table of a bot file.
#pragma once

#include "experiments/io/document.hpp"
#include "search/searcher/special_policy.hpp"

namespace minolab {

SpecialPolicy read_special_policy(const Node& table);
Json special_policy_json(SpecialPolicy policy);

}  // namespace minolab
