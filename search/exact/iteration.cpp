#include "search/exact/iteration.hpp"

#include <algorithm>
#include <limits>

#include "search/exact/parts.hpp"
#include "search/exact/sweep.hpp"

namespace minolab::exact {

Iteration::Iteration(Graph graph)
    : graph_(std::move(graph)),
      values_(std::size_t{graph_.nodes} * graph_.lanes()),
      found_(graph_.clears.size() * graph_.lanes()) {
    if (can_last_for_ever(graph_, values_)) life_ = {Life::Status::Endless, INFINITY};
    std::ranges::fill(values_, 0);
    saved_ = {life_, found_};
}

void Iteration::resume(State state) {
    saved_ = std::move(state);
    life_ = saved_.life;
    least_residual_ = saved_.least_residual;
    improved_at_ = saved_.improved_at;
    std::ranges::copy(saved_.clears, clears().begin());
    extrapolation_.forget();
}

void Iteration::sweep_once() {
    const std::uint64_t patience = std::clamp<std::uint64_t>(100'000'000 / values_.size(), 2000, 20'000);
    sweep(graph_, values_);
    ++life_.sweeps;
    const double residual = judge_sweep();
    if (residual < least_residual_ / 2) {
        least_residual_ = residual;
        improved_at_ = life_.sweeps;
    }
    if (!is_finished() && life_.sweeps > improved_at_ + patience) life_.status = Life::Status::Stalled;
    if (is_finished()) return;

    extrapolation_.step(clears(), found_, residual);
    if (!extrapolation_.is_afresh()) return;
    saved_ = {life_, {clears().begin(), clears().end()}, least_residual_, improved_at_};
}

double Iteration::judge_sweep() {
    const std::size_t lanes = graph_.lanes();
    const std::span<const double> taken = clears();
    struct Extremes {
        double up = 0;
        double down = 0;
        double largest = 0;

        void cover(const Extremes& other) {
            *this = {std::max(up, other.up), std::max(down, other.down), std::max(largest, other.largest)};
        }
    };
    std::vector<Extremes> parts(parts_of(graph_.clears.size()));
    for_each_part(graph_.clears.size(), [&](std::size_t part, std::size_t first, std::size_t end) {
        Extremes seen;
        for (std::size_t i = first * lanes; const Clear& clear : std::span(graph_.clears).subspan(first, end - first)) {
            for (std::size_t lane = 0; lane < lanes; ++lane, ++i) {
                found_[i] = clear.lines + values_[clear.left * lanes + lane];
                seen.cover({found_[i] - taken[i], taken[i] - found_[i], taken[i]});
            }
        }
        parts[part] = seen;
    });
    Extremes all;
    for (const Extremes& part : parts) all.cover(part);
    const auto [up, down, largest] = all;

    double start = 0;
    for (std::size_t piece = 0; piece < kPieceCount; ++piece)
        start += graph_.chances[piece] * values_[graph_.starts[piece] * lanes + piece % lanes];

    // Each move on the way to a clear rounds five times by half an epsilon, and the sums here as often as three more.
    const double rounding = 2.5 * std::numeric_limits<double>::epsilon() * (graph_.longest_path + 4) * (largest + up);
    life_.low = std::max(life_.low, (start - rounding) / (1 + down + rounding));
    if (up + rounding < 1) life_.high = std::min(life_.high, (start + rounding) / (1 - up - rounding));
    const double residual = std::max(up, down);
    if (residual + rounding <= kPrecision) {
        life_.status = Life::Status::Solved;
    } else if (residual < rounding / 4 && up + rounding < 1) {
        life_.status = Life::Status::Stalled;
    }
    return residual;
}

}  // namespace minolab::exact
