#include "experiments/statistics/cluster_mean.hpp"

#include <algorithm>
#include <cmath>

namespace minolab {

void ClusterMean::add(Cluster cluster) {
    ++clusters;
    sum += cluster.sum;
    weight += cluster.weight;
    sum_squares += cluster.sum * cluster.sum;
    products += cluster.sum * cluster.weight;
    weight_squares += cluster.weight * cluster.weight;
}

Estimate ClusterMean::estimate(double stake) const {
    if (clusters == 0) return {};
    const double value = mean();
    if (clusters == 1) return {value};
    const double residuals = std::max(sum_squares - 2 * value * products + value * value * weight_squares, 0.0);
    const double error = std::sqrt(residuals * clusters / (clusters - 1)) / weight;
    const double margin =
        sum_squares == 0 ? stake * std::min(3 / clusters, 1.0) : student_quantile(clusters - 1) * error;
    return {value, value - margin, value + margin};
}

Estimate ClusterMean::positive_estimate(double stake) const {
    Estimate plain = estimate(stake);
    if (sum > 0 && clusters > 1) return Estimate::log_normal(mean(), plain.high / mean() - 1);
    plain.low = 0;
    return plain;
}

}  // namespace minolab
