#include "experiments/live/protocols/dialogue.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "experiments/system/line_reader.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"

namespace minolab {
namespace {

/// Returns false if a signal came first. The signal may go to another thread, so this one looks now and then.
bool wait_until_ready(int descriptor, short event) {
    constexpr int kMilliseconds = 50;
    pollfd file{descriptor, event, 0};
    while (!was_interrupted()) {
        if (poll(&file, 1, kMilliseconds) > 0) return true;
    }
    return false;
}

/// Returns false if nobody listens any more.
bool say_line(const std::string& line) {
    const std::string text = line + "\n";
    for (std::string_view rest = text; !rest.empty();) {
        if (!wait_until_ready(STDOUT_FILENO, POLLOUT)) return false;
        const ssize_t count = write(STDOUT_FILENO, rest.data(), rest.size());
        if (count >= 0) {
            rest.remove_prefix(count);
        } else if (errno == EPIPE) {
            return false;
        } else if (errno != EINTR && errno != EAGAIN) {
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        }
    }
    return true;
}

/// A host that never reads our stderr must not stall the game, so what finds that pipe full is dropped.
void complain_of_line(std::uint64_t number, const std::string& complaint) {
    pollfd errors{STDERR_FILENO, POLLOUT, 0};
    if (poll(&errors, 1, 0) > 0) tell(fmt::format("line {}: {}", number, complaint));
}

}  // namespace

void hold_dialogue(const std::optional<std::string>& greeting, std::size_t longest_line,
                   const std::function<Response(std::string_view line)>& hear) {
    catch_signals();
    std::signal(SIGPIPE, SIG_IGN);
    if (greeting && !say_line(*greeting)) return;
    LineReader reader(longest_line);
    std::uint64_t number = 0;
    for (bool is_open = true; is_open && wait_until_ready(STDIN_FILENO, POLLIN);) {
        is_open = reader.read_from(STDIN_FILENO);
        while (const std::optional<LineReader::Line> line = reader.take()) {
            ++number;
            if (line->is_too_long) {
                complain_of_line(number, fmt::format("it is longer than {} bytes, and is ignored", longest_line));
                continue;
            }
            const Response response = hear(line->text);
            for (const std::string& complaint : response.complaints) complain_of_line(number, complaint);
            if ((response.reply && !say_line(*response.reply)) || response.is_last) return;
        }
    }
}

}  // namespace minolab
