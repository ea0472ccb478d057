// One game, to its death or to a number of pieces.
#pragma once

#include <functional>

#include "experiments/player/player.hpp"
#include "search/game/game.hpp"

namespace minolab {

struct Opening {
    Board board;
    /// These come before the pieces of the seed's stream.
    std::vector<Piece> pieces;
};

/// Sees each turn, with the game as it was before it and as it is after.
using TurnObserver = std::function<void(const Game& before, const Turn& turn, const Game& after)>;

/// The game also ends once it has these lines, or its cheese is dug, or at an interruption.
Json play_game(const Player& player, const Opening& opening, std::uint64_t most_pieces,
               const TurnObserver& observe = {}, std::optional<std::uint64_t> lines_wanted = {});

}  // namespace minolab
