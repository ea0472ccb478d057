// When a search under way has to be abandoned.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

namespace minolab {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

inline Clock::time_point seconds_from_now(double seconds) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// Set from outside, by a signal handler for one, to stop every search that was given it.
using CancelFlag = std::atomic<bool>;

/// Threads report to it once for each batch of boards. Without a limit on evaluations they write nothing shared.
class Budget {
public:
    explicit Budget(const CancelFlag* cancel = nullptr, std::optional<std::uint64_t> evaluations = {},
                    std::optional<Clock::time_point> deadline = {})
        : cancel_(cancel), evaluations_(evaluations), deadline_(deadline) {}

    void spend(std::uint64_t evaluations) {
        const bool overdrawn = evaluations_ && (spent_ += evaluations) > *evaluations_;
        if (overdrawn || (deadline_ && Clock::now() > *deadline_) || is_cancelled()) exhausted_ = true;
    }

    bool counts() const { return evaluations_.has_value(); }
    bool is_exhausted() const { return exhausted_.load(std::memory_order_relaxed); }
    bool is_cancelled() const { return cancel_ != nullptr && cancel_->load(std::memory_order_relaxed); }

private:
    const CancelFlag* cancel_;
    std::optional<std::uint64_t> evaluations_;
    std::optional<Clock::time_point> deadline_;
    std::atomic<std::uint64_t> spent_ = 0;
    std::atomic<bool> exhausted_ = false;
};

}  // namespace minolab
