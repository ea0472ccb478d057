// The one reader of boards as people write, print and paste them.
#pragma once

#include "experiments/formats/fumen.hpp"

namespace minolab {

struct BoardReading {
    Board board;
    Quiz quiz;
    std::vector<std::string> warnings;
};

/// Each line is a comment, has a fumen code, or draws rows from the top down. A `page`, from 1, needs a fumen.
BoardReading read_board_text(std::string_view text, const Field& field, std::optional<std::size_t> page = {});

}  // namespace minolab
