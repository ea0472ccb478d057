// Elo with 95% intervals, and the sequential test. The independent unit is a set: one seed, played once for each way
// of turning the table. With two players that is a pair of games.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "experiments/statistics/statistics.hpp"

namespace minolab {

/// counts[i] is the number of sets in which one player took i half-points from another.
using SetCounts = std::span<const std::uint64_t>;

/// The Elo by which the one leads. Sets that all went alike have no variance, and so no interval, but a player that won
/// or lost them all is bounded on one side.
Estimate elo_of(SetCounts counts);

enum class SprtVerdict : std::uint8_t { Undecided, Elo0, Elo1 };

struct Sprt {
    double elo0 = 0;
    double elo1 = 10;
    double alpha = 0.05;
    double beta = 0.05;

    /// The generalised log-likelihood ratio, as Fishtest has it.
    double llr(SetCounts counts) const;
    double lower_bound() const;
    double upper_bound() const;
    SprtVerdict verdict(SetCounts counts) const;
};

/// The sets that one group of entrants has played.
struct FixtureSums {
    std::vector<int> entrants;
    std::uint64_t sets = 0;
    /// Of the half-points that each took from the others in a set, and of each product of two of those.
    std::vector<std::uint64_t> sums{};
    std::vector<std::uint64_t> products{};

    void add(std::span<const int> half_points);
};

/// [a][b] has the SetCounts of entrant a against entrant b.
using CrossCounts = std::vector<std::vector<std::vector<std::uint64_t>>>;

/// Ratings on one scale with a mean of 0, by maximum likelihood. Only the largest group whose members are all linked by
/// points taken both ways has finite ones.
std::vector<Estimate> rate(const CrossCounts& cross, std::span<const FixtureSums> fixtures);

/// The rating of a less that of b, both being finite. Their errors are not independent, so it has its own interval.
Estimate rating_gap(const CrossCounts& cross, std::span<const FixtureSums> fixtures, std::size_t a, std::size_t b);

/// A ratio of two totals, such as attack a piece, over independent sets.
struct RatioSums {
    double count = 0;
    double top = 0;
    double bottom = 0;
    double top_squares = 0;
    double bottom_squares = 0;
    double products = 0;

    void add(double more_top, double more_bottom);
    Estimate estimate() const;
};

}  // namespace minolab
