// Fixed-effort multilevel splitting: a tiny probability, estimated as a product of large ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "search/base/random.hpp"

namespace minolab {

/// The importance of a state that has died, and so the last level of every ladder.
inline constexpr int kDeathLevel = std::numeric_limits<int>::max();

struct Rungs {
    /// A trial fails once its importance is down to this.
    int calm = 0;
    /// It succeeds once its importance is up to the level that is being climbed.
    std::vector<int> levels;
    /// For each level.
    std::uint64_t trials = 0;
};

/// Climbs from a pool of states, a level at a time. Each trial is seeded by its level and number, so the outcome does
/// not depend on how many are played together. A Model gives
///
///     int importance(const State&)
///     void refresh(State&, Seed)          makes its future independent of the state that it was copied from
///     void move(std::span<State* const>)  takes one random step in each
template <class State>
struct Ladder {
    struct Trial {
        std::uint64_t number = 0;
        State state;
    };

    std::vector<State> pool;
    std::vector<std::uint64_t> successes;  ///< For each level that has been climbed.
    std::uint64_t started = 0;             ///< Trials of the present level.
    std::vector<Trial> running;
    std::vector<Trial> succeeded;

    bool is_finished(const Rungs& rungs) const { return pool.empty() || successes.size() == rungs.levels.size(); }

    /// The estimated chance of getting from the first pool to the top, once it is finished. It is unbiased.
    double chance(const Rungs& rungs) const {
        double product = successes.size() == rungs.levels.size() ? 1 : 0;
        for (const std::uint64_t count : successes)
            product *= static_cast<double>(count) / static_cast<double>(rungs.trials);
        return product;
    }

    /// Moves up to `at_once` trials one step.
    template <class Model>
    void step(const Rungs& rungs, Seed seed, std::size_t at_once, Model& model) {
        const int level = rungs.levels[successes.size()];
        const auto is_over = [&](const Trial& trial) {
            const int importance = model.importance(trial.state);
            if (importance >= level) succeeded.push_back(trial);
            return importance >= level || importance <= rungs.calm;
        };

        const Seed level_seed = seed.for_purpose(Purpose::Trial, successes.size());
        while (running.size() < at_once && started < rungs.trials) {
            const Seed trial_seed{level_seed.output(++started)};
            Trial trial{started, pool[trial_seed.for_purpose(Purpose::Clone).value % pool.size()]};
            model.refresh(trial.state, trial_seed);
            if (!is_over(trial)) running.push_back(trial);  // a state may have jumped past the level already
        }

        std::vector<State*> states(running.size());
        std::ranges::transform(running, states.begin(), [](Trial& trial) { return &trial.state; });
        model.move(states);
        for (std::size_t i = running.size(); i-- > 0;) {
            if (!is_over(running[i])) continue;
            running[i] = running.back();
            running.pop_back();
        }
        if (running.empty() && started == rungs.trials) climb();
    }

private:
    void climb() {
        std::ranges::sort(succeeded, {}, &Trial::number);
        pool.clear();
        for (const Trial& trial : succeeded) pool.push_back(trial.state);
        successes.push_back(pool.size());
        succeeded.clear();
        started = 0;
    }
};

}  // namespace minolab
