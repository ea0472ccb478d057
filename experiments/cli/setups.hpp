// From the game and bot options to the setups that they describe.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/player/play.hpp"

namespace minolab {

std::vector<Flag> game_flags();
std::vector<Flag> bot_flags();

/// One setup for each combination of the options that were repeated, with every default resolved and the weights as
/// they will be used. The command line overrides a bot's file, and what is attached to a bot overrides both.
std::vector<Setup> resolve_setups(const Arguments& arguments);

/// The same, with those that are alike all kept, and other rules for bots that name none but the classic ones.
std::vector<Setup> resolve_each_setup(const Arguments& arguments, const std::string& default_rules);

/// The one setup, under these rules whatever the bot's own, unless --rules is given.
Setup resolve_setup_under(Arguments arguments, const std::string& rules);
/// What `--bot BOT` gives under these rules. Errors name the flag.
Setup resolve_setup(const std::string& bot, const Rules& rules, const std::string& flag = "--bot");

/// Adds a --depth for each of a list such as 1..4 or 1,2,4.
void add_depths(std::string_view list, Arguments& arguments);

/// The name or path in a --bot, without the options attached to it.
std::string bot_source_in(const std::string& text);

}  // namespace minolab
