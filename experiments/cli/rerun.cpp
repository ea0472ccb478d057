#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"

namespace minolab::commands::rerun {
namespace {

/// Keys that tell of the machine and the clock, or of the run and not its outcome. The Pareto front rests on timings,
/// and Kubisme's log quotes them.
constexpr std::array kUnrepeatableKeys = {"config",
                                          "machine",
                                          "seconds",
                                          "interrupted",
                                          "running",
                                          "checkpoint",
                                          "isa",
                                          "isas",
                                          "threads",
                                          "ns_per_evaluation",
                                          "ms_per_move",
                                          "ms_per_move_p99",
                                          "ms_per_move_interval",
                                          "seconds_needed",
                                          "pareto",
                                          "log",
                                          "record"};

/// A run that version 0.1.0 began has null for the measures that it did not count from the start.
void drop_uncounted(Json& saved) {
    if (!saved.contains("keys") || !saved["keys"].is_null()) return;
    saved.erase("attack_interval");
    for (auto member = saved.begin(); member != saved.end();)
        member = member->is_null() ? saved.erase(member) : std::next(member);
}

/// Drops those keys from both, and from `fresh` any that the version which saved the result did not have.
void keep_comparable(Json& saved, Json& fresh) {
    if (saved.is_array() && fresh.is_array()) {
        for (std::size_t i = 0; i < std::min(saved.size(), fresh.size()); ++i) keep_comparable(saved[i], fresh[i]);
    }
    if (!saved.is_object() || !fresh.is_object()) return;
    for (const char* key : kUnrepeatableKeys) saved.erase(key);
    drop_uncounted(saved);
    if (saved.value("timed", Json()) == true) saved = Json::object();
    for (auto member = fresh.begin(); member != fresh.end();) {
        const auto twin = saved.find(member.key());
        if (twin != saved.end()) keep_comparable(*twin, *member);
        member = twin == saved.end() ? fresh.erase(member) : std::next(member);
    }
}

/// What a result without a revision of its `statistics` has otherwise: the intervals of ratios, the verdicts on those
/// and on recalled figures, some claims' names, and an unrounded Elo. The counts behind them are still compared.
constexpr auto kCorrectedKeys = std::to_array<std::pair<std::string_view, const char*>>({
    {"ratio", "interval"},
    {"gain", "interval"},
    {"gain", "verdict"},
    {"elo", "value"},
    {"claims", "interval"},
    {"claims", "verdict"},
    {"claims", "expected"},
    {"claims", "name"},
});

/// `key` is the one that `json`, or the list that holds it, is under.
void drop_corrected(Json& json, std::string_view key) {
    if (!json.is_structured() || key == "config" || key == "record") return;
    for (const auto& part : json.items()) drop_corrected(part.value(), json.is_array() ? key : part.key());
    for (const auto& [parent, child] : kCorrectedKeys) {
        if (parent == key && json.is_object()) json.erase(child);
    }
}

/// A death that version 0.1.0 recorded, or began to, starts at another move. The moves that both have are compared.
void keep_common_moves(Json& saved, Json& fresh) {
    for (std::size_t i = 0; saved.is_array() && i < std::min(saved.size(), fresh.size()); ++i) {
        if (!saved[i].contains("steps") || saved[i].value("from_calm", Json()) == true) continue;
        saved[i].erase("from_calm");
        Json& then = saved[i]["steps"];
        Json& now = fresh[i]["steps"];
        if (!then.is_array() || then.empty()) continue;
        const auto common = static_cast<std::ptrdiff_t>(std::min(then.size(), now.size()));
        for (Json* steps : {&then, &now}) steps->erase(steps->begin(), steps->end() - common);
    }
}

const Command& command_to_repeat(Json& saved) {
    if (!saved["format"].is_number() || !saved["command"].is_string() || !saved["config"].is_object()) {
        throw InputError("this is not a minolab result; save one with --out FILE");
    }
    if (saved["format"] != kResultFormat) {
        throw InputError(fmt::format("it has format {}, and this minolab reads {}; use a newer one",
                                     saved["format"].dump(), kResultFormat));
    }
    const Command* const command = command_named(lower_case(saved["command"].get<std::string>()));
    if (command != nullptr && !command->live_rules.empty())
        throw InputError("it was played live against others, so it cannot repeat");
    // The session decides whether an outside bot may be started.
    if (saved.value("repeatable", Json()) == false && commands_in(saved["config"]).empty()) {
        throw InputError("it was made with --move-time, so it cannot repeat; use --nodes for a budget that does");
    }
    if (command == nullptr || command->run == nullptr || !command->repeats) {
        throw InputError(fmt::format("a result of {} is not one that can be repeated",
                                     in_quotes(saved["command"].get<std::string>())));
    }
    saved["command"] = command->name;
    return *command;
}

void configure(const Arguments& arguments, Json& config) { config["file"] = *arguments.find("operands"); }

Json run(Json& config, Session& session) {
    const std::string path = config["file"];
    Json saved = read_json_file(path, "result");
    Json fresh = at_place(printable(path), [&] {
        try {
            const Command& command = command_to_repeat(saved);
            // Through text, so that a NaN is the null that it was saved as.
            return Json::parse(to_text(session.execute(command, checked_config(command, saved["config"]))));
        } catch (const Json::exception& error) {
            throw InputError(fmt::format("its config is damaged: {}", printable(error.what())));
        }
    });
    const Json command = saved["command"];
    if (was_interrupted()) return {{"repeated", command}, {"matches", nullptr}, {"difference", nullptr}};

    if (!saved.contains("statistics")) drop_corrected(saved, "");
    if (saved.contains("death_records") && fresh.contains("death_records"))
        keep_common_moves(saved["death_records"], fresh["death_records"]);
    keep_comparable(saved, fresh);
    for (const char* heading : {"format", "command", "repeatable"}) {
        saved.erase(heading);
        fresh.erase(heading);
    }
    if (fresh.empty())
        throw InputError(fmt::format("{}: it has a config, but no result to compare with", printable(path)));
    const std::string difference = first_difference(fresh, saved);
    if (!difference.empty()) session.fail();
    return {{"repeated", command},
            {"matches", difference.empty()},
            {"difference", difference.empty() ? Json() : Json(difference)}};
}

std::string text(const Json& result) {
    const std::string verdict = result["matches"].is_null() ? "nothing was compared"
                                : result["matches"]         ? "everything but timings matches"
                                                    : "MISMATCH: now " + result["difference"].get<std::string>();
    return fmt::format("Repeated {} of {} in {}: {}.\n", result["repeated"].get<std::string>(),
                       in_quotes(result["config"]["file"].get<std::string>()), brief_time(result["seconds"]), verdict);
}

}  // namespace

Command command() {
    return {.name = "rerun",
            .summary = "Repeat a saved result from its own config, and exit with 1 if it differs.",
            .examples = {"minolab rerun result.json", "minolab rerun result.json --isa scalar --threads 1"},
            .flags = {{"allow_commands", "", "start the outside bots that the file names; their games may differ"}},
            .operand_name = "FILE",
            .configure = configure,
            .run = run,
            .text = text,
            .repeats = false};
}

}  // namespace minolab::commands::rerun
