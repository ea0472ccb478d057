// The rows that an attack puts under a stack.
#pragma once

#include "search/game/rules.hpp"
#include "search/game/versus_rules.hpp"

namespace minolab {

/// Lifts the stack by `count` rows. `sent_before` is how many their sender has sent earlier in the game. Cells that end
/// above the field are left there, as far as a column has bits.
void add_garbage_rows(Board& board, int width, int count, std::int64_t sent_before, const VersusRules& rules,
                      Dice& dice);

/// Removes every cell from this row up. Returns whether there were none.
constexpr bool crop(Board& board, int height) {
    if (board.used_rows() >> height == 0) return true;
    for (Column& column : board.columns) column &= (Column{1} << height) - 1;
    return false;
}

/// For a search: lets in the pending rows that follow a move. The holes are a guess, which owes nothing to the real
/// ones, and is the same for siblings so that they compare.
void guess_garbage(const Rules& rules, Board& board, Counters& counters, int rows_cleared);

}  // namespace minolab
