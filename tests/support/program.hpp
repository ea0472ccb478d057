// Runs the real minolab program, in a folder of its own.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

namespace minolab::test {

struct Finished {
    int status = 0;  ///< The exit status, or 128 plus the signal.
    std::string out;
    std::string err;
    long peak_kilobytes = 0;  ///< Of resident memory.

    nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// A temporary folder. Command lines are read by the shell there, with `minolab` on its path.
class Sandbox {
public:
    Sandbox();
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    class Process {
    public:
        Process(pid_t pid, std::filesystem::path log) : pid_(pid), log_(std::move(log)) {}
        ~Process();
        Process(const Process&) = delete;
        Process& operator=(const Process&) = delete;

        pid_t pid() const { return pid_; }
        Finished wait();
        Finished stop_with(int signal);

    private:
        pid_t pid_;
        std::filesystem::path log_;
    };

    /// The command takes the shell's place, so that signals reach it.
    Process start(const std::string& command_line);
    Finished run(const std::string& command_line) { return start(command_line).wait(); }
    /// Runs `minolab ARGUMENTS --json`, which must succeed.
    nlohmann::json result(const std::string& arguments);
    /// Runs `minolab ARGUMENTS`, which must exit with 2 and a message of a line or two that has each of the words.
    void check_refused(const std::string& arguments, std::initializer_list<std::string> words);

    std::filesystem::path path(const std::string& name) const { return folder_ / name; }
    std::string read(const std::string& name) const;
    void write(const std::string& name, const std::string& content) const;
    /// Waits until the file exists and differs from what it is now.
    void wait_for_change(const std::string& name) const;

private:
    std::filesystem::path folder_;
    int processes_ = 0;
};

/// A result without what tells of the machine and the clock.
nlohmann::json without_timings(nlohmann::json result);

/// With nulls for what version 0.1.0 did not count, as a run that it began has them.
nlohmann::json without_later_measures(nlohmann::json result);

}  // namespace minolab::test
