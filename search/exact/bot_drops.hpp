// A bot's own moves, as a graph in which there is nothing to choose.
#pragma once

#include "search/exact/graph_builder.hpp"
#include "search/game/bot.hpp"

namespace minolab::exact {

/// The bot must outlive it. Listing throws InputError if the bot is caught moving by anything but the board and the
/// known pieces.
DropSource drops_of(const Bot& bot, const SmallGame& game);

}  // namespace minolab::exact
