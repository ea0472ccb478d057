#include "experiments/statistics/ratings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace minolab {
namespace {

constexpr double kEloPerLogit = 400 / std::numbers::ln10;
constexpr double kOpen = Estimate::kOpen;

using Matrix = std::vector<std::vector<double>>;

double elo_at(double score) {
    if (score <= 0 || score >= 1) return score <= 0 ? -kOpen : kOpen;
    return kEloPerLogit * std::log(score / (1 - score));
}

double score_at(double elo) { return 1 / (1 + std::exp(-elo / kEloPerLogit)); }

/// The least lead at which winning every one of so many sets has a chance of 2.5%.
double lead_after_sweep(double sets) { return elo_at(std::pow(0.025, 1 / sets)); }

struct SetMoments {
    double sets = 0;
    double games = 0;
    double mean = 0;  ///< Of a set's score, from 0 to 1.
    double variance = 0;

    explicit SetMoments(SetCounts counts) {
        const auto most = static_cast<double>(counts.size() - 1);
        double sum = 0;
        for (double half_points = 0; const std::uint64_t count : counts) {
            sets += static_cast<double>(count);
            sum += static_cast<double>(count) * half_points++;
        }
        if (sets == 0) return;
        games = sets * most / 2;
        mean = sum / (sets * most);
        for (double half_points = 0; const std::uint64_t count : counts) {
            variance += static_cast<double>(count) * std::pow(half_points++ / most - mean, 2) / sets;
        }
    }
};

/// The log-likelihood that the counts lose when their distribution is tilted to have this mean.
double misfit(SetCounts counts, double mean) {
    const auto sum_over = [&](auto term) {
        double sum = 0;
        for (std::size_t i = 0; i < counts.size(); ++i) {
            const double gap = static_cast<double>(i) / static_cast<double>(counts.size() - 1) - mean;
            sum += std::max(static_cast<double>(counts[i]), 0.001) * term(gap);
        }
        return sum;
    };
    double low = -1 / (1 - mean);
    double high = 1 / mean;
    for (int step = 0; step < 50; ++step) {
        const double middle = (low + high) / 2;
        (sum_over([&](double gap) { return gap / (1 + middle * gap); }) > 0 ? low : high) = middle;
    }
    return sum_over([&](double gap) { return std::log1p((low + high) / 2 * gap); });
}

/// Gauss-Jordan. The matrix is positive definite, so it needs no pivoting.
Matrix inverse(Matrix matrix) {
    for (std::size_t k = 0; k < matrix.size(); ++k) {
        const double pivot = matrix[k][k];
        matrix[k][k] = 1;
        for (double& entry : matrix[k]) entry /= pivot;
        for (std::size_t row = 0; row < matrix.size(); ++row) {
            if (row == k) continue;
            const double factor = matrix[row][k];
            matrix[row][k] = 0;
            for (std::size_t column = 0; column < matrix.size(); ++column)
                matrix[row][column] -= factor * matrix[k][column];
        }
    }
    return matrix;
}

/// The Bradley-Terry model, with a draw as half a win.
class RatingFit {
public:
    explicit RatingFit(const CrossCounts& cross) : size_(cross.size()), elos_(size_) {
        for (const auto& row : cross) {
            std::vector<SetMoments>& moments = met_.emplace_back();
            for (const std::vector<std::uint64_t>& counts : row) moments.emplace_back(counts);
        }
        find_rated();
        for (int step = 0; step < 200 && improve() > 1e-9; ++step) {
        }
    }

    Estimate rating(std::size_t player, std::span<const FixtureSums> fixtures) const {
        const auto rated = static_cast<double>(std::ranges::count(is_rated_, true));
        if (rated < 2) return {};
        if (!is_rated_[player]) return bound_outside(player);
        std::vector<double> pull = response_[player];
        for (std::size_t other = 0; other < size_; ++other) pull[other] -= is_rated_[other] ? 1 / (rated * rated) : 0;
        return with_error(elos_[player], pull, fixtures);
    }

