// What a bot makes of one position.
#pragma once

#include "experiments/player/player.hpp"

namespace minolab {

/// Every board feature, from its name to its number.
Json features_json(const Player& player, const Board& board);

/// Each term's name, value and share, as Player::shares gives them.
Json shares_json(const Player& player, const Board& board, Move move = {}, const Facts& facts = {});

/// Deepens as far as the bot's options or an interruption allow, and gives the last whole depth with a list of all.
Json analyse(const Player& player, const Position& position);

}  // namespace minolab
