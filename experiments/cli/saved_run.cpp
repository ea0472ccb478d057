#include "experiments/cli/saved_run.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "experiments/cli/session.hpp"
#include "experiments/formats/net_store.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/formats/stand_ins.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

void read_run(Json file, const std::string& path, SavedRun& saved) {
    saved.config = std::move(file["identity"]);
    saved.state = std::move(file["state"]);
    const std::string name = saved.config.at("command");
    saved.config.erase("command");
    saved.command = command_named(name);
    if (saved.command == nullptr || saved.command->may_change.empty())
        throw InputError(fmt::format("it is of {}, which is no long command of this minolab", in_quotes(name)));
    expect_sound(!saved.config.contains("work"), "configuration");

    const Json request = saved.state.value("request", Json::object());
    Json target = request.value("target", Json());
    saved.has_target = !target.is_null();
    if (!saved.has_target && saved.command->target_in != nullptr) {
        target = saved.command->target_in(saved.config, saved.state.at("experiment"));
        saved.has_target = std::ranges::any_of(target_flags(*saved.command),
                                               [&](const Flag& flag) { return target.contains(flag.name); });
    }

    for (const std::string& key : saved.command->may_change) {
        if (target.contains(key)) saved.config[Json::json_pointer("/" + key)] = target[key];
    }
    if (const Json every = request.value("checkpoint_every", Json()); !every.is_null())
        saved.checkpoint_seconds = Node::from_json(every, "checkpoint_every").parse_with(parse_seconds);
    saved.machine = request.value("machine", Json::object());

    request.value("folders", Json::array()).get_to(saved.folders);
    std::vector<std::string> folders(saved.folders.begin(), saved.folders.end());
    folders.push_back(std::filesystem::path(real_path(path)).parent_path());
    keep_nets_named_in(saved.config, folders);

    bring_up_to_date(saved.config);
    saved.config = checked_config(*saved.command, std::move(saved.config));
}

/// Null if the file has just gone.
Json seconds_since_saved(const std::string& path) {
    std::error_code error;
    const auto saved_at = std::filesystem::last_write_time(path, error);
    if (error) return nullptr;
    return std::max(std::chrono::duration<double>(decltype(saved_at)::clock::now() - saved_at).count(), 0.0);
}

Json progress_json(const SavedRun& saved, const Session::Standing& standing, double seconds) {
    double fraction = standing.progress.fraction.value_or(0);
    if (const Json& time = saved.config["time"]; !time.is_null())
        fraction = std::max(fraction, seconds / time.get<double>());
    fraction = standing.is_finished ? 1 : std::min(fraction, 1.0);
    const bool has_end = saved.has_target && fraction > 0;
    return {{"finished", saved.has_target ? Json(standing.is_finished) : Json()},
            {"done", standing.progress.done},
            {"unit", standing.progress.unit},
            {"fraction", has_end ? Json(fraction) : Json()},
            {"seconds_left", has_end ? Json(seconds * (1 - fraction) / fraction) : Json()}};
}

Json look_at(SavedRun saved, Isa isa) {
    saved.config.erase("judge");  // which would take as long as it liked
    // Of a run whose target is lost, this much is known: it got so far in that time.
    if (!saved.has_target) saved.config["time"] = saved.state.at("seconds").get<double>();
    const Arguments none;
    const Workers workers;
    Session session(none, isa, workers, {});
    session.look_at(saved.state);
    Json result = session.execute(*saved.command, saved.config);
    for (const auto& fact : result["machine"].items()) {
        const Json then = saved.machine.value(fact.key(), Json());
        if (then.type() == fact.value().type() || (then.is_number_integer() && fact.value().is_number()))
            fact.value() = then;
    }
    Json progress = progress_json(saved, session.standing(), result["seconds"]);
    result["checkpoint"] = std::move(progress);
    return result;
}

}  // namespace

SavedRun SavedRun::read(const std::string& path) {
    constexpr const char* kWrongFile = "name the file that a run's --checkpoint saved";
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        throw InputError(fmt::format("{} {}; {}", in_quotes(path),
                                     std::filesystem::exists(path, ignored) ? "is not a plain file" : "does not exist",
                                     kWrongFile));
    }
    Json file =
        read_checkpoint(path, is_checkpoint(path) ? "use a sound copy of it, or start the run afresh" : kWrongFile);
    SavedRun saved;
    blaming_checkpoint(
        path, [&] { at_place("checkpoint " + in_quotes(path), [&] { read_run(std::move(file), path, saved); }); });
    return saved;
}

const Command& command_of(const Json& result) { return *command_named(result["command"].get<std::string>()); }

std::vector<Flag> target_flags(const Command& command) {
    std::vector<Flag> flags = command.flags;
    std::erase_if(flags, [&](const Flag& flag) {
        return flag.parse == nullptr || std::ranges::count(command.may_change, flag.name) == 0;
    });
    return flags;
}

void blaming_checkpoint(const std::string& path, const std::function<void()>& work) {
    try {
        work();
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("checkpoint {} is damaged, and is left untouched: {}", in_quotes(path),
                                     printable(error.what())));
    }
}

Json standing_of(const std::string& path, Isa isa) {
    // In this order, so that a run that is said to have ended is shown as it ended.
    const bool is_running = is_checkpoint_in_use(path);
    if (std::error_code ignored; is_running && !std::filesystem::exists(path, ignored))
        throw InputError(fmt::format("the run of {} has not saved yet; try again later", in_quotes(path)));
    const Json age = seconds_since_saved(path);
    const StandIns stand_ins;
    SavedRun saved = SavedRun::read(path);
    Json result;
    blaming_checkpoint(path, [&] {
        result = at_place("checkpoint " + in_quotes(path), [&] { return look_at(std::move(saved), isa); });
    });
    result["checkpoint"].update({{"file", path}, {"seconds_since_saved", age}});
    result["running"] = is_running;
    return result;
}

Json result_in(const std::string& path, std::string_view kind, Isa isa) {
    return is_checkpoint(path) ? standing_of(path, isa) : read_json_file(path, kind);
}

}  // namespace minolab
