// TetriNET's specials: how they appear, how they are collected and what they do. Plain functions on one player's
// field, so that a match and a network client share them.
#pragma once

#include "search/base/random.hpp"
#include "search/game/tiles.hpp"

namespace minolab {

struct SpecialRules {
    /// For each `lines_per_special` rows cleared, `specials_added` are planted.
    int lines_per_special = 1;
    int specials_added = 1;
    int capacity = 18;  ///< Of a player's queue.
    /// Relative, in the order of Special. At least one is positive.
    std::array<int, kSpecialCount> odds = {32, 18, 1, 11, 3, 14, 1, 6, 14};
    bool operator==(const SpecialRules&) const = default;
};

/// What one player has.
struct Stock {
    Tiles tiles;
    std::vector<Special> queue{};  ///< Only the front one can be played.
    int spare_lines = 0;           ///< Cleared since the last planting.
    bool operator==(const Stock&) const = default;
};

/// Locks the piece, clears rows, collects their specials and plants new ones. Returns the rows cleared.
int lock_and_collect(Stock& stock, Move move, const SpecialRules& rules, Dice& dice);

/// Does what the special does to its target, and then removes full rows, which earn nothing. A Switch gives the target
/// `other`, the field of the player on its other end as it was before. Returns false if the target has lost.
bool apply_special(Special special, Tiles& target, Dice& dice, const Tiles* other = nullptr);

/// Rows of random colours, each with one hole of its own. Returns false if the target has lost.
bool add_classic_rows(Tiles& target, int count, Dice& dice);

}  // namespace minolab
