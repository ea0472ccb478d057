// Writes down a game as it is played: each move, and each term's share of its score.
#pragma once

#include "experiments/player.hpp"
#include "reports/record.hpp"
#include "search/game/game.hpp"

namespace minolab {

class Recording {
public:
    /// The player must outlive it.
    explicit Recording(const Player& player);

    void add(const Position& before, const Turn& turn, const Board& after);
    Json json() const;

private:
    const Player& player_;
    reports::Recorder recorder_;
    std::uint64_t lines_ = 0;
    std::vector<std::int64_t> steps_;
};

}  // namespace minolab
