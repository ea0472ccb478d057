// The progress line on stderr, and warnings that do not garble it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "search/base/budget.hpp"

namespace minolab {

struct Progress {
    double done = 0;
    std::string_view unit;
    /// The part of the whole that is done, where the work has a known end.
    std::optional<double> fraction{};
    std::string note{};
};

/// On a terminal it rewrites one line; in a log it adds a line every ten seconds. Short runs show nothing.
class ProgressLine {
public:
    /// Rates are taken from `start`, the progress that a resumed run began with.
    explicit ProgressLine(Progress start = {}, std::optional<double> seconds_allowed = {});
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void update(const Progress& progress);

private:
    Progress start_;
    std::optional<double> seconds_allowed_;
    Clock::time_point started_ = Clock::now();
    double shown_at_ = 0;
};

/// Writes "minolab: " and the message to stderr.
void tell(std::string_view message);
/// The same as a warning, unless the process has given it before.
void warn_once(std::string_view warning);

}  // namespace minolab
