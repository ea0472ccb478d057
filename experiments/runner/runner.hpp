// The one loop that drives a long experiment: slices of work, with progress, checkpoints and signals between them.
#pragma once

#include "experiments/runner/checkpoint.hpp"
#include "experiments/runner/workers.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {

class Experiment {
public:
    virtual ~Experiment() = default;

    virtual bool is_finished() const = 0;
    /// Works for about this long. Afterwards the experiment can be saved, and has a result.
    virtual void step(const Workers& workers, double seconds) = 0;
    virtual Progress progress() const = 0;
    virtual Json result() const = 0;

    virtual Json save() const = 0;
    /// Throws InputError if the state is already past this experiment's budget.
    virtual void load(const Json& state) = 0;

    /// How much was done. A run that time or a signal cut short records this.
    virtual Json work() const = 0;
    /// Makes exactly that work the budget.
    virtual void limit_to(const Json& work) = 0;
};

struct RunRecord;

struct RunOptions {
    /// In all, the time before a checkpoint included.
    std::optional<double> seconds;
    const Checkpoint* checkpoint = nullptr;
    double checkpoint_seconds = 10;
    /// Whether to save after the first slice too, and then after 1, 2, 4... seconds until the usual interval is
    /// shorter, so that a young run is seen to move.
    bool saves_early = false;
    /// Saved beside the state, under this name: the `target`, and what else it takes to go on from the checkpoint
    /// alone.
    const Json* request = nullptr;
    /// Of the run that this one carries on, in place of the checkpoint's.
    const RunRecord* earlier = nullptr;
};

struct RunRecord {
    double seconds = 0;  ///< The time before a checkpoint included.
    /// The part of that which its time limit covered. The last slice may overrun the limit, and a wind-up has none.
    double budget_spent = 0;
    /// Pairs of seconds and Progress::done, thinned out as the run grows.
    std::vector<std::pair<double, double>> history;
    bool checkpoint_failed = false;  ///< At the last try.
};

/// `Experiment::load`, with an InputError for JSON of the wrong shape.
void load_state(Experiment& experiment, const Json& state);

/// Brings the experiment to a checkpoint's `state`. Throws InputError.
RunRecord restore(Experiment& experiment, const Json& state);

/// Runs until the experiment is finished, its time is up or a signal comes.
RunRecord run(Experiment& experiment, const Workers& workers, const RunOptions& options = {});

}  // namespace minolab
