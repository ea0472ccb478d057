// The expected figures were computed apart from this code, from the textbook formulas.
#include "experiments/statistics/statistics.hpp"

#include <cmath>
#include <functional>
#include <numbers>

#include "experiments/statistics/ladder.hpp"
#include "experiments/survival/sweep.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

TEST_CASE("the Poisson interval has its known ends") {
    const Estimate none = poisson_estimate(1e6, 0);
    CHECK_FALSE(none.value);
    CHECK(none.low == Approx(271'085).margin(0.5));
    CHECK(std::isinf(none.high));
    const std::vector<std::tuple<int, double, double>> known = {
        {1, 0.0253178, 5.57164}, {10, 4.79539, 18.3904}, {100, 81.3640, 121.627}, {1000, 938.973, 1063.95}};
    for (const auto& [deaths, fewest, most] : known) {
        const Estimate estimate = poisson_estimate(1e6, deaths);
        CHECK(estimate.value == 1e6 / deaths);
        CHECK(estimate.low == Approx(1e6 / most).epsilon(5e-6));
        CHECK(estimate.high == Approx(1e6 / fewest).epsilon(5e-6));
    }
    CHECK(poisson_estimate(1e14, 1'000'000'000'000).relative_half_width() == Approx(1.96e-6).epsilon(1e-3));
}

TEST_CASE("a short-lived bot's interval comes from the sample variance") {
    // Fifteen games of 10 lines and fifteen of 30: the standard error is sqrt(3000 / 29 / 30), and t is 2.045.
    const Estimate brief = direct_estimate({600, 30, 600, 15 * 100 + 15 * 900});
    CHECK(brief.value == 20);
    CHECK(brief.high == Approx(20 + 2.045 * 1.85695).epsilon(1e-4));
}

TEST_CASE("a long-lived bot's interval is Poisson, unless its games are too alike for a steady rate") {
    // A hundred games of 10,000 lines on average. Geometric lengths have a mean square of twice the mean squared.
    CHECK(direct_estimate({1e6, 100, 1e6, 2e10}).low == Approx(8222).margin(0.5));
    CHECK(direct_estimate({1e6, 100, 1e6, 1e10}).low == 10'000);
    // With a hundred more cut off half way, the true 10,000 is still inside.
    const Estimate cut = direct_estimate({1.5e6, 100, 1e6, 1e10, 100, 100 * 5000.0 * 5000});
    CHECK(cut.value == 15'000);
    CHECK(cut.low == 7500);
}

TEST_CASE("the ratio of two estimates has its known interval") {
    const Estimate times = ratio(poisson_estimate(1e6, 70), poisson_estimate(1e6, 100));
    CHECK(*times.value == Approx(1.429).margin(5e-4));
    CHECK(times.low == Approx(1.053).margin(5e-4));
    CHECK(times.high == Approx(1.939).margin(5e-4));
}

double uniform_draw(Dice& dice) { return (dice.roll(0, 999'999) + 0.5) / 1e6; }

/// An estimate of a life of 1000 lines, from the deaths of a run in which so many are expected.
Estimate counted_life(Dice& dice, double expected) {
    std::uint64_t deaths = 0;
    double left = expected;
    while ((left += std::log(uniform_draw(dice))) > 0) ++deaths;
    return poisson_estimate(1000 * expected, deaths);
}

/// The same from replications whose deaths are log-normal, with a mean of 1.
Estimate split_life(Dice& dice, std::size_t count, double spread) {
    std::vector<Replicate> replicates(count);
    for (Replicate& one : replicates) {
        const double radius = std::sqrt(-2 * std::log(uniform_draw(dice)));
        const double normal = radius * std::cos(2 * std::numbers::pi * uniform_draw(dice));
        one = {1000, std::exp(spread * normal - spread * spread / 2)};
    }
    return splitting_estimate(replicates);
}

TEST_CASE("a ratio's interval holds the truth about 95 times in 100, however unequal the precision of its parts") {
    Dice dice(1);
    const std::vector<std::function<Estimate()>> lives = {
        [&] { return split_life(dice, 2, 0.3); }, [&] { return split_life(dice, 4, 0.2); },
        [&] { return split_life(dice, 30, 0.05); }, [&] { return counted_life(dice, 3); },
        [&] { return counted_life(dice, 300); }};
    constexpr int kRuns = 1000;
    std::vector<std::vector<Estimate>> drawn;
    for (const auto& life : lives) std::generate_n(std::back_inserter(drawn.emplace_back()), 2 * kRuns, life);
    for (std::size_t top = 0; top < lives.size(); ++top) {
        for (std::size_t bottom = 0; bottom < lives.size(); ++bottom) {
            int held = 0;
            for (int run = 0; run < kRuns; ++run) {
                const Estimate times = ratio(drawn[top][run], drawn[bottom][kRuns + run]);
                held += times.low <= 1 && 1 <= times.high ? 1 : 0;
            }
            CAPTURE(top, bottom);
            CHECK(held >= 930);  // three standard errors below 950
            if (top == 2 || bottom == 2) CHECK(held <= 995);
        }
    }
}

TEST_CASE("a ratio's interval is never narrower than that of either part") {
    const Estimate sure = poisson_estimate(1e12, 1'000'000'000);
    for (const Estimate& unsure : {splitting_estimate(std::vector<Replicate>{{1000, 1e-3}, {1000, 1e-6}}),
                                   poisson_estimate(1e6, 1), poisson_estimate(1e6, 10), poisson_estimate(1e6, 0)}) {
        CHECK(ratio(unsure, sure).low <= unsure.low / 1000);
        CHECK(ratio(unsure, sure).high >= unsure.high / 1000);
        CHECK(ratio(sure, unsure).low <= 1000 / unsure.high);
        CHECK(ratio(sure, unsure).high >= 1000 / unsure.low);
    }
    // A mean that may be 0 leaves no upper bound.
    CHECK(std::isinf(ratio(sure, mean_estimate(std::array{1.0, 9.0})).high));
}

TEST_CASE("replications give the ratio of their sums, with its known error") {
    const std::vector<Replicate> replicates = {{1000, 2}, {1200, 4}, {800, 3}};
    const Estimate estimate = splitting_estimate(replicates);
    CHECK(*estimate.value == Approx(333.33).margin(0.005));
    CHECK(estimate.log_margin / 4.302653 == Approx(0.16777).margin(5e-6));
    CHECK(estimate.high == Approx(333.333 * std::exp(4.3027 * 0.16777)).epsilon(1e-4));
    CHECK_FALSE(splitting_estimate(std::vector<Replicate>{{1000, 0}, {900, 0}}).value);
}

TEST_CASE("the Pareto front holds the points that nothing beats in both ways") {
    const std::vector<CostAndStrength> points = {{1, 10}, {2, 30}, {3, 30}, {4, 20}, {9, 50}, {1, 10}};
    CHECK(pareto_front(points) == std::vector{true, true, false, false, true, true});
}

/// A walk that steps up with chance 0.3, and otherwise down.
struct Walk {
    struct State {
        int position = 1;
        Seed seed;
        std::uint64_t steps = 0;
    };

    static int importance(const State& state) { return state.position; }
    static void refresh(State& state, Seed seed) { state.seed = seed; }
    static void move(std::span<State* const> states) {
        for (State* state : states) state->position += state->seed.output(++state->steps) % 10 < 3 ? 1 : -1;
    }
};

double walk_chance(Seed seed, std::size_t at_once) {
    Rungs rungs{0, {}, 1000};
    for (int level = 2; level <= 20; ++level) rungs.levels.push_back(level);
    Ladder<Walk::State> ladder;
    ladder.pool.emplace_back();
    Walk walk;
    while (!ladder.is_finished(rungs)) ladder.step(rungs, seed, at_once, walk);
    return ladder.chance(rungs);
}

TEST_CASE("splitting finds the chance that a losing walk from 1 reaches 20 before 0") {
    std::vector<Replicate> replicates;
    for (std::uint64_t number = 1; number <= 30; ++number)
        replicates.push_back({1, walk_chance(Seed{}.stream(number), 256)});
    const Estimate walks_a_success = splitting_estimate(replicates);
    constexpr double kExact = 5.8264e-8;  // (r - 1) / (r^20 - 1), with r = 7/3
    CHECK(walks_a_success.low < 1 / kExact);
    CHECK(walks_a_success.high > 1 / kExact);
    CHECK(walks_a_success.relative_half_width() < 0.1);
    CHECK(walk_chance({9}, 7) == walk_chance({9}, 1000));
}

TEST_CASE("a mean has Student's interval, and a proportion Wilson's") {
    // The standard error is sqrt(2.5 / 5), and the tables give 2.7764 for four degrees of freedom.
    const Estimate mean = mean_estimate(std::array{1.0, 2.0, 3.0, 4.0, 5.0});
    CHECK((mean.value == 3 && mean.high == Approx(3 + 2.7764 * 0.70711).epsilon(1e-4)));
    CHECK(!mean_estimate(std::array{1.0}).value);
    // The roots of (0.8 - p)^2 = 1.96^2 p (1 - p) / 10.
    const Estimate part = proportion_estimate(8, 10);
    CHECK((part.low == Approx(0.4902).margin(1e-4) && part.high == Approx(0.9433).margin(1e-4)));
}

}  // namespace
}  // namespace minolab::test
