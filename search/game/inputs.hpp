// A list of inputs as Block Battle's engine carries it out, which is not always as it was meant.
#pragma once

#include <string_view>

#include "search/game/path.hpp"

namespace minolab {

/// The inputs in an answer such as "left,turnright,drop". Only the first `most_words` count, unless that is 0.
Path read_answer(std::string_view answer, int most_words);

/// The answer that gives these inputs. One that Block Battle has no word for keeps its own name.
std::string write_answer(std::span<const Input> inputs);

/// A shift without room acts as a step down, and a piece that the list leaves in the air is dropped. There is no move
/// if the piece cannot spawn. The move may stick out of the top, which loses.
Action carry_out(const Rules& rules, const Position& position, std::span<const Input> inputs);

/// Whether turns and then shifts, no more than so many in all, and then a drop make the move.
bool has_plain_route(const FallingPiece& start, Move move, int most_inputs = kMaxWidth);

/// The action itself if the rules' `most_inputs` are enough for it, and otherwise what that many of its inputs do.
Action within_input_limit(const Rules& rules, const Position& position, Action action);

}  // namespace minolab
