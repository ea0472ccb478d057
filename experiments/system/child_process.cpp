#include "experiments/system/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <utility>

#include "search/base/error.hpp"

namespace minolab {
namespace {

constexpr std::size_t kLongestLastWords = 1000;

void close_end(int& descriptor) {
    if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

/// Without the words of an MPI launcher, by which a child would take itself for a rank of this job.
std::vector<char*> child_environment() {
    std::vector<char*> kept;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (!text.starts_with("PMI_") && !text.starts_with("PMIX_") && !text.starts_with("OMPI_"))
            kept.push_back(*entry);
    }
    kept.push_back(nullptr);
    return kept;
}

}  // namespace

ChildProcess::Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    reader = ends[0];
    writer = ends[1];
}

ChildProcess::Pipe::~Pipe() {
    close_end(reader);
    close_end(writer);
}

void ChildProcess::Group::start(std::vector<std::string> words, std::array<int, 3> streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; const int stream : streams) {
        stream < 0 ? posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0)
                   : posix_spawn_file_actions_adddup2(&actions, stream, target);
        ++target;
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, members_.empty() ? 0 : members_.front());

    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t pid = 0;
    const int error =
        posix_spawn(&pid, arguments[0], &actions, &attributes, arguments.data(), child_environment().data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
    members_.push_back(pid);
}

int ChildProcess::Group::wait_for_last() {
    int status = 0;
    while (waitpid(members_.back(), &status, 0) < 0 && errno == EINTR) {
    }
    members_.pop_back();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

ChildProcess::Group::~Group() {
    if (!members_.empty()) kill(-members_.front(), SIGKILL);
    while (!members_.empty()) {
        kill(members_.back(), SIGKILL);  // it may have left the group
        wait_for_last();
    }
}

ChildProcess::ChildProcess(std::vector<std::string> words, std::size_t longest_line, const CancelFlag* cancel)
    : cancel_(cancel), lines_(longest_line), error_lines_(kLongestLastWords) {
    // The group's leader waits on a pipe that only this process can write to. If this process is killed outright, the
    // pipe closes, and the leader takes the group down.
    group_.start({"/bin/sh", "-c", "read -r line; kill -s KILL 0"}, {lifeline_.reader, -1, -1});
    group_.start(std::move(words), {input_.reader, output_.writer, errors_.writer});
    // The reading end of its input stays open here, so that writing to a dead child raises no SIGPIPE.
    for (int* end : {&lifeline_.reader, &output_.writer, &errors_.writer}) close_end(*end);
    fcntl(input_.writer, F_SETFL, O_NONBLOCK);
}

void ChildProcess::send(std::string_view line) {
    unsent_.append(line) += '\n';
    write_some();
}

std::optional<LineReader::Line> ChildProcess::receive(Clock::time_point deadline) {
    // One look is taken even after the deadline: the answer may have come while this process was not running.
    for (bool is_last_look = false;;) {
        if (Budget(cancel_).is_cancelled()) throw Cancelled();
        if (std::optional<LineReader::Line> line = lines_.take()) return line;
        if (has_ended_ || is_last_look) return std::nullopt;
        is_last_look = Clock::now() >= deadline;
        wait_briefly(deadline);
    }
}

void ChildProcess::finish(Clock::time_point deadline) {
    close_end(input_.writer);
    while (!has_ended_ && Clock::now() < deadline) {
        wait_briefly(deadline);
        while (lines_.take()) {
        }
    }
}

void ChildProcess::write_some() {
    const ssize_t written = write(input_.writer, unsent_.data(), unsent_.size());
    if (written > 0) unsent_.erase(0, written);
}

void ChildProcess::wait_briefly(Clock::time_point deadline) {
    constexpr std::int64_t kLongestWait = 50;  // milliseconds between looks at the cancel flag
    const std::int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    std::array<pollfd, 3> watched = {
        {{output_.reader, POLLIN, 0}, {errors_.reader, POLLIN, 0}, {unsent_.empty() ? -1 : input_.writer, POLLOUT, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(std::clamp<std::int64_t>(left, 0, kLongestWait)));
    if (watched[0].revents != 0) has_ended_ = !lines_.read_from(output_.reader);
    if (watched[1].revents != 0 && !error_lines_.read_from(errors_.reader)) close_end(errors_.reader);
    if (watched[2].revents != 0) write_some();
    while (std::optional<LineReader::Line> line = error_lines_.take()) {
        if (!line->text.empty()) last_words_ = std::move(line->text);
    }
}

}  // namespace minolab