    Estimate gap(std::size_t a, std::size_t b, std::span<const FixtureSums> fixtures) const {
        std::vector<double> pull = response_[a];
        for (std::size_t other = 0; other < size_; ++other) pull[other] -= response_[b][other];
        return with_error(elos_[a] - elos_[b], pull, fixtures);
    }

private:
    /// A sandwich estimate, which takes the sets as they varied and not as the model would have them.
    Estimate with_error(double elo, const std::vector<double>& pull, std::span<const FixtureSums> fixtures) const {
        double variance = 0;
        for (const FixtureSums& fixture : fixtures) variance += spread_in(fixture, pull);
        const double margin = variance > 1e-12 ? kNormalQuantile * kEloPerLogit * std::sqrt(variance) : kOpen;
        return {elo, elo - margin, elo + margin};
    }

    void find_rated() {
        std::vector reaches(size_, std::vector<bool>(size_));
        for (std::size_t a = 0; a < size_; ++a) {
            for (std::size_t b = 0; b < size_; ++b) reaches[a][b] = a == b || met_[a][b].mean > 0;
        }
        for (std::size_t through = 0; through < size_; ++through) {
            for (std::vector<bool>& from : reaches) {
                for (std::size_t b = 0; b < size_; ++b) from[b] = from[b] || (from[through] && reaches[through][b]);
            }
        }
        for (std::size_t a = 0; a < size_; ++a) {
            std::vector<bool> group(size_);
            for (std::size_t b = 0; b < size_; ++b) group[b] = reaches[a][b] && reaches[b][a];
            if (std::ranges::count(group, true) > std::ranges::count(is_rated_, true)) is_rated_ = group;
        }
    }

    double expected(std::size_t a, std::size_t b) const {
        return is_rated_[a] && is_rated_[b] ? score_at(elos_[a] - elos_[b]) : met_[a][b].mean;
    }

    /// One step of Newton's method. Returns its length.
    double improve() {
        Matrix information(size_, std::vector<double>(size_));
        std::vector<double> surplus(size_);
        for (std::size_t a = 0; a < size_; ++a) {
            if (!is_rated_[a]) information[a][a] = 1;
            for (std::size_t b = 0; b < size_; ++b) {
                if (!is_rated_[a] || !is_rated_[b]) continue;
                const double weight = met_[a][b].games * expected(a, b) * (1 - expected(a, b));
                surplus[a] += met_[a][b].games * (met_[a][b].mean - expected(a, b));
                information[a][a] += weight;
                information[a][b] += 1 - weight;  // the 1 holds the mean at 0
            }
        }
        response_ = inverse(information);
        std::vector<double> steps(size_);
        double longest = 0;
        for (std::size_t a = 0; a < size_; ++a) {
            for (std::size_t b = 0; b < size_; ++b) steps[a] += response_[a][b] * surplus[b];
            longest = std::max(longest, std::abs(steps[a]));
        }
        for (std::size_t a = 0; a < size_; ++a) elos_[a] += kEloPerLogit * steps[a] / std::max(longest, 1.0);
        return longest;
    }

    /// The sum over the sets of the square of how far each pulls a rating from where the model expects it.
    double spread_in(const FixtureSums& fixture, const std::vector<double>& pull) const {
        const std::size_t seats = fixture.entrants.size();
        double sum = 0;
        double squares = 0;
        double centre = 0;
        for (std::size_t i = 0; i < seats && fixture.sets > 0; ++i) {
            const int a = fixture.entrants[i];
            sum += pull[a] * static_cast<double>(fixture.sums[i]) / 2;
            for (std::size_t j = 0; j < seats; ++j) {
                const int b = fixture.entrants[j];
                squares += pull[a] * pull[b] * static_cast<double>(fixture.products[i * seats + j]) / 4;
                centre += a == b ? 0 : pull[a] * static_cast<double>(seats) * expected(a, b);
            }
        }
        return squares - 2 * centre * sum + static_cast<double>(fixture.sets) * centre * centre;
    }

