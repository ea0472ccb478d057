// From counts and samples to estimates with 95% intervals.
#pragma once

#include <cstdint>
#include <span>

#include "experiments/io/json.hpp"
#include "reports/data/estimate.hpp"

namespace minolab {

using reports::Estimate;
using reports::kNormalQuantile;
using reports::rounded_json;
using reports::student_quantile;

/// A result's `statistics`. It goes up when a figure that is worked out from the counts is corrected.
inline constexpr int kStatisticsRevision = 1;

/// Deaths as a Poisson count, in all the lines cleared, unfinished games included. The interval is exact.
Estimate poisson_estimate(double lines, std::uint64_t deaths);

/// Sums over games.
struct Lifetimes {
    double lines = 0;  ///< Unfinished games included.
    std::uint64_t deaths = 0;
    double finished_lines = 0;
    double finished_squares = 0;
    std::uint64_t unfinished = 0;
    double unfinished_squares = 0;
};

/// Whether deaths can be taken to come at one rate all through a game. They cannot if games last only tens of lines,
/// or if enough of them show that the risk changes with a game's age, as it does when solid rows come in.
bool dies_at_steady_rate(const Lifetimes& games);

/// Poisson at a steady rate. Otherwise by the sample variance, and widened for what the unfinished games leave open.
Estimate direct_estimate(const Lifetimes& games);

/// One replication of multilevel splitting.
struct Replicate {
    double lines = 0;
    double deaths = 0;  ///< Those expected in that many lines.
};

/// The ratio of the sums, with Student's interval on its logarithm.
Estimate splitting_estimate(std::span<const Replicate> replicates);

/// Student's interval. Fewer than two samples give no estimate.
Estimate mean_estimate(std::span<const double> samples);

/// Wilson's interval.
Estimate proportion_estimate(std::uint64_t successes, std::uint64_t trials);

/// a / b, for independent estimates. The interval is never narrower than that of either part would make it alone.
/// Unless both have a value above 0 there are only bounds.
Estimate ratio(const Estimate& a, const Estimate& b);

}  // namespace minolab
