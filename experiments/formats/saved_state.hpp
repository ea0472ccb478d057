// A checkpoint's checksum shows that it is as it was written, but not that minolab wrote it. These make sure that no
// saved state can lead a run outside its arrays or past the range of its numbers.
#pragma once

#include <span>
#include <string_view>

#include "search/game/match.hpp"

namespace minolab {

/// Throws InputError unless it holds. `part` names what was checked.
void expect_sound(bool holds, std::string_view part);

void check_board(const Board& board, const Field& field);
void check_game(const Game& game, const Rules& rules);
void check_action(Action action, const Rules& rules);
/// The game before each move, and that move.
void check_moves(Game game, std::span<const Action> moves, const Rules& rules);
/// `begun` is that match at its start.
void check_match(const Match& match, const Match& begun, const Rules& rules);

}  // namespace minolab
