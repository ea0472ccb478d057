// What a command runs with, beside its configuration: the machine, and the checkpoint.
#pragma once

#include <set>
#include "experiments/cli/command.hpp"
#include "experiments/runner/runner.hpp"

namespace minolab {

/// The version of the results' layout.
inline constexpr int kResultFormat = 1;

class Session {
public:
    /// `arguments` are for what never changes a result, such as the files to write.
    Session(const Arguments& arguments, Isa isa, const Workers& workers, std::vector<std::string> command_line);

    const Arguments& arguments() const { return arguments_; }
    Isa isa() const { return isa_; }
    const Workers& workers() const { return workers_; }

    /// Runs a command, and wraps what it returns in the keys that every result has.
    Json execute(const Command& command, Json config);

    /// Runs the experiment under the configuration's `time` or `work`, and records its work there if it is cut short.
    /// If time ends it, `wind_up` may leave it some last work, which has no limit.
    void run_long(Experiment& experiment, Json& config, const std::function<void()>& wind_up = {});

    /// Takes the place of --checkpoint, and gives --checkpoint-every its default. The checkpoint keeps those folders.
    void resume_from(const std::string& path, std::optional<double> every, std::set<std::string> folders);
    const std::optional<std::string>& checkpoint_path() const { return checkpoint_path_; }

    /// From now on `run_long` only loads this state of a checkpoint, which must outlive the session.
    void look_at(const Json& state) { seen_ = &state; }
    bool only_looks() const { return seen_ != nullptr; }

    /// As `run_long` left the experiment.
    struct Standing {
        Progress progress;
        bool is_finished = false;
    };
    const Standing& standing() const { return standing_; }

    /// The result is still printed, but the exit status is 1.
    void fail() { has_failed_ = true; }
    bool has_failed() const { return has_failed_; }

private:
    Json machine_json() const;
    void work_on(Experiment& experiment, const Json& config, RunOptions options, const std::function<void()>& wind_up);

    const Arguments& arguments_;
    Isa isa_;
    const Workers& workers_;
    std::vector<std::string> command_line_;
    const Command* command_ = nullptr;
    std::optional<std::string> checkpoint_path_;
    std::optional<double> checkpoint_seconds_;
    std::set<std::string> folders_;  ///< That the run has been started from, and so that its nets are named from.
    const Json* seen_ = nullptr;
    std::optional<RunRecord> record_;
    Standing standing_;
    bool has_failed_ = false;
};

}  // namespace minolab
