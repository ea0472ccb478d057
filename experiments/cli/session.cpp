#include "experiments/cli/session.hpp"

#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/outside.hpp"
#include "experiments/cli/setups.hpp"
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
    : arguments_(arguments), isa_(isa), workers_(workers), command_line_(std::move(command_line)) {}

Json Session::execute(const Command& command, Json config) {
    command_ = &command;
    check_commands(config, arguments_);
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
    if (const auto every = arguments_.find("checkpoint_every")) {
        if (!arguments_.has("checkpoint")) throw InputError("--checkpoint-every needs --checkpoint FILE");
        options.checkpoint_seconds = at_place("--checkpoint-every", [&] { return parse_seconds(*every); });
    }
    std::optional<Checkpoint> checkpoint;
    if (const auto path = arguments_.find("checkpoint")) {
        options.checkpoint = &checkpoint.emplace(*path, identity_of(*command_, config), causes_of(*command_));
    }

    record_ = run(experiment, workers_, options);
    if (wind_up && !experiment.is_finished() && !was_interrupted()) {
        wind_up();
        record_ = run(experiment, workers_, {{}, options.checkpoint, options.checkpoint_seconds, &*record_});
    }
    if (record_->checkpoint_failed) fail();
    if (options.seconds || !experiment.is_finished()) config["work"] = experiment.work();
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
