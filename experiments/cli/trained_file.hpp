// The two files that `train` writes: a bot, and its net beside it.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/learning/training.hpp"

namespace minolab {

/// Throws InputError unless the net's file can be written, and is not one that the command also uses.
void check_trained_files(const std::string& path, const Arguments& arguments, const BotSpec& start);

/// A net that is already there stays if it may be the better one, and the new files then take another name.
/// Returns whether they were written.
bool save_trained(const Training& training, const Json& config, const Json& result, const std::string& path,
                  const Workers& workers);

}  // namespace minolab
