// Kubisme's search for paths: depth first over the places of a piece that turns without kicks. Its order settles ties,
// and decides which placements of I, S and Z are lost.
#pragma once

#include "search/kubisme/moves.hpp"

namespace minolab::kubisme {

/// Adds the placements that cover one of `targets`. No place on the way lies wholly below `last_row`.
void add_paths(const ReachTable& reach_table, const Board& board, const Board& targets, int last_row, Order order,
               std::vector<Found>& found);

}  // namespace minolab::kubisme
