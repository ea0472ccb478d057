// A figure that steps through a recorded game. page/replay.js draws it; a saved figure is its last board.
#pragma once

#include "reports/data/record.hpp"
#include "reports/page/section.hpp"

namespace minolab::reports {

struct Replay {
    std::string title;
    Json config;              ///< Its rules give the field, the previews and the hold.
    std::string ending;       ///< What is said of the board after the last move.
    std::uint64_t focus = 1;  ///< The move at which it opens.
};

struct ReplaySeat {
    std::string name;
    Record record;
    BoardPicture last_board;
};

/// One game, with each term's share of each move. The record has a reel.
void add_replay(const Replay& replay, const Record& record, const BoardPicture& last_board, Section& section);
/// A match.
void add_replay(const Replay& replay, const std::vector<ReplaySeat>& seats, Section& section);

}  // namespace minolab::reports
