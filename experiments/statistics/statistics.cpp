#include "experiments/statistics/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace minolab {

Estimate poisson_estimate(double lines, std::uint64_t deaths) {
    const auto count = static_cast<double>(deaths);
    const auto expected = [](double events, double chance) {
        // Boost's series gives up on huge counts, where Wilson and Hilferty's cube is right to a dozen digits.
        if (events < 1e8) return reports::gamma_quantile(events, chance);
        const double variance = 1 / (9 * events);
        return events * std::pow(1 - variance + std::copysign(kNormalQuantile, chance - 0.5) * std::sqrt(variance), 3);
    };
    const double low = lines / expected(count + 1, 0.975);
    if (deaths == 0) return {std::nullopt, low};
    return {lines / count, low, lines / expected(count, 0.025), kNormalQuantile / std::sqrt(count)};
}

bool dies_at_steady_rate(const Lifetimes& games) {
    constexpr double kShortLife = 100;
    constexpr std::uint64_t kFewestToJudge = 30;
    const auto count = static_cast<double>(games.deaths);
    if (games.deaths < kFewestToJudge || games.lines == 0) return true;
    if (games.lines < kShortLife * count) return false;
    // At a steady rate a game is on average as old at a death as at any line, however many games were cut short.
    // The ratio of the two ages has a standard error of about 1 / sqrt(deaths), and is 2 if all games are equally long.
    const double age_at_death = games.finished_lines / count;
    const double age_at_any_line = (games.finished_squares + games.unfinished_squares) / (2 * games.lines);
    return std::abs(std::log(age_at_death / age_at_any_line)) < std::max(0.1, 3.3 / std::sqrt(count));
}

Estimate direct_estimate(const Lifetimes& games) {
    if (dies_at_steady_rate(games)) return poisson_estimate(games.lines, games.deaths);
    const auto count = static_cast<double>(games.deaths);
    const double mean = games.lines / count;
    const double finished_mean = games.finished_lines / count;
    const double variance = std::max(games.finished_squares - count * finished_mean * finished_mean, 0.0) / (count - 1);
    const double half_width = student_quantile(count - 1) * std::sqrt(variance / count);

    // An unfinished game has used up part of a death: none at a steady rate, and up to a whole one if all games are
    // equally long. Renewal theory puts the average at (1 - variance / mean^2) / 2, and the interval allows for twice
    // it.
    const double part = finished_mean > 0 ? 1 - variance / (finished_mean * finished_mean) : -1;
    const double other_mean = games.lines / std::max(count + part * static_cast<double>(games.unfinished), 0.0);
    const double low = std::max(std::min(mean, other_mean) - half_width, 0.0);
    const double high = std::max(mean, other_mean) + half_width;
    return {mean, low, high, std::max(high - mean, mean - low) / mean};
}

Estimate splitting_estimate(std::span<const Replicate> replicates) {
    Replicate sum;
    for (const Replicate& one : replicates) sum = {sum.lines + one.lines, sum.deaths + one.deaths};
    if (sum.deaths == 0) return {std::nullopt, 0};
    const double life = sum.lines / sum.deaths;
    if (replicates.size() < 2) return {life, 0};
    if (sum.lines == 0) return {0, 0, 0};

    const auto count = static_cast<double>(replicates.size());
    double squares = 0;
    for (const Replicate& one : replicates) {
        // Relative to the mean before squaring: the deaths of a strong bot can be too small to square.
        const double residual = (one.deaths - one.lines / life) / (sum.deaths / count);
        squares += residual * residual;
    }
    return Estimate::log_normal(life, student_quantile(count - 1) * std::sqrt(squares / (count * (count - 1))));
}

Estimate mean_estimate(std::span<const double> samples) {
    const auto count = static_cast<double>(samples.size());
    if (samples.size() < 2) return {};
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double sample : samples) squares += (sample - mean) * (sample - mean);
    const double half_width = student_quantile(count - 1) * std::sqrt(squares / (count * (count - 1)));
    return {mean, mean - half_width, mean + half_width, half_width / std::abs(mean)};
}

Estimate proportion_estimate(std::uint64_t successes, std::uint64_t trials) {
    if (trials == 0) return {std::nullopt, 0, 1};
    const auto count = static_cast<double>(trials);
    const double part = static_cast<double>(successes) / count;
    const double pull = kNormalQuantile * kNormalQuantile / count;
    const double half_width = std::sqrt(pull * (part * (1 - part) + pull / 4));
    return {part, std::max(part + pull / 2 - half_width, 0.0) / (1 + pull),
            std::min((part + pull / 2 + half_width) / (1 + pull), 1.0), half_width / part};
}

Estimate ratio(const Estimate& a, const Estimate& b) {
    const auto quotient = [](double top, double bottom) { return top <= 0 ? 0 : top / std::max(bottom, 0.0); };
    if (!(a.value > 0 && b.value > 0))
        return {std::nullopt, quotient(a.low, b.high), b.low > 0 ? a.high / b.low : INFINITY};
    // Each margin has its own quantile, which keeps the coverage however unequal the samples are (Banerjee, 1961).
    Estimate times = Estimate::log_normal(*a.value / *b.value, std::hypot(a.log_margin, b.log_margin));
    // A part's own interval may be lopsided, as that of a few deaths is.
    times.low = std::min({times.low, quotient(a.low, *b.value), quotient(*a.value, b.high)});
    times.high = std::max({times.high, quotient(a.high, *b.value), quotient(*a.value, b.low)});
    return times;
}

}  // namespace minolab
