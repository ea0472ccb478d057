// A machine's kernel profile: rounds of minolab-bench, gathered into one result.
#pragma once

#include <string>
#include <vector>

#include "experiments/io/json.hpp"

namespace minolab {

struct ProfileOptions {
    std::vector<int> cores;
    std::string filter;  ///< As Google Benchmark takes it.
    int rounds = 1;
    /// A hard limit. A round is begun only if it should fit.
    double seconds = 0;
};

/// Has `rounds`, the number that were finished, and Google Benchmark's `context` and `benchmarks`.
///
/// Each round is a fresh process that times every benchmark once. Repetitions in a row would share the machine's mood
/// and memory layout, and so agree far better than two profiles of one machine do.
Json take_profile(const ProfileOptions& options);

}  // namespace minolab
