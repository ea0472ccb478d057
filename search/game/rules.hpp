// A rule set is data, given to the one game loop and the one search.
#pragma once

#include <string>

#include "kernels/board.hpp"
#include "search/game/odds.hpp"

namespace minolab {

struct Rules {
    std::string name = "classic";
    Field field;
    /// Pieces shown after the current one.
    int preview = 1;
    PieceOdds odds;
    /// A row with one hole enters from below after this many pieces of a game; 0 for never.
    int garbage_every = 0;

    bool operator==(const Rules&) const = default;
};

}  // namespace minolab
