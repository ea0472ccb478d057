// Outside bots on the command line, and the guard on starting them.
#pragma once

#include "experiments/cli/command.hpp"
#include "search/searcher/bot_spec.hpp"

namespace minolab {

/// The command of a --bot "tbp:COMMAND".
std::optional<std::string> outside_command_in(const std::string& bot);
/// A bot that is that command, with the times that the options give it.
BotSpec outside_bot_for(const std::string& command, const Arguments& arguments);

/// A command that has these flags takes outside bots.
std::vector<Flag> with_outside_flags(std::vector<Flag> flags);
void refuse_outside_bots_unless_taken(const Command& command, const Arguments& arguments);

/// Throws InputError, or with --tbp-any-rules warns, if the protocol cannot tell a bot these rules.
void check_fair_to_outsiders(const Rules& rules, const Arguments& arguments);

/// Those that a configuration would run.
std::vector<std::string> commands_in(const Json& config);
/// A command runs only if the user has typed it, or has vouched for the file that holds it.
void check_commands(const Json& config, const Arguments& arguments);

}  // namespace minolab
