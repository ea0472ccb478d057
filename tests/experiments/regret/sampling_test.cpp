// Which positions are judged, and the interval that allows for their games.
#include "experiments/regret/panel.hpp"
#include "experiments/statistics/cluster_mean.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

TEST_CASE("high stacks are picked more often, and the weights undo it") {
    std::vector<int> heights(GENERATE(1, 3, 100), 2);
    heights.back() = 9;
    constexpr int kTries = 20'000;
    std::vector<double> picks(heights.size());
    std::vector<double> weights(heights.size());
    bool is_ever_empty = false;
    for (int i = 1; i <= kTries; ++i) {
        const std::vector<PickedMove> picked = pick_moves(heights, {Seed{}.output(i)});
        is_ever_empty |= picked.empty();
        for (const auto [index, weight] : picked) {
            ++picks[index];
            weights[index] += weight / kTries;
        }
    }
    CHECK_FALSE(is_ever_empty);
    for (const double weight : weights) CHECK(weight == Approx(1).epsilon(0.08));
    if (heights.size() > 1) CHECK(picks.back() > 1.5 * picks.front());
}

TEST_CASE("samples that repeat within a cluster give the interval of one sample a cluster") {
    const std::vector<double> values = {1, 4, 2, 8, 5, 7};
    ClusterMean mean;
    for (const double value : values) {
        ClusterMean::Cluster cluster;
        for (int copy = 0; copy < 10; ++copy) cluster.add(value, 3);
        mean.add(cluster);
    }
    // By hand: the mean is 4.5, its standard error the root of 7.5 / 6, and Student's quantile 2.5706.
    CHECK(mean.estimate(0).value == 4.5);
    CHECK(mean.estimate(0).high == Approx(4.5 + 2.5706 * 1.11803).epsilon(1e-4));
}

}  // namespace
}  // namespace minolab::test
