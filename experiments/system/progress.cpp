#include "experiments/system/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "experiments/io/numbers.hpp"
#include "reports/text/strings.hpp"

namespace minolab {
namespace {

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

/// A line that wraps cannot be rewritten.
std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

/// A closed or full stderr must not stop a run.
void write_out(const std::string& text) {
    std::fputs(((on_terminal() ? "\r\033[K" : "") + printable_lines(text)).c_str(), stderr);
}

}  // namespace

ProgressLine::ProgressLine(Progress start, std::optional<double> seconds_allowed)
    : start_(std::move(start)), seconds_allowed_(seconds_allowed) {}

ProgressLine::~ProgressLine() {
    if (shown_at_ > 0) write_out("");
}

void ProgressLine::update(const Progress& progress) {
    const double elapsed = seconds_since(started_);
    if (elapsed < shown_at_ + (on_terminal() ? 0.2 : shown_at_ == 0 ? 2 : 10)) return;
    shown_at_ = elapsed;

    std::string line =
        fmt::format("{} {}, {}/s", brief(progress.done), progress.unit, brief((progress.done - start_.done) / elapsed));
    double left = seconds_allowed_.value_or(INFINITY) - elapsed;
    if (const double gained = progress.fraction.value_or(0) - start_.fraction.value_or(0); gained > 0) {
        left = std::min(left, elapsed * (1 - *progress.fraction) / gained);
    }
    if (std::isfinite(left)) line += fmt::format(", {} left", brief_time(std::max(1.0, std::round(left))));
    if (!progress.note.empty()) line += "; " + progress.note;
    write_out(on_terminal() ? line.substr(0, terminal_width()) : line + "\n");
}

void tell(std::string_view message) { write_out(fmt::format("minolab: {}\n", message)); }

void warn_once(std::string_view warning) {
    static std::mutex mutex;
    static std::set<std::string> given;
    const std::scoped_lock lock(mutex);
    if (given.emplace(warning).second) tell("warning: " + std::string(warning));
}

}  // namespace minolab
