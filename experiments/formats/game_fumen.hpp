// Boards and whole games as fumens.
#pragma once

#include "experiments/formats/fumen.hpp"
#include "experiments/io/json.hpp"
#include "search/game/game.hpp"

namespace minolab {

/// The field of one page, counted from 1, without that page's piece.
Board board_in_fumen(std::string_view text, std::size_t page, const Field& field);

/// One page, or null unless the field is 10 wide and everything lies in its lowest 23 rows.
Json fumen_json(const Board& board, int width, Move move = {});

/// A page for each turn, and one for the last board.
class GameFumen {
public:
    /// Throws InputError unless a fumen can hold the board.
    GameFumen(const Board& first_board, int width);

    void add(const Position& before, const Turn& turn, const Position& after);

    /// Whether it ends early, because the stack grew too high for a fumen.
    bool is_cut_short() const { return is_cut_short_; }
    std::string text() const;

private:
    FumenWriter writer_;
    FumenField field_;  ///< Without the solid rows.
    int solid_rows_ = 0;
    bool is_cut_short_ = false;
};

}  // namespace minolab
