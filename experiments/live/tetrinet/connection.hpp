// Puts a client on a server, and keeps it there.
#pragma once

#include "experiments/live/tetrinet/client.hpp"
#include "search/base/budget.hpp"

namespace minolab::tetrinet {

struct ConnectionOptions {
    std::string host;
    int port = 0;
    std::optional<double> seconds{};  ///< For the whole run.
    /// How long it goes on trying without a login. By default briefly at first, and for ever once it has had one.
    std::optional<double> retry_seconds{};
};

/// Returns when the client has finished, the time is up or a signal comes, or with the reason why it cannot go on.
/// The bot thinks on the calling thread while another serves the socket, so that no search can time the client out.
/// `cancel` must be the flag that the bot watches.
std::optional<std::string> play_on_server(Client& client, const Bot& bot, CancelFlag& cancel,
                                          const ConnectionOptions& options);

}  // namespace minolab::tetrinet
