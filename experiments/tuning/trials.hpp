// Plays the games of many bots, on the tasks of the endurance run and the arena.
#pragma once

#include "experiments/player/player.hpp"
#include "experiments/runner/workers.hpp"
#include "experiments/tuning/objective.hpp"

namespace minolab {

/// One bot's games. Alone, game k is the first on stream k. Against an opponent they are the arena's, in pairs.
struct Trial {
    Setup setup;
    std::uint64_t games = 0;
    std::optional<BotSpec> opponent{};
};

/// Some games of a trial while they are being played: alone, or against the opponent.
class TrialGames {
public:
    virtual ~TrialGames() = default;

    virtual Task& task() = 0;
    virtual bool has_begun() const = 0;
    /// None until all the games are over.
    virtual std::vector<GameScore> take_scores() = 0;
    /// Throws InputError unless the task, as it was loaded, holds these very games.
    virtual void check(std::uint64_t first, std::uint64_t count) const = 0;
};

class Trials {
public:
    Trials(std::vector<Trial> trials, Objective objective, Isa isa);

    bool is_finished() const { return games_played_ == games_; }
    void step(const Workers& workers, double seconds);

    std::uint64_t games() const { return games_; }
    std::uint64_t games_played() const { return games_played_; }
    /// Once it is finished.
    GameScores scores(std::size_t trial) const { return scores_[trial]; }

    Json save() const;
    void load(const Json& state);

private:
    /// As many games of one trial as fill the lanes.
    struct Part {
        std::size_t trial = 0;
        std::uint64_t first = 0;
        std::uint64_t games = 0;
        std::unique_ptr<TrialGames> running{};
        bool is_played = false;
    };

    void begin(Part& part) const;
    void finish(Part& part, GameScores played);

    std::vector<Trial> trials_;
    Objective objective_;
    Isa isa_;
    std::vector<Part> parts_;
    std::vector<std::vector<GameScore>> scores_;
    std::uint64_t games_ = 0;
    std::uint64_t games_played_ = 0;
};

}  // namespace minolab
