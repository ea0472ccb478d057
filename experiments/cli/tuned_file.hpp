// The bot file that `tune` starts from, and the one that it writes.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/player/player.hpp"

namespace minolab {

/// The --bot as it was written, with the rules and search options of the command line in place of its own.
Json file_to_tune(const Arguments& arguments, const Setup& setup);

/// Whether the death score is the one that follows from the weights.
bool has_default_death(const Setup& setup);

/// The result's `bot` under a comment that says how it was made. A rules file is named from where `path` lies.
std::string tuned_file_text(const Json& result, const std::string& path);

}  // namespace minolab
