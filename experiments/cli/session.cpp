#include "experiments/cli/session.hpp"

#include <tbb/task_arena.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "experiments/cli/outside.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/system/machine.hpp"
#include "experiments/system/signals.hpp"

namespace minolab {
namespace {

bool uses_move_time(const Json& config) {
    if (config.is_object() && config.contains("move_time")) return !config["move_time"].is_null();
    return config.is_structured() && std::ranges::any_of(config, uses_move_time);
}

/// All that a resumed run must share with the one that it continues.
Json identity_of(const Command& command, const Json& config) {
    Json identity = {{"command", command.name}};
    identity.update(config);
    identity.erase("work");
    for (const std::string& key : command.may_change) {
        const Json::json_pointer path("/" + key);
        if (identity.contains(path)) identity[path.parent_pointer()].erase(path.back());
    }
    return identity;
}

/// The rest of its configuration.
Json target_of(const Command& command, const Json& config) {
    Json target = Json::object();
    for (const std::string& key : command.may_change) {
        if (const Json::json_pointer path("/" + key); config.contains(path)) target[key] = config[path];
    }
    return target;
}

/// Each comes before those whose defaults follow from it: --nodes sets the depth, and the size sets the death.
std::vector<Cause> causes_of(const Command& command) {
    std::vector<Cause> causes = {{"/command/", ""},
                                 {"/opponent/bot/name/", "--opponent"},
                                 {"/guide/", "--guide"},
                                 {"/bot/name/", "--bot"},
                                 {"/bot/net/", "--bot"},
                                 {"/rules/name/", "--rules"},
                                 {"/search/search/", "--search"}};
    const auto add = [&](const std::string& name) { causes.push_back({"/" + name + "/", flag_named(name)}); };
    for (const char* name : {"nodes", "move_time", "piece_odds", "size"}) add(name);
    for (const std::vector<Flag>& flags : {game_flags(), command.flags, bot_flags()}) {
        for (const Flag& flag : flags) {
            if (flag.name != "rules" && flag.name != "bot" && flag.name != "search" && flag.name != "death")
                add(flag.name);
        }
    }
    causes.insert(causes.end(),
                  {{"/rules/", "--rules"}, {"/weights/", "--bot"}, {"/terms/", "--bot"}, {"/death/", "--death"}});
    return causes;
}

}  // namespace

Session::Session(const Arguments& arguments, Isa isa, const Workers& workers, std::vector<std::string> command_line)
    : arguments_(arguments),
      isa_(isa),
      workers_(workers),
      command_line_(std::move(command_line)),
      checkpoint_path_(arguments.find("checkpoint")) {}

void Session::resume_from(const std::string& path, std::optional<double> every, std::set<std::string> folders) {
    folders_ = std::move(folders);
    checkpoint_path_ = path;
    checkpoint_seconds_ = every;
}

Json Session::execute(const Command& command, Json config) {
    command_ = &command;
    if (!only_looks()) check_commands(config, arguments_);
    const Clock::time_point started = Clock::now();
    Json own = command.run(config, *this);
    Json result = {{"format", kResultFormat},
                   {"command", command.name},
                   {"config", config},
                   {"machine", machine_json()},
                   {"seconds", record_ ? record_->seconds : seconds_since(started)},
                   {"repeatable", !uses_move_time(config)},
                   {"interrupted", was_interrupted()}};
    if (own.contains("machine")) result["machine"].update(own["machine"]);
    own.erase("machine");
    result.update(own);
    return result;
}

void Session::run_long(Experiment& experiment, Json& config, const std::function<void()>& wind_up) {
    RunOptions options;
    const bool has_work = config.contains("work");
    if (has_work) {
        experiment.limit_to(config["work"]);
    } else if (!config.at("time").is_null()) {
        options.seconds = config["time"].get<double>();
    }
    if (only_looks()) {
        record_ = restore(experiment, *seen_);
    } else {
        work_on(experiment, config, options, wind_up);
    }
    const bool is_time_up = options.seconds && record_->seconds >= *options.seconds;
    if (only_looks() && is_time_up && wind_up && !experiment.is_finished()) wind_up();
    standing_ = {experiment.progress(), experiment.is_finished() || (is_time_up && !wind_up)};
    if (options.seconds || !experiment.is_finished()) config["work"] = experiment.work();
}

void Session::work_on(Experiment& experiment, const Json& config, RunOptions options,
                      const std::function<void()>& wind_up) {
    if (const auto every = arguments_.find("checkpoint_every")) {
        if (!checkpoint_path_) throw InputError("--checkpoint-every needs --checkpoint FILE");
        checkpoint_seconds_ = at_place("--checkpoint-every", [&] { return parse_seconds(*every); });
    }
    options.checkpoint_seconds = checkpoint_seconds_.value_or(options.checkpoint_seconds);
    options.saves_early = !checkpoint_seconds_;
    std::optional<Checkpoint> checkpoint;
    Json request;
    if (checkpoint_path_) {
        options.checkpoint =
            &checkpoint.emplace(*checkpoint_path_, identity_of(*command_, config), causes_of(*command_));
        std::error_code ignored;
        folders_.insert(std::filesystem::current_path(ignored).string());
        // Through text, since a path need not be UTF-8.
        request = Json::parse(to_text({{"target", target_of(*command_, config)},
                                       {"checkpoint_every", or_null(checkpoint_seconds_)},
                                       {"folders", folders_},
                                       {"machine", machine_json()}}));
        options.request = &request;
    }

    record_ = run(experiment, workers_, options);
    if (wind_up && !experiment.is_finished() && !was_interrupted()) {
        wind_up();
        options.seconds.reset();
        options.earlier = &*record_;
        record_ = run(experiment, workers_, options);
    }
    if (record_->checkpoint_failed) fail();
}

Json Session::machine_json() const {
    Json machine = {{"cpu", cpu_name()},
                    {"isa", name_of(isa_)},
                    {"threads", tbb::this_task_arena::max_concurrency()},
                    {"ranks", workers_.ranks()},
                    {"compiler", MINOLAB_COMPILER},
                    {"build_type", MINOLAB_BUILD_TYPE},
                    {"version", MINOLAB_VERSION},
                    {"command_line", command_line_}};
    if (record_) machine["progress"] = record_->history;
    return machine;
}

}  // namespace minolab
