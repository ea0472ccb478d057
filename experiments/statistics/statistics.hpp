// Estimates with 95% intervals, and how results round them.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "experiments/io/json.hpp"

namespace minolab {

/// To 10 significant digits, since maths libraries differ in the last few and a result must repeat on every machine.
Json rounded_json(double value);

/// A result's `statistics`. It goes up when a figure that is worked out from the counts is corrected.
inline constexpr int kStatisticsRevision = 1;

/// The standard errors that a 95% interval reaches either way.
inline constexpr double kNormalQuantile = 1.959964;
double student_quantile(double degrees);

struct Estimate {
    /// With no deaths there is none, only a lower bound.
    std::optional<double> value;
    double low = 0;
    double high = std::numeric_limits<double>::infinity();
    /// The half-width of a symmetric interval around the value's logarithm: its standard error times a quantile.
    double log_margin = std::numeric_limits<double>::infinity();

    /// How far the further end of the interval lies from the value, as a part of the value.
    double relative_half_width() const;
    /// [low, high], with null where it is unbounded.
    Json interval_json() const;
    Json value_json() const;
};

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
