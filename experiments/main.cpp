// Runs a command, prints its result, and turns every way of failing into its exit status.
#include <cstdio>
#include <system_error>

#include "experiments/cli/execution.hpp"
#include "experiments/system/signals.hpp"
#include "experiments/tasks.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

void print(const std::string& text, const Json& /*result*/) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
}

template <class Work>
ExitStatus guarded(Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        tell(error.what());
        return kBadInput;
    } catch (const Cancelled& error) {
        tell(error.what());
        return kInterrupted;
    } catch (const std::exception& error) {
        tell(error.what());
        return kFailed;
    }
}

}  // namespace
}  // namespace minolab

int main(int argc, char** argv) {
    using namespace minolab;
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
