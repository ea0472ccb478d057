#include "experiments/system/signals.hpp"

#include <csignal>

namespace minolab {
namespace {

std::atomic<bool> interrupted = false;
CancelFlag cancelled = false;

}  // namespace

void catch_signals() {
    struct sigaction action {};
    action.sa_handler = [](int) { interrupt(); };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
    std::signal(SIGXFSZ, SIG_IGN);
}

void interrupt() {
    interrupted = true;
    cancelled = true;
}

bool was_interrupted() { return interrupted; }

CancelFlag& cancel_flag() { return cancelled; }

}  // namespace minolab
