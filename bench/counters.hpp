// The CPU's own counts of this thread's cycles and instructions, where Linux lets a user read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace minolab::bench {

class HardwareCounter {
public:
    enum class Event { Cycles, Instructions };

    explicit HardwareCounter(Event event);
    ~HardwareCounter();
    HardwareCounter(const HardwareCounter&) = delete;
    HardwareCounter& operator=(const HardwareCounter&) = delete;

    /// Since it was made.
    std::optional<std::uint64_t> read() const;
    /// Why it cannot be read, or nothing if it can.
    std::string obstacle() const;

private:
    int file_ = -1;
    int error_ = 0;
};

}  // namespace minolab::bench
