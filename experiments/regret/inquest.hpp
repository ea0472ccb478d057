// A judge goes through the kept deaths of a run, and finds in each the move that lost most.
#pragma once

#include "experiments/regret/judge.hpp"

namespace minolab {

class Inquest {
public:
    /// `config` is the run's, with a `judge` of a `name` and a `bot`. Throws InputError.
    Inquest(const Json& config, Isa isa);

    /// Gives each of the result's `death_records`, or just the one, its `worst` and its steps their `loss`. A signal
    /// leaves the rest unjudged.
    void judge(Json& result, std::optional<std::size_t> only = {}) const;

private:
    void judge_death(Json& death) const;

    std::string name_;
    Setup played_;
    Setup setup_;
    Judge judge_;
};

}  // namespace minolab
