#include "experiments/survival/replication.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"

namespace minolab {
namespace {

/// The ladder's view of the game.
class Climbing {
public:
    Climbing(GameLoop& loop, const Bot& bot) : loop_(loop), bot_(bot) {}

    static int importance(const Climber& climber) {
        return climber.dead ? kDeathLevel : climber.game.position.board.height();
    }
    static void refresh(Climber& climber, Seed seed) { GameLoop::fork(climber.game, seed); }

    void move(std::span<Climber* const> climbers) {
        games_.clear();
        for (Climber* climber : climbers) games_.push_back(&climber->game);
        evaluations = 0;
        for (std::size_t i = 0; const Turn& turn : loop_.play_round(bot_, games_)) {
            climbers[i++]->dead = turn.died;
            evaluations += turn.evaluations;
        }
    }

    // Of the last move.
    std::uint64_t pieces() const { return games_.size(); }
    std::uint64_t evaluations = 0;

private:
    GameLoop& loop_;
    const Bot& bot_;
    std::vector<Game*> games_;
};

}  // namespace

MINOLAB_JSON_MEMBERS(Rungs, calm, levels, trials)
MINOLAB_JSON_MEMBERS(SplittingPlan, streams, warm_up, limit, entry, rungs)
MINOLAB_JSON_MEMBERS(ReplicationResult, ordinary, entries, successes, deaths, pieces)
MINOLAB_JSON_MEMBERS(Climber, game, dead)
MINOLAB_JSON_MEMBERS(Ladder<Climber>::Trial, number, state)
MINOLAB_JSON_MEMBERS(Ladder<Climber>, pool, successes, started, running, succeeded)
MINOLAB_JSON_MEMBERS(Replication::State, plan, seed, rounds, streams, was_calm, ladder, result)

Replication::Replication(SharedPlayer player, const SplittingPlan& plan, Seed seed) : player_(std::move(player)) {
    state_.plan = plan;
    state_.seed = seed.value;
    Setup setup = player_->setup();
    setup.seed = seed;
    for (std::uint64_t number = 1; number <= plan.streams; ++number) {
        state_.streams.emplace_back(Stream::start(setup, number)).limit = plan.limit;
    }
    state_.was_calm.assign(plan.streams, true);
}

bool Replication::is_finished() const { return is_climbing() && state_.ladder.is_finished(state_.plan.rungs); }

void Replication::advance(Clock::time_point deadline) {
    const Setup& setup = player_->setup();
    const Rungs& rungs = state_.plan.rungs;
    GameLoop loop(setup.rules, player_->scorer().kernels());
    Pacer pacer(deadline);
    while (!is_climbing()) {
        if (!pacer.has_time_after(play_ordinary_round(loop))) return;
    }

    Climbing model(loop, player_->bot());
    const int at_once = setup.games_at_once();
    for (bool has_time = true; has_time && !is_finished(); has_time = pacer.has_time_after(model.evaluations)) {
        state_.ladder.step(rungs, {state_.seed}, at_once, model);
        state_.result.pieces += model.pieces();
    }
    state_.result.successes = state_.ladder.successes;
    state_.result.deaths = static_cast<double>(state_.result.entries) * state_.ladder.chance(rungs);
}

/// Returns its evaluations.
std::uint64_t Replication::play_ordinary_round(GameLoop& loop) {
    const SplittingPlan& plan = state_.plan;
    std::vector<Game*> games;
    std::vector<std::size_t> playing;
    for (std::size_t i = 0; i < state_.streams.size(); ++i) {
        if (state_.streams[i].is_finished()) continue;
        playing.push_back(i);
        games.push_back(&state_.streams[i].game);
    }
    const std::span<const Turn> turns = loop.play_round(player_->bot(), games);
    const bool counts = ++state_.rounds > plan.warm_up;

    std::uint64_t evaluations = 0;
    for (std::size_t next = 0; const Turn& turn : turns) {
        const std::size_t i = playing[next++];
        Stream& stream = state_.streams[i];
        const int importance = turn.died ? kDeathLevel : turn.stack.height;
        if (state_.was_calm[i] && importance >= plan.entry) {
            if (counts) state_.ladder.pool.push_back({stream.game, turn.died});
            state_.was_calm[i] = false;
        }
        // The empty board after a death is calm too.
        if (importance <= plan.rungs.calm || turn.died) state_.was_calm[i] = true;
        stream.count(turn, player_->setup().rules);
        if (!counts) stream.tally = {};
        evaluations += turn.evaluations;
    }
    state_.result.pieces += turns.size();

    if (std::ranges::all_of(state_.streams, &Stream::is_finished)) {
        for (const Stream& stream : std::exchange(state_.streams, {})) state_.result.ordinary.add(stream.tally);
        state_.result.entries = state_.ladder.pool.size();
    }
    return evaluations;
}

Json Replication::recipe() const { return {{"task", "replication"}, {"setup", player_->setup().to_config()}}; }
Json Replication::save() const { return state_; }

void Replication::load(const Json& state) {
    state.get_to(state_);
    const Rules& rules = player_->setup().rules;
    const Ladder<Climber>& ladder = state_.ladder;
    const Rungs& rungs = state_.plan.rungs;
    expect_sound(state_.was_calm.size() >= state_.streams.size() && ladder.successes.size() <= rungs.levels.size() &&
                     ladder.started <= rungs.trials,
                 "replications");
    for (const Stream& stream : state_.streams) stream.check(rules);
    const auto check = [&](const Climber& climber) {
        if (!climber.dead) check_game(climber.game, rules);
    };
    std::ranges::for_each(ladder.pool, check);
    std::ranges::for_each(ladder.succeeded, check, &Ladder<Climber>::Trial::state);
    for (const auto& trial : ladder.running) check_game(trial.state.game, rules);
}

}  // namespace minolab
