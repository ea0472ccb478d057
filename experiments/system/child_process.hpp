// A program that is spoken to in lines. It cannot block its parent, and does not outlive it.
#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

#include "experiments/system/line_reader.hpp"
#include "search/base/budget.hpp"

namespace minolab {

/// Destroying it kills the program, and all that the program has started.
class ChildProcess {
public:
    /// Throws std::system_error if no process can be started. Waits throw Cancelled once `cancel` is set.
    /// `words` begin with the program's path.
    ChildProcess(std::vector<std::string> words, std::size_t longest_line, const CancelFlag* cancel);

    /// Never waits: what the child has no room for is written during later waits.
    void send(std::string_view line);
    /// Nothing if the deadline has passed or its output has ended.
    std::optional<LineReader::Line> receive(Clock::time_point deadline);
    /// Closes its input, and gives it until the deadline to end by itself.
    void finish(Clock::time_point deadline);

    /// Waits for it to exit. As in a shell, 128 plus the signal if one ended it.
    int wait() { return group_.wait_for_last(); }

    bool has_ended() const { return has_ended_; }
    /// The bytes that it has yet to make room for.
    std::size_t unsent() const { return unsent_.size(); }
    /// The last line on its standard error, which is otherwise thrown away.
    const std::string& last_words() const { return last_words_; }

private:
    /// Both ends close with it, and in any program that is started.
    class Pipe {
    public:
        Pipe();
        ~Pipe();
        Pipe(const Pipe&) = delete;
        Pipe& operator=(const Pipe&) = delete;

        int reader = -1;
        int writer = -1;
    };
    /// The first process makes the group. It is killed whole, and its members are waited for.
    class Group {
    public:
        Group() = default;
        ~Group();
        Group(const Group&) = delete;
        Group& operator=(const Group&) = delete;

        /// `streams` become its standard input, output and error; -1 is /dev/null.
        void start(std::vector<std::string> words, std::array<int, 3> streams);
        int wait_for_last();

    private:
        std::vector<pid_t> members_;
    };

    void write_some();
    void wait_briefly(Clock::time_point deadline);

    const CancelFlag* cancel_;
    Pipe lifeline_, input_, output_, errors_;
    Group group_;
    LineReader lines_;
    LineReader error_lines_;
    std::string unsent_;
    std::string last_words_;
    bool has_ended_ = false;
};

}  // namespace minolab
