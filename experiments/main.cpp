// Runs a command, prints its result, and turns every way of failing into its exit status.
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <mutex>
#include <system_error>

#include "experiments/cli/execution.hpp"
#include "experiments/system/signals.hpp"
#include "experiments/tasks.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

// UCX, which many an MPI loads, takes SIGHUP for itself before main, even under nohup. This runs earlier still.
struct sigaction first_hangup_action {};
[[gnu::section(".preinit_array"), gnu::used]] void (*const kNoteHangupAction)() = [] {
    sigaction(SIGHUP, nullptr, &first_hangup_action);
};

void print(const std::string& text, const Json& /*result*/) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
}

constexpr const char* kOutOfMemory = "minolab: out of memory; ask for less at once, or raise the limit (ulimit -v)\n";

template <class Work>
ExitStatus guarded(Work work) {
    ExitStatus status = kFailed;
    try {
        return work();
    } catch (const std::bad_alloc&) {
        std::fputs(kOutOfMemory, stderr);
    } catch (const InputError& error) {
        tell(error.what());
        status = kBadInput;
    } catch (const std::exception& error) {
        tell(error.what());
        if (std::strstr(error.what(), "pthread_create") != nullptr)
            tell("there is no memory for more threads, or a limit on them; lower --threads");
    }
    return was_interrupted() ? kInterrupted : status;
}

/// For what nothing can catch: a thread of oneTBB's that cannot start the next, or a destructor that needs memory.
[[noreturn]] void end_in_words() {
    const bool lacks_memory = errno == ENOMEM;
    static std::recursive_mutex first;
    first.lock();  // for good, since other threads may fail too
    if (std::current_exception()) std::_Exit(guarded([]() -> ExitStatus { throw; }));
    if (!lacks_memory) std::abort();
    std::fputs(kOutOfMemory, stderr);
    std::_Exit(kFailed);
}

}  // namespace
}  // namespace minolab

int main(int argc, char** argv) {
    using namespace minolab;
    sigaction(SIGHUP, &first_hangup_action, nullptr);
    std::set_terminate(end_in_words);
    return guarded([&] {
        const Cluster cluster;
        if (cluster.rank() != 0) {
            catch_signals();
            serve(cluster, task_factory());
            return kDone;
        }
        const ExitStatus status = guarded([&] { return run_command({argv, argv + argc}, &cluster, print); });
        dismiss(cluster);
        return status;
    });
}
