// Boards side by side, each with the piece that lands on it.
#pragma once

#include <string>
#include <vector>

#include "reports/data/record.hpp"
#include "reports/drawing/canvas.hpp"
#include "reports/text/table.hpp"

namespace minolab::reports {

/// Such as "3,0 4,0 4,1 5,0".
std::string text_of(const std::vector<Square>& cells);

struct BoardPicture {
    std::string board;  ///< Rows from top to bottom, split by '/', with '.' for an empty cell.
    std::vector<Square> piece{};
    std::vector<std::string> caption{};  ///< Each starts a line.
    int solid_rows = 0;                  ///< Under the board.
};

struct Gallery {
    int columns = 10;
    int rows = 20;
    std::vector<BoardPicture> pictures{};
    /// Whether to leave out the rows that are empty in every picture.
    bool crops = false;
    /// The rows under the skyline, if fewer than all. Of those above it, only the ones in use are drawn.
    int visible_rows = 0;

    Table table() const;
    /// Returns the height that it took.
    double draw(Canvas& canvas) const;
};

}  // namespace minolab::reports
