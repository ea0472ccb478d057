// The inputs that make a move.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "search/game/falling.hpp"
#include "search/game/position.hpp"

namespace minolab {

/// Ends with a hard drop, or is a lone skip. A hold comes first.
using Path = std::vector<Input>;

/// The piece that is in the air once the current one has been put to its use, at the position's level. Nothing if the
/// position does not allow its spawn, hold or skip. It holds views of the rules and the position.
std::optional<TimedPiece> piece_in_play(const Rules& rules, const Position& position, Use use = Use::Place);

/// The fewest inputs that lock the move's cells with its spin, given time enough; nothing if none do. Of equally short
/// paths it takes the first in the order of `Input`, so a piece shifts and turns before it falls.
std::optional<Path> shortest_path(const Rules& rules, const Position& position, Move move, MoveFlags flags = {});

/// The same with only these inputs before the hard drop.
std::optional<Path> shortest_path(const Rules& rules, const Position& position, Move move, MoveFlags flags,
                                  std::span<const Input> inputs);

/// Presses each input, `lag` frames apart under rules with a timing, until the piece locks. An input that has no room
/// is lost. Gives nothing if the piece never locks, or the position does not allow its spawn, hold or skip.
std::optional<Action> replay(const Rules& rules, const Position& position, std::span<const Input> path, int lag = 0);

}  // namespace minolab
