// Finding the nets that bots name. A result or a checkpoint holds only a net's name and CRC, so the process keeps every
// net that it has met, and hands those to the other ranks.
#pragma once

#include <set>

#include "experiments/formats/builtin.hpp"
#include "experiments/io/document.hpp"
#include "search/net/bot_nets.hpp"

namespace minolab {

/// Reads a net's file, and keeps it.
SharedNet keep_net(std::string_view bytes);
/// The files of the kept nets that are not built in and whose CRCs are not yet in `sent`. It adds those.
std::vector<std::string> unsent_nets(std::set<std::string>& sent);

/// Keeps each net that a saved configuration names and that is found from one of these folders, or in one.
void keep_nets_named_in(const Json& config, const std::vector<std::string>& folders);

/// A bot's `net`: a name, a path from `folder` or a table of `file` and `crc32`, or a list of those.
std::vector<NamedNet> read_nets(const Node& nets, const std::string& folder);
/// One for all the nets, or one for each.
void read_net_weights(const Node& weights, BotNets& nets);
/// A bot's keys `net` and `net_weight`.
Json nets_json(const BotNets& nets);

}  // namespace minolab
