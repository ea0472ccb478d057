#include "search/exact/extrapolation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "search/exact/parts.hpp"

namespace minolab::exact {
namespace {

/// With eight running sums, which a compiler may keep in vectors without changing the result.
template <class Number>
double dot_product(const float* a, const Number* b, std::size_t size) {
    std::array<double, 8> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= size; i += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += double{a[i + lane]} * b[i + lane];
    }
    double total = 0;
    for (; i < size; ++i) total += double{a[i]} * b[i];
    for (const double sum : sums) total += sum;
    return total;
}

}  // namespace

int Extrapolation::memory_for(double unknowns) {
    constexpr double kCheapHistory = 0x1p24;
    return static_cast<int>(std::clamp<double>(kCheapHistory / (unknowns + 1), 16, kMemory));
}

double Extrapolation::bytes_for(double unknowns) {
    return unknowns * static_cast<double>(2 * sizeof(double) + 2 * sizeof(float) * (memory_for(unknowns) - 1));
}

void Extrapolation::step(std::span<double> x, std::span<const double> g, double residual) {
    constexpr double kWildest = 1e15;
    constexpr double kMostGain = 1e4;  // after which the rounding of the first changes would hide the last
    if (steps_ == 0) first_residual_ = residual;
    if (steps_ > 0) note_changes(x, g);
    last_g_.resize(x.size());
    last_residual_.resize(x.size());
    const Row mixed = mixture();
    for_each_part(x.size(), [&](std::size_t /*part*/, std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            last_residual_[i] = g[i] - x[i];
            x[i] = last_g_[i] = g[i];
        }
        for (int change = 0; change < steps_; ++change) {
            const float* const by = g_changes_[change].data();
            const double share = mixed[change];
            for (std::size_t i = first; i < end; ++i) x[i] -= share * by[i];
        }
        // However wild the guess, it stays a number.
        for (std::size_t i = first; i < end; ++i) x[i] = x[i] > 0 && x[i] < kWildest ? x[i] : g[i];
    });
    if (++steps_ == memory_for(static_cast<double>(x.size())) || residual * kMostGain < first_residual_) forget();
}

void Extrapolation::note_changes(std::span<const double> x, std::span<const double> g) {
    const int newest = steps_ - 1;
    std::vector<float>& g_change = g_changes_[newest];
    std::vector<float>& change = residual_changes_[newest];
    g_change.resize(x.size());
    change.resize(x.size());
    // Each part's products of the new change with every change, and then with the residual before it.
    std::vector<Row> parts(parts_of(x.size()));
    for_each_part(x.size(), [&](std::size_t part, std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            g_change[i] = static_cast<float>(g[i] - last_g_[i]);
            change[i] = static_cast<float>(g[i] - x[i] - last_residual_[i]);
        }
        for (int other = 0; other <= newest; ++other)
            parts[part][other] = dot_product(&change[first], &residual_changes_[other][first], end - first);
        parts[part].back() = dot_product(&change[first], &last_residual_[first], end - first);
    });
    Row& products = products_[newest] = {};
    for (const Row& part : parts) std::ranges::transform(products, part, products.begin(), std::plus());
    with_residual_[newest] = products.back();
    for (int other = 0; other <= newest; ++other) with_residual_[other] += products[other];
}

/// Least squares by Cholesky's method, damped by as much as floats blur the changes.
Extrapolation::Row Extrapolation::mixture() const {
    constexpr double kDamping = 1e-7;
    std::array<Row, kMemory> root{};
    Row shares{};
    for (int i = 0; i < steps_; ++i) {
        double novelty = products_[i][i] * (1 + kDamping);
        double wanted = with_residual_[i];
        for (int j = 0; j < i; ++j) {
            if (root[j][j] == 0) continue;
            double rest = products_[i][j];
            for (int k = 0; k < j; ++k) rest -= root[i][k] * root[j][k];
            root[i][j] = rest / root[j][j];
            novelty -= root[i][j] * root[i][j];
            wanted -= root[i][j] * shares[j];
        }
        if (!(novelty > 0)) continue;
        root[i][i] = std::sqrt(novelty);
        shares[i] = wanted / root[i][i];
    }
    for (int i = steps_; i-- > 0;) {
        if (root[i][i] == 0) continue;
        for (int j = i + 1; j < steps_; ++j) shares[i] -= root[j][i] * shares[j];
        shares[i] /= root[i][i];
    }
    return shares;
}

}  // namespace minolab::exact
