// The board and the queue that a command starts from.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/player/play.hpp"

namespace minolab {

/// --board and --board-file, and if asked for --queue.
std::vector<Flag> opening_flags(const std::string& queue_help = {});
/// Adds `board` and `queue` to a configuration that has its rules.
void configure_opening(const Arguments& arguments, Json& config);
Opening read_opening(const Json& config, const Field& field);

}  // namespace minolab
