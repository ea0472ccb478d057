// An experiment that estimates how long a bot lives, by either method.
#pragma once

#include "experiments/runner/runner.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {

enum class Method : std::uint8_t { Direct, Splitting };

/// It is finished when any of these is met. With none, only time stops it.
struct Goal {
    Limit total;
    /// The interval's relative half-width.
    std::optional<double> precision;
    /// Whether time may stop it first.
    bool is_timed = false;
};

class Survival : public Experiment {
public:
    virtual Estimate estimate() const = 0;
    /// What was counted in ordinary play.
    virtual Tally tally() const = 0;
    /// The deaths that the estimate rests on.
    virtual std::uint64_t deaths_seen() const = 0;
};

std::unique_ptr<Survival> make_survival(Method method, SharedPlayer player, const Goal& goal,
                                        std::uint64_t death_records);

}  // namespace minolab
