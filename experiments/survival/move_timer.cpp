#include "experiments/survival/move_timer.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "search/base/error.hpp"

namespace minolab {

MINOLAB_JSON_MEMBERS(MoveTimer::State, game, evaluations, nanoseconds)

MoveTimer::MoveTimer(SharedPlayer player) : player_(std::move(player)) {
    state_.game = GameLoop(player_->setup().rules).start(player_->setup().seed);
}

std::size_t MoveTimer::moves_wanted() const {
    const double cost = player_->setup().evaluations_per_move();
    return static_cast<std::size_t>(std::clamp(1e7 / cost, std::clamp(2e9 / cost, 3.0, 100.0), 10'000.0));
}

void MoveTimer::advance(std::size_t moves, double seconds) {
    const Clock::time_point deadline = seconds_from_now(seconds);
    const GameLoop loop(player_->setup().rules);
    const std::array<const Position*, 1> positions = {&state_.game.position};
    Decision decision;
    try {
        // The first move also allocates the search's memory and wakes its threads, which shows unless moves are slow.
        if (!std::exchange(is_warm_, true) && player_->setup().evaluations_per_move() < 2e7) {
            player_->bot().choose(positions, {&decision, 1});
        }
        for (bool has_time = true; has_time && this->moves() < moves;) {
            const Clock::time_point asked = Clock::now();
            player_->bot().choose(positions, {&decision, 1});
            const Clock::time_point answered = Clock::now();
            state_.nanoseconds.push_back(std::chrono::nanoseconds(answered - asked).count());
            state_.evaluations += decision.evaluations;
            if (loop.apply(state_.game, decision.move, decision.flags).died)
                GameLoop::restart(state_.game, player_->setup().rules);
            has_time = answered < deadline;
        }
    } catch (const Cancelled&) {
        return;  // the unfinished move is not counted
    }
}

double MoveTimer::seconds() const {
    return 1e-9 * std::accumulate(state_.nanoseconds.begin(), state_.nanoseconds.end(), 0.0);
}

double MoveTimer::p99_seconds() const {
    if (moves() == 0) return NAN;
    std::vector<std::int64_t> times = state_.nanoseconds;
    const auto rank = times.begin() + static_cast<std::ptrdiff_t>((99 * times.size() - 1) / 100);
    std::ranges::nth_element(times, rank);
    return 1e-9 * static_cast<double>(*rank);
}

Estimate MoveTimer::mean_milliseconds() const {
    constexpr std::size_t kStretches = 10;
    const std::size_t each = std::max<std::size_t>(moves() / kStretches, 1);
    std::vector<double> means(moves() / each);
    for (std::size_t i = 0; i < means.size() * each; ++i) {
        means[i / each] += 1e-6 * static_cast<double>(state_.nanoseconds[i]) / static_cast<double>(each);
    }
    Estimate mean = mean_estimate(means);
    mean.low = std::max(mean.low, 0.0);
    return mean;
}

Json MoveTimer::save() const { return state_; }
void MoveTimer::load(const Json& state) {
    state.get_to(state_);
    check_game(state_.game, player_->setup().rules);
}

}  // namespace minolab
