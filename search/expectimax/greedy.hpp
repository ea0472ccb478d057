// One ply of the classic game, which needs no tree: each position's best drop of its current piece.
#pragma once

#include "kernels/kernels.hpp"
#include "search/game/bot.hpp"

namespace minolab {

/// The games that are sorted by piece together. Fewer leave lanes empty, and more leave the cache.
inline constexpr int kGreedyGames = 1024;

/// Decides just as an expectimax to depth 1 does.
void choose_greedily(const Kernels& kernels, const TermTable& term_table, PositionList positions,
                     std::span<Decision> decisions);

}  // namespace minolab
