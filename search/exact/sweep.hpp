// One pass over a graph, which gives every board its value from those of the clears.
#pragma once

#include <span>

#include "search/exact/graph.hpp"

namespace minolab::exact {

/// `values` has `lanes` for each node. A board gets the mean, over the pieces, of its best drop.
void sweep(const Graph& graph, std::span<double> values);

/// Whether there is a board from which the player lives for ever, whatever the pieces. Overwrites the values.
bool can_last_for_ever(const Graph& graph, std::span<double> values);

}  // namespace minolab::exact
