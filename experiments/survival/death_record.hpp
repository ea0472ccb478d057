// The moves that led to a death, from the last board on which all was well.
#pragma once

#include <vector>

#include "experiments/io/json.hpp"
#include "search/game/game.hpp"

namespace minolab {

/// A stack is calm if, with the solid rows under it, it fills at most a third of the rows in sight.
inline bool is_calm(int height, const Counters& counters, const Rules& rules) {
    return 3 * (height + counters.solid_rows) <= rules.movement.skyline(rules.field);
}

struct DeathRecord {
    std::uint64_t stream = 0;
    std::uint64_t piece_number = 0;  ///< Of the fatal piece on its stream, from 1.
    std::uint64_t game_lines = 0;
    Game game;  ///< Before the moves.
    std::vector<Action> moves;

    /// Drops the moves before the last calm board. If that is not among the last `most_moves`, it keeps 256 at most.
    void trim(const Rules& rules, std::size_t most_moves);
    /// As a result has it.
    Json result(const Rules& rules) const;
};

void to_json(Json& json, const DeathRecord& value);
void from_json(const Json& json, DeathRecord& value);

}  // namespace minolab
