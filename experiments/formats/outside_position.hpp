// Positions that another program hands over, by a protocol or through the library. Each of these throws InputError.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "search/game/position.hpp"

namespace minolab {

/// From its capital letter alone.
Piece outside_piece(std::string_view letter);

/// Refuses a cell outside the field.
Board board_within(const Board& board, const Field& field);

/// Also refuses a full row. Takes as much of the queue as a position holds.
Position outside_position(const Field& field, const Board& board, std::span<const Piece> queue = {},
                          std::optional<Piece> held = {}, Seed seed = {});

}  // namespace minolab
