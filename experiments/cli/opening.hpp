// The board and the queue that a command starts from.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/formats/fumen.hpp"
#include "experiments/player/play.hpp"

namespace minolab {

/// --board and --board-file, and if asked for --queue.
std::vector<Flag> opening_flags(const std::string& queue_help = {});
/// Adds `board` to a configuration that has its rules, and returns the quiz of a fumen.
Quiz configure_board(const Arguments& arguments, Json& config);
/// Adds `queue` too. Unless one is given it is the quiz's, as is `held` if the configuration has that key.
void configure_opening(const Arguments& arguments, Json& config);
Opening read_opening(const Json& config, const Field& field);

}  // namespace minolab
