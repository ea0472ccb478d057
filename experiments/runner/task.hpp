// The one unit of work that threads and ranks are given.
#pragma once

#include <memory>

#include "experiments/io/json.hpp"
#include "search/base/budget.hpp"

namespace minolab {

/// Work that can be paused, moved to another machine and resumed. What it finally comes to never depends on where or
/// how often it paused.
class Task {
public:
    virtual ~Task() = default;

    /// Works until it is done or the deadline has passed. It stays whole if a search throws Cancelled.
    virtual void advance(Clock::time_point deadline) = 0;

    /// What a TaskFactory needs to make a task like this one, apart from its state.
    virtual Json recipe() const = 0;
    virtual Json save() const = 0;
    virtual void load(const Json& state) = 0;
};

/// Tells a loop when its time is up, reading the clock only once in many evaluations.
class Pacer {
public:
    /// A bot that `is_opaque` takes its time without evaluations to show for it.
    explicit Pacer(Clock::time_point deadline, bool is_opaque = false) : deadline_(deadline), is_opaque_(is_opaque) {}

    bool has_time_after(std::uint64_t evaluations) {
        constexpr std::uint64_t kEvaluationsBetweenLooks = 20'000;
        unchecked_ += evaluations + 1;
        if (unchecked_ < kEvaluationsBetweenLooks && !is_opaque_) return true;
        unchecked_ = 0;
        return Clock::now() < deadline_;
    }

private:
    Clock::time_point deadline_;
    bool is_opaque_;
    std::uint64_t unchecked_ = 0;
};

}  // namespace minolab
