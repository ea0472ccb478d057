#include <fmt/format.h>

#include "experiments/cli/deaths.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/saved_run.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/text.hpp"

namespace minolab::commands::resume {
namespace {

/// Those that only some commands take. The checkpoint's own command parses them.
std::vector<Flag> passed_flags() {
    return {{"time", "T", "in all, the time already spent included. Any target given replaces the whole saved one"},
            {"lines", "N", "for endure"},
            {"deaths", "N", "for survival and sweep"},
            {"precision", "P", "for survival and sweep"},
            {"pieces", "N", "for sweep"},
            {"positions", "N", "for regret"},
            {"games", "N", "for arena"},
            {"generations", "N", "for tune"},
            {"samples", "N", "for train"},
            {"out_bot", "FILE", "save the bot of tune or train"},
            {"record", "FILE", "save the result of arena with the moves of some games"},
            {"record_games", "LIST", "which games (default: 1)"},
            judge_flag()};
}

bool takes(const Command& command, const std::string& flag) {
    // Regret has a --judge and tune has --games, which say what the run is.
    if (flag == "judge" || flag == "games") return std::ranges::count(command.may_change, flag) > 0;
    return std::ranges::count(command.flags, flag, &Flag::name) > 0;
}

std::string target_names(const Command& command) {
    std::vector<std::string> names;
    for (const Flag& flag : target_flags(command)) names.push_back(flag_named(flag.name));
    return join(names, " or ");
}

/// A limit that stayed beside a new one could end the run at once, so all go.
void set_target(const Arguments& arguments, const std::string& path, SavedRun& saved) {
    const Command& command = *saved.command;
    const std::vector<Flag> flags = target_flags(command);
    if (std::ranges::none_of(flags, [&](const Flag& flag) { return arguments.has(flag.name); })) {
        if (saved.has_target) return;
        throw InputError(fmt::format("checkpoint {} is from a version that did not save how far {} was to go; give {}",
                                     in_quotes(path), command.name, target_names(command)));
    }
    for (const Flag& flag : flags) {
        const std::optional<std::string> text = arguments.find(flag.name);
        saved.config[flag.name] = text ? at_place(flag_named(flag.name), [&] { return flag.parse(*text); }) : Json();
    }
}

Json run(Json& /*config*/, Session& session) {
    const Arguments& arguments = session.arguments();
    const std::string path = *arguments.find("operands");
    SavedRun saved = SavedRun::read(path);
    saved.state = nullptr;  // it is read again, under the lock
    const Command& command = *saved.command;
    for (const Flag& flag : passed_flags()) {
        if (!arguments.has(flag.name) || takes(command, flag.name)) continue;
        throw InputError(fmt::format("{} is not for resuming {}, whose target is {}", flag_named(flag.name),
                                     command.name, target_names(command)));
    }
    set_target(arguments, path, saved);
    at_place("checkpoint " + in_quotes(path), [&] { check_commands(saved.config, arguments); });

    session.resume_from(path, saved.checkpoint_seconds, saved.folders);
    Json result;
    blaming_checkpoint(path, [&] {
        configure_judge(arguments, saved.config);
        result = session.execute(command, saved.config);
    });
    if (takes(command, "out_bot") && !arguments.has("out_bot"))
        tell("no bot file was written; to get one, resume again with --out-bot FILE");
    return result;
}

}  // namespace

Command command() {
    std::vector<Flag> flags = passed_flags();
    flags.insert(flags.end(), {{"checkpoint_every", "T", "how often to save (default: as before)"},
                               {"allow_commands", "", "start the outside bots that the file names"}});
    return {.name = "resume",
            .summary = "Go on from a checkpoint alone, to its target or a larger one.",
            .examples = {"minolab resume night.ckpt", "minolab resume night.ckpt --time 16h --out night.json"},
            .flags = flags,
            .operand_name = "FILE",
            .run = run,
            .text = [](const Json& result) { return command_of(result).text(result); },
            .csv_rows = [](const Json& result) { return csv_rows_of(command_of(result), result); },
            .repeats = false};
}

}  // namespace minolab::commands::resume
