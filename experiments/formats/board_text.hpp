// Boards, queues and moves as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/board.hpp"
#include "search/game/position.hpp"

namespace minolab {

/// The board of `read_board_text`, for a text that needs no warnings, such as one that `board_text` wrote.
Board parse_board(std::string_view text, const Field& field);

/// Rows split by /, without the empty ones on top.
std::string board_text(const Board& board, int width);

std::vector<Piece> parse_queue(std::string_view text);
std::string queue_text(const KnownPieces& pieces);

/// From its capital letter alone.
inline std::optional<Piece> piece_named(std::string_view letter) {
    const std::size_t index = letter.size() == 1 ? kPieceLetters.find(letter) : std::string_view::npos;
    return index == std::string_view::npos ? std::nullopt : std::optional(static_cast<Piece>(index));
}

}  // namespace minolab
