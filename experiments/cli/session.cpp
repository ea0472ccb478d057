#include "experiments/cli/session.hpp"

#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>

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
Json identity_of(const std::string& command, Json config) {
    // Where there are generations, `games` is the size of one and not the budget.
    config.erase(config.contains("generations") ? "generations" : "games");
    for (const char* budget : {"lines", "pieces", "deaths", "precision", "time", "work"}) config.erase(budget);
    if (config.contains("bot_file")) config["bot_file"].erase("rules");  // a path; the rules themselves are there too
    Json identity = {{"command", command}};
    identity.update(config);
    return identity;
}

}  // namespace

Session::Session(const Arguments& arguments, Isa isa, const Workers& workers, std::vector<std::string> command_line)
    : arguments_(arguments), isa_(isa), workers_(workers), command_line_(std::move(command_line)) {}

Json Session::execute(const Command& command, Json config) {
    command_ = command.name;
    const Clock::time_point started = Clock::now();
    const Json own = command.run(config, *this);
    Json result = {{"format", kResultFormat},
                   {"command", command.name},
                   {"config", config},
                   {"machine", machine_json()},
                   {"seconds", record_ ? record_->seconds : seconds_since(started)},
                   {"repeatable", !uses_move_time(config)},
                   {"interrupted", was_interrupted()}};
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
        options.checkpoint = &checkpoint.emplace(*path, identity_of(command_, config));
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
