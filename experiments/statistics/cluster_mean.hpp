// A weighted mean of samples that come in clusters, as positions come in games. Those of one cluster may be alike, so
// the interval rests on the spread between clusters.
#pragma once

#include "experiments/statistics/statistics.hpp"

namespace minolab {

struct ClusterMean {
    /// One cluster's samples.
    struct Cluster {
        double sum = 0;
        double weight = 0;

        void add(double value, double its_weight) {
            sum += its_weight * value;
            weight += its_weight;
        }
    };

    double clusters = 0;
    double sum = 0;
    double weight = 0;
    double sum_squares = 0;
    double products = 0;
    double weight_squares = 0;

    void add(Cluster cluster);
    double mean() const { return sum / weight; }

    /// Student's interval. If every sample was 0, it allows that 3 clusters in so many would have had a mean of
    /// `stake`.
    Estimate estimate(double stake) const;
    /// For samples that are never negative, and mostly 0: the same on the mean's logarithm.
    Estimate positive_estimate(double stake) const;
};

}  // namespace minolab
