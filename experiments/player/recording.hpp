// Writes down a game as it is played: each move, and each term's share of its score.
#pragma once

#include "experiments/player/player.hpp"
#include "reports/data/record.hpp"
#include "search/game/game.hpp"

namespace minolab {

class Recording {
public:
    /// Both must outlive it. Without a player there are no terms.
    Recording(const Rules& rules, const Player* player);

    /// A turn of a solo game.
    void add(const Position& before, const Turn& turn, const Position& after);

    /// Returns false, having written nothing, if the turn has neither a move nor a skip.
    bool add_move(const Position& before, const Turn& turn, const std::string& remark = {});
    /// The held piece and the queue, as the last move left them.
    void set_hand(const Position& after);
    /// The board's lowest rows have entered since the last move.
    void add_garbage(const Board& board, int rows);
    reports::Recorder& recorder() { return recorder_; }

    Json json() const;

private:
    const Rules& rules_;
    const Player* player_;
    reports::Recorder recorder_;
    std::uint64_t lines_ = 0;
    std::vector<Score> step_sizes_;
    std::vector<std::int64_t> steps_;
};

}  // namespace minolab
