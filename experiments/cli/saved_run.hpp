// A run as its checkpoint alone tells of it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/cli/command.hpp"

namespace minolab {

struct SavedRun {
    const Command* command = nullptr;
    Json config;
    /// Version 0.1.0 saved none. Unless one can be worked out, the configuration has null for each limit.
    bool has_target = false;
    std::optional<double> checkpoint_seconds;
    std::set<std::string> folders;  ///< That it has been started from.
    Json machine;                   ///< That last ran it, if it is known.
    Json state;

    /// Takes no lock, and writes nothing. Throws InputError.
    static SavedRun read(const std::string& path);
};

/// The command that made this result, which for `status` and `resume` is that of the checkpoint.
const Command& command_of(const Json& result);

/// The flags that say how far the command's runs go.
std::vector<Flag> target_flags(const Command& command);

/// Runs `work`, and blames the checkpoint for JSON of the wrong shape.
void blaming_checkpoint(const std::string& path, const std::function<void()>& work);

/// The result so far of the command that saves it, with the keys `running` and `checkpoint`. No bot plays.
Json standing_of(const std::string& path, Isa isa);
/// What the file holds, be it a result or a checkpoint. `kind` is as for `read_json_file`.
Json result_in(const std::string& path, std::string_view kind, Isa isa);

}  // namespace minolab
