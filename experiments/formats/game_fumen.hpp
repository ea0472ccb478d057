// Boards and whole games as fumens.
#pragma once

#include "experiments/formats/fumen.hpp"
#include "experiments/io/json.hpp"
#include "search/game/game.hpp"

namespace minolab {

/// One page, or null unless the field is 10 wide and everything lies in its lowest 23 rows.
Json fumen_json(const Board& board, int width, Move move = {});

/// A page for each turn, and one for the last board.
class GameFumen {
public:
    /// Throws InputError unless a fumen can hold the board.
    GameFumen(const Board& first_board, int width);

    void add(const Position& before, const Turn& turn, const Position& after);

    /// Why it ends before the game does, or nothing.
    std::string_view early_end() const { return early_end_; }
    std::string text() const;

private:
    FumenWriter writer_;
    FumenField field_;  ///< Without the solid rows.
    int solid_rows_ = 0;
    std::size_t pages_ = 1;
    std::string_view early_end_;
};

}  // namespace minolab
