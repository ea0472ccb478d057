#include "experiments/system/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <map>

namespace minolab {
namespace {

std::atomic<bool> interrupted = false;
CancelFlag cancelled = false;

/// As they were before `catch_signals`.
std::map<int, struct sigaction> earlier_actions;

void handle(int signal, void (*handler)(int), int flags) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(signal, &action, nullptr);
}

void on_stop_signal(int /*signal*/) {
    interrupt();
    alarm(1);
}

}  // namespace

void catch_signals() {
    for (const int signal : {SIGALRM, SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
        if (!earlier_actions.contains(signal)) sigaction(signal, nullptr, &earlier_actions[signal]);
    }
    // An alarm each second fails any call that is stuck, such as the opening of a pipe that nobody reads.
    handle(SIGALRM, on_stop_signal, 0);
    for (const int signal : {SIGINT, SIGTERM}) handle(signal, on_stop_signal, SA_RESTART);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) handle(SIGHUP, on_stop_signal, SA_RESTART);  // unless under nohup
    std::signal(SIGXFSZ, SIG_IGN);
}

GuestSignals::~GuestSignals() {
    if (interrupted && !earlier_actions.empty()) alarm(0);
    for (const auto& [signal, action] : earlier_actions) sigaction(signal, &action, nullptr);
    earlier_actions.clear();
    interrupted = false;
    cancelled = false;
}

void interrupt() {
    interrupted = true;
    cancelled = true;
}

bool was_interrupted() { return interrupted; }

CancelFlag& cancel_flag() { return cancelled; }

}  // namespace minolab
