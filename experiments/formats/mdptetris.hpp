// The weight files of the mdptetris simulator: a reward id, a game-over mode, a count, and that many features.
#pragma once

#include "experiments/formats/bot_file.hpp"

namespace minolab {

/// They start with a number and, unlike TOML, assign nothing.
bool looks_like_mdptetris(std::string_view text);

BotFile read_mdptetris(const SourceFile& file, int width);

}  // namespace minolab
