// The bots that a program adds through the library. They are found by name, like the built-in ones.
#pragma once

#include "experiments/formats/builtin.hpp"
#include "search/searcher/bot_spec.hpp"

namespace minolab {

/// `bot.path` is its name, and `bot.text` a bot file with all that its code leaves open. It replaces an earlier one.
void add_bot(const SourceFile& bot);

/// An added bot, a built-in one or a file.
SourceFile find_bot(const std::string& name_or_path);

/// Completes a bot that was read from a result, which holds only the name of its code.
void reattach_code(std::string_view name, BotSpec& bot);

}  // namespace minolab
