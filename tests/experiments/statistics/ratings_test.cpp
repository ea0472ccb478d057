// Elo and the SPRT against published known answers, and intervals against simulated tournaments.
#include "experiments/statistics/ratings.hpp"

#include <cmath>

#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

using Pairs = std::vector<std::uint64_t>;

bool is_about(double value, double expected, double margin) { return std::abs(value - expected) <= margin; }

TEST_CASE("pairs of games give Fishtest's Elo, interval and log-likelihood ratio") {
    const Pairs close = {20, 150, 400, 180, 30};
    const Pairs wide = {200, 0, 500, 0, 300};
    const Estimate small = elo_of(close);
    CHECK((is_about(small.value.value(), 11.14, 0.005) && is_about(small.low, 1.12, 0.005) &&
           is_about(small.high, 21.18, 0.005)));
    const Estimate large = elo_of(wide);
    CHECK((is_about(large.value.value(), 34.86, 0.005) && is_about(large.low, 19.69, 0.005) &&
           is_about(large.high, 50.16, 0.005)));

    const Sprt sprt;
    CHECK(is_about(sprt.upper_bound(), 2.9444, 0.00005));
    CHECK(is_about(sprt.llr(close), 2.342, 0.0005));
    CHECK(is_about(sprt.llr(wide), 4.940, 0.0005));
    CHECK(sprt.verdict(close) == SprtVerdict::Undecided);
    CHECK(sprt.verdict(wide) == SprtVerdict::Elo1);
    CHECK(sprt.verdict(Pairs{300, 0, 500, 0, 200}) == SprtVerdict::Elo0);
}

TEST_CASE("all wins, all draws and no games leave the interval open") {
    const Estimate swept = elo_of(Pairs{0, 0, 0, 0, 10});
    CHECK((!swept.value && std::isinf(swept.high)));
    CHECK(is_about(swept.low, 140.2, 0.05));  // the exact binomial bound for 10 of 10 is 0.6915
    const Estimate drawn = elo_of(Pairs{0, 0, 10, 0, 0});
    CHECK((drawn.value == 0 && std::isinf(drawn.low) && std::isinf(drawn.high)));
    const Estimate none = elo_of(Pairs(5));
    CHECK((!none.value && std::isinf(none.low) && std::isinf(none.high)));
    CHECK(Sprt{}.llr(Pairs(5)) == 0);
}

struct RoundRobin {
    CrossCounts cross;
    std::vector<FixtureSums> fixtures;
};

/// A round robin of pairs of independent games between players of these strengths.
RoundRobin simulated_games(const std::vector<double>& elos, int pairs, Dice& dice) {
    CrossCounts cross(elos.size(), std::vector(elos.size(), Pairs(5)));
    std::vector<FixtureSums> fixtures;
    for (int a = 0; a < std::ssize(elos); ++a) {
        for (int b = a + 1; b < std::ssize(elos); ++b) {
            fixtures.push_back({{a, b}});
            const double chance = 1e6 / (1 + std::pow(10, (elos[b] - elos[a]) / 400));
            for (int pair = 0; pair < pairs; ++pair) {
                const int taken =
                    (dice.roll(0, 999'999) + 0.5 < chance ? 2 : 0) + (dice.roll(0, 999'999) + 0.5 < chance ? 2 : 0);
                ++cross[a][b][taken];
                ++cross[b][a][4 - taken];
                fixtures.back().add(std::array{taken, 4 - taken});
            }
        }
    }
    return {cross, fixtures};
}

std::vector<Estimate> simulated_ratings(const std::vector<double>& elos, int pairs, Dice& dice) {
    const RoundRobin games = simulated_games(elos, pairs, dice);
    return rate(games.cross, games.fixtures);
}

TEST_CASE("about 95 of 100 intervals of the gap between two ratings hold the true gap") {
    Dice dice(2);
    int held = 0;
    for (int run = 0; run < 1000; ++run) {
        const RoundRobin games = simulated_games({-200, -30, 50, 180}, 50, dice);
        const Estimate gap = rating_gap(games.cross, games.fixtures, 3, 2);
        held += gap.low <= 130 && 130 <= gap.high ? 1 : 0;
    }
    CHECK((held >= 930 && held <= 970));
}

TEST_CASE("about 95 of 100 intervals of a round robin hold the true rating") {
    const std::vector<double> truth = {-200, -30, 50, 180};
    Dice dice(1);
    int held = 0;
    for (int run = 0; run < 500; ++run) {
        const std::vector<Estimate> ratings = simulated_ratings(truth, 50, dice);
        for (std::size_t i = 0; i < truth.size(); ++i)
            held += ratings[i].low <= truth[i] && truth[i] <= ratings[i].high ? 1 : 0;
    }
    CHECK((held >= 1860 && held <= 1940));
}

TEST_CASE("a player that loses every game has only an upper bound, and leaves the others rated") {
    Dice dice(1);
    const std::vector<Estimate> ratings = simulated_ratings({-9000, -100, 100}, 500, dice);
    CHECK((!ratings[0].value && std::isinf(ratings[0].low) && ratings[0].high < -500));
    CHECK((ratings[2].low < 100 && ratings[2].high > 100 && ratings[2].high - ratings[2].low < 30));
}

TEST_CASE("a rate's interval comes from how its sets vary") {
    RatioSums sums;
    for (const double top : {2, 4, 6}) sums.add(top, 10);
    CHECK(is_about(sums.estimate().value.value(), 0.4, 1e-12));
    CHECK(is_about(sums.estimate().high, 0.4 + 4.302653 * 0.2 / std::sqrt(3), 1e-6));  // Student's t for 2
}

}  // namespace
}  // namespace minolab::test
