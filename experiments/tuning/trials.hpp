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

class Trials {
public:
    Trials(std::vector<Trial> trials, Objective objective, Isa isa);

    bool is_finished() const { return games_played_ == games_; }
    void step(const Workers& workers, double seconds);

    std::uint64_t games() const { return games_; }
    std::uint64_t games_played() const { return games_played_; }
    /// Once it is finished.
    GameScores scores(std::size_t trial) const;

    Json save() const;
    void load(const Json& state);

private:
    /// As many games of one trial as fill the lanes. Its task lives only while they are being played.
    struct Part {
        std::size_t trial = 0;
        std::uint64_t first = 0;
        std::uint64_t games = 0;
        std::unique_ptr<Task> task{};
        bool is_played = false;
    };

    std::unique_ptr<Task> task_for(const Part& part) const;
    std::span<GameScore> scores_of(const Part& part);
    void collect(Part& part);

    std::vector<Trial> trials_;
    Objective objective_;
    Isa isa_;
    std::vector<Part> parts_;
    std::vector<std::vector<GameScore>> scores_;
    std::uint64_t games_ = 0;
    std::uint64_t games_played_ = 0;
};

}  // namespace minolab