    /// It won, or lost, every game against the rated players.
    Estimate bound_outside(std::size_t player) const {
        Estimate bound;
        for (std::size_t other = 0; other < size_; ++other) {
            const SetMoments& met = met_[player][other];
            if (!is_rated_[other] || met.sets == 0) continue;
            if (met.mean > 0) bound.low = std::max(bound.low, elos_[other] + lead_after_sweep(met.sets));
            if (met.mean == 0) bound.high = std::min(bound.high, elos_[other] - lead_after_sweep(met.sets));
        }
        return bound;
    }

    std::size_t size_;
    std::vector<std::vector<SetMoments>> met_;
    std::vector<bool> is_rated_;
    std::vector<double> elos_;
    Matrix response_;  ///< How far each rating moves, in logits, for a point more to each player.
};

}  // namespace

Estimate elo_of(SetCounts counts) {
    const SetMoments met(counts);
    if (met.sets == 0) return {};
    if (met.mean == 1) return {{}, lead_after_sweep(met.sets), kOpen};
    if (met.mean == 0) return {{}, -kOpen, -lead_after_sweep(met.sets)};
    const double margin = met.variance > 0 ? kNormalQuantile * std::sqrt(met.variance / met.sets) : kOpen;
    return {elo_at(met.mean), elo_at(met.mean - margin), elo_at(met.mean + margin)};
}

double Sprt::llr(SetCounts counts) const {
    return SetMoments(counts).sets == 0 ? 0 : misfit(counts, score_at(elo0)) - misfit(counts, score_at(elo1));
}
double Sprt::lower_bound() const { return std::log(beta / (1 - alpha)); }
double Sprt::upper_bound() const { return std::log((1 - beta) / alpha); }

SprtVerdict Sprt::verdict(SetCounts counts) const {
    const double ratio = llr(counts);
    if (ratio >= upper_bound()) return SprtVerdict::Elo1;
    return ratio <= lower_bound() ? SprtVerdict::Elo0 : SprtVerdict::Undecided;
}

void FixtureSums::add(std::span<const int> half_points) {
    const std::size_t seats = entrants.size();
    sums.resize(seats);
    products.resize(seats * seats);
    ++sets;
    for (std::size_t i = 0; i < seats; ++i) {
        sums[i] += half_points[i];
        for (std::size_t j = 0; j < seats; ++j)
            products[i * seats + j] += std::int64_t{half_points[i]} * half_points[j];
    }
}

std::vector<Estimate> rate(const CrossCounts& cross, std::span<const FixtureSums> fixtures) {
    std::vector<Estimate> ratings;
    if (cross.size() == 2) {
        // Each has half the lead, whose own interval is better than the fit's symmetric one.
        for (const Estimate& lead : {elo_of(cross[0][1]), elo_of(cross[1][0])}) {
            ratings.push_back(
                {lead.value ? std::optional(*lead.value / 2) : std::nullopt, lead.low / 2, lead.high / 2});
        }
        return ratings;
    }
    const RatingFit fit(cross);
    for (std::size_t player = 0; player < cross.size(); ++player) ratings.push_back(fit.rating(player, fixtures));
    return ratings;
}

Estimate rating_gap(const CrossCounts& cross, std::span<const FixtureSums> fixtures, std::size_t a, std::size_t b) {
    return cross.size() == 2 ? elo_of(cross[a][b]) : RatingFit(cross).gap(a, b, fixtures);
}

void RatioSums::add(double more_top, double more_bottom) {
    ++count;
    top += more_top;
    bottom += more_bottom;
    top_squares += more_top * more_top;
    bottom_squares += more_bottom * more_bottom;
    products += more_top * more_bottom;
}

Estimate RatioSums::estimate() const {
    if (bottom == 0) return {};
    const double value = top / bottom;
    if (count < 2) return {value};
    const double residuals = std::max(top_squares - 2 * value * products + value * value * bottom_squares, 0.0);
    const double margin = student_quantile(count - 1) * std::sqrt(residuals * count / (count - 1)) / bottom;
    return {value, std::max(value - margin, 0.0), value + margin};
}

}  // namespace minolab
