// Boards, queues and moves as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/board.hpp"
#include "search/position.hpp"

namespace minolab {

/// Rows from the top down, split by / or line ends. Missing top rows are empty.
Board parse_board(std::string_view text, const Field& field);

/// Rows split by /, without the empty ones on top.
std::string board_text(const Board& board, int width);

std::vector<Piece> parse_queue(std::string_view text);
std::string queue_text(const KnownPieces& pieces);

}  // namespace minolab
