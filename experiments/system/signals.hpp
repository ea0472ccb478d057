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

}  // namespace minolab
