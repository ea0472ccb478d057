// An experiment that estimates how long a bot lives, by any method.
#pragma once

#include "experiments/runner/runner.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {

enum class Method : std::uint8_t { Direct, Splitting, Guided };

/// How the guided method goes about it.
struct Guidance {
    /// A bot with a net. By default it is the one that is measured, or failing that mino-net.
    std::optional<BotSpec> guide{};
    int ensembles = 4;
};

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
    /// While it has no estimate: the work that a first one takes, as a multiple of that done so far, if that is known.
    virtual std::optional<double> work_to_estimate() const { return std::nullopt; }
    /// False while it has run too briefly for its interval to be trusted.
    virtual bool is_settled() const { return true; }
};

std::unique_ptr<Survival> make_survival(Method method, SharedPlayer player, const Goal& goal,
                                        std::uint64_t death_records, const Guidance& guidance = {});

}  // namespace minolab
