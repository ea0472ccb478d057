#include "experiments/runner/runner.hpp"

#include <fmt/format.h>

#include <cmath>
#include <future>
#include <nlohmann/json.hpp>

#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/system/signals.hpp"

namespace minolab {
namespace {

/// Cancels the searches under way when the time is up, so that a slow move cannot overrun it.
class Alarm {
public:
    explicit Alarm(std::optional<double> seconds) {
        if (!seconds) return;
        watch_ = std::async(std::launch::async, [at = seconds_from_now(*seconds), off = off_.get_future()] {
            if (off.wait_until(at) == std::future_status::timeout) cancel_flag() = true;
        });
    }
    ~Alarm() {
        off_.set_value();
        if (watch_.valid()) watch_.wait();
        cancel_flag() = was_interrupted();
    }
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;

private:
    std::promise<void> off_;
    std::future<void> watch_;
};

void remember(RunRecord& record, double done) {
    constexpr std::size_t kMostPoints = 200;
    auto& history = record.history;
    // The last point is always the latest. It stays only if it is far enough from the one before.
    if (history.size() >= 2 &&
        history.back().first - history[history.size() - 2].first < 2 * record.seconds / kMostPoints) {
        history.pop_back();
    }
    history.emplace_back(record.seconds, done);
    if (history.size() > kMostPoints) {
        for (std::size_t i = 0; 2 * i < history.size(); ++i) history[i] = history[2 * i];
        history.resize((history.size() + 1) / 2);
    }
}

void as_damage(const std::function<void()>& read) {
    try {
        read();
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("it is damaged, and is left untouched: {}", printable(error.what())));
    }
}

/// Sets `has_new_target` if the checkpoint names another than the request does.
RunRecord resume(Experiment& experiment, const RunOptions& options, bool& has_new_target) {
    const Checkpoint& checkpoint = *options.checkpoint;
    const double budget = options.seconds.value_or(INFINITY);
    RunRecord record;
    const Json state = checkpoint.load();
    if (state.is_null()) return record;
    at_place("checkpoint " + in_quotes(checkpoint.path()), [&] {
        record = restore(experiment, state);

        if (record.budget_spent <= budget) return;
        throw InputError(
            fmt::format("it is already past this budget, after {}\nit is left untouched; give a larger --time, or name "
                        "another file",
                        brief_time(record.seconds)));
    });
    const Json::json_pointer target("/request/target");
    has_new_target =
        options.request != nullptr && state.contains(target) && state[target] != options.request->at("target");
    const Progress progress = experiment.progress();
    tell(fmt::format("resuming from {} {} after {}", brief(progress.done), progress.unit, brief_time(record.seconds)));
    return record;
}

/// The run goes on after a failure: the disk may have room again later, and the result can still be printed.
void save(const Experiment& experiment, const RunOptions& options, RunRecord& record) {
    try {
        Json state = {{"seconds", record.seconds}, {"budget_spent", record.budget_spent}, {"history", record.history}};
        if (options.request != nullptr) state["request"] = *options.request;
        state["experiment"] = experiment.save();
        options.checkpoint->save(state);
        record.checkpoint_failed = false;
    } catch (const std::system_error& error) {
        if (!record.checkpoint_failed)
            tell(fmt::format("warning: {}; the previous checkpoint, if any, is kept", error.what()));
        record.checkpoint_failed = true;
    }
}

/// The seconds from a save at this age of the process's own work to the next.
double wait_to_save(const RunOptions& options, double age) {
    if (!options.saves_early) return options.checkpoint_seconds;
    return age == 0 ? 0 : std::min(std::max(age, 1.0), options.checkpoint_seconds);
}

}  // namespace

void load_state(Experiment& experiment, const Json& state) {
    as_damage([&] { experiment.load(state); });
}

RunRecord restore(Experiment& experiment, const Json& state) {
    RunRecord record;
    as_damage([&] {
        state.at("seconds").get_to(record.seconds);
        record.budget_spent = state.value("budget_spent", 0.0);
        state.at("history").get_to(record.history);
        experiment.load(state.at("experiment"));
    });
    expect_sound(record.seconds >= 0 && record.budget_spent <= record.seconds, "time");
    return record;
}

RunRecord run(Experiment& experiment, const Workers& workers, const RunOptions& options) {
    const Checkpoint* checkpoint = options.checkpoint;
    const double budget = options.seconds.value_or(INFINITY);
    bool has_new_target = false;
    RunRecord record = options.earlier != nullptr ? *options.earlier
                       : checkpoint != nullptr    ? resume(experiment, options, has_new_target)
                                                  : RunRecord{};
    const double earlier = record.seconds;
    const Clock::time_point started = Clock::now();
    std::optional<double> allowed = options.seconds;
    if (allowed) *allowed -= earlier;
    const Alarm alarm(allowed);
    ProgressLine line(experiment.progress(), allowed);

    // Slices start short, so that an experiment can size its tasks early. Across machines each costs messages.
    const double scale = workers.ranks() > 1 ? 16 : 1;
    const double longest_slice = std::min(0.25 * scale, options.checkpoint_seconds);
    double saved_at = earlier;
    for (double slice = 0.01 * scale; !experiment.is_finished() && !was_interrupted(); slice *= 3) {
        const double left = budget - record.seconds;
        if (left <= 0) break;
        slice = std::min({slice, longest_slice, left});
        experiment.step(workers, slice);
        record.seconds = earlier + seconds_since(started);
        if (options.earlier == nullptr) record.budget_spent = std::min(record.seconds, budget);

        const Progress progress = experiment.progress();
        remember(record, progress.done);
        if (!was_interrupted()) line.update(progress);  // a hang-up may have ended whatever reads it
        if (checkpoint != nullptr && record.seconds + slice >= saved_at + wait_to_save(options, saved_at - earlier)) {
            save(experiment, options, record);
            saved_at = record.seconds;
        }
    }
    // A new target may need no more work, and is kept all the same.
    if (checkpoint != nullptr && (record.seconds > saved_at || has_new_target)) save(experiment, options, record);
    return record;
}

}  // namespace minolab
