// The Tetris Bot Protocol's messages, boards and moves, for either end of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/io/json.hpp"
#include "search/game/position.hpp"
#include "search/game/rules.hpp"

namespace minolab::tbp {

inline constexpr int kColumns = 10;
inline constexpr int kRows = 40;
/// A hundred times a real message.
inline constexpr std::size_t kLongestLine = 256UL * 1024;

/// Throws InputError if the protocol cannot describe the field.
void require_columns(const Field& field);

/// How the rules differ from the game that the protocol takes for granted, in ways that make a bot's moves illegal.
std::vector<std::string> untold_in(const Rules& rules);

/// Null where it is missing.
const Json& member(const Json& object, const char* key);
/// Empty for anything but a string.
std::string_view text_in(const Json& json);

/// An object with a string `type`. Null for any other line, and for one past the limits of any JSON.
Json parse_message(std::string_view line);
/// One with only its type.
Json message(std::string_view type);

Json piece_json(Piece piece);

/// The same cells have several names; this is the first from north, clockwise.
Json move_json(Placement placement);
/// Nothing unless it is a move with all its cells in the protocol's field. A missing spin is none.
std::optional<Placement> read_move(const Json& json);

/// The protocol implies a hold by the piece that is placed.
constexpr Use use_of(Piece placed, Piece current) { return placed == current ? Use::Place : Use::Hold; }

/// Both with the randomiser extension. Solid rows are left out of the board, as they are of a Position's.
Json rules_message(const Rules& rules);
Json start_message(const Rules& rules, const Position& position);

}  // namespace minolab::tbp
