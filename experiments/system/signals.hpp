// Stopping cleanly on Ctrl-C, SIGTERM and SIGHUP.
#pragma once

#include "search/base/budget.hpp"

namespace minolab {

/// From here on those signals set the two flags below, and a file over its size limit is an error, not a kill.
void catch_signals();

/// Does what such a signal does.
void interrupt();
bool was_interrupted();

/// Searches watch this. An interruption sets it, and so does the end of a run's time.
CancelFlag& cancel_flag();

/// For a run inside another program. When it ends, that program has its own handlers again, and the flags are clear.
class GuestSignals {
public:
    GuestSignals() = default;
    ~GuestSignals();
    GuestSignals(const GuestSignals&) = delete;
    GuestSignals& operator=(const GuestSignals&) = delete;
};

}  // namespace minolab
