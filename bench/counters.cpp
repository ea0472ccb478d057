#include "counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace minolab::bench {

HardwareCounter::HardwareCounter(Event event) {
    perf_event_attr request{};
    request.size = sizeof(request);
    request.type = PERF_TYPE_HARDWARE;
    request.config = event == Event::Cycles ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_HW_INSTRUCTIONS;
    request.exclude_kernel = request.exclude_hv = 1;
    // A pinned counter counts all the time or fails to read. Any other may be shared out, and would count too little.
    request.pinned = 1;
    file_ = static_cast<int>(syscall(SYS_perf_event_open, &request, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
    if (file_ < 0) error_ = errno;
}

HardwareCounter::~HardwareCounter() {
    if (file_ >= 0) close(file_);
}

std::optional<std::uint64_t> HardwareCounter::read() const {
    std::uint64_t count = 0;
    if (file_ < 0 || ::read(file_, &count, sizeof(count)) != sizeof(count) || count == 0) return std::nullopt;
    return count;
}

std::string HardwareCounter::obstacle() const {
    if (read()) return "";
    if (error_ == EACCES || error_ == EPERM) return "not permitted (kernel.perf_event_paranoid must be 2 or less)";
    return "this machine offers none, as many virtual ones do not";
}

}  // namespace minolab::bench
