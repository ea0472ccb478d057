// One replication of multilevel splitting, with the height of the stack as the importance.
#pragma once

#include "experiments/statistics/ladder.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {

struct SplittingPlan {
    // Ordinary play, in which each rise from a calm stack to the entry level joins the first pool.
    std::uint64_t streams = 1;  ///< Played side by side.
    std::uint64_t warm_up = 0;  ///< Moves of each that are not counted.
    Limit limit;                ///< Of each, after those.
    int entry = kDeathLevel;
    Rungs rungs;
};

struct ReplicationResult {
    Tally ordinary;             ///< The counted moves of ordinary play.
    std::uint64_t entries = 0;  ///< In those moves.
    std::vector<std::uint64_t> successes;
    double deaths = 0;         ///< Those expected in `ordinary.lines`.
    std::uint64_t pieces = 0;  ///< All that were simulated.
};

void to_json(Json& json, const ReplicationResult& value);
void from_json(const Json& json, ReplicationResult& value);

/// A game that a trial plays on.
struct Climber {
    Game game;
    bool dead = false;
};

class Replication final : public Task {
public:
    /// One that is yet to be loaded.
    explicit Replication(SharedPlayer player) : player_(std::move(player)) {}
    Replication(SharedPlayer player, const SplittingPlan& plan, Seed seed);

    bool is_finished() const;
    bool follows(const SplittingPlan& plan) const { return state_.plan.rungs.levels == plan.rungs.levels; }
    /// Whole once it is finished; until then only `pieces` means anything.
    const ReplicationResult& result() const { return state_.result; }

    void advance(Clock::time_point deadline) override;
    Json recipe() const override;
    Json save() const override;
    void load(const Json& state) override;

    struct State {
        SplittingPlan plan;
        std::uint64_t seed = 0;
        std::uint64_t rounds = 0;  ///< Of ordinary play.
        std::vector<Stream> streams;
        std::vector<bool> was_calm;  ///< For each stream, since its last entry.
        Ladder<Climber> ladder;
        ReplicationResult result;
    };

private:
    bool is_climbing() const { return state_.streams.empty(); }
    std::uint64_t play_ordinary_round(GameLoop& loop);

    SharedPlayer player_;
    State state_;
};

}  // namespace minolab
