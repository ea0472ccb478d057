#include "search/game/garbage.hpp"

namespace minolab {

void add_garbage_rows(Board& board, int width, int count, std::int64_t sent_before, const VersusRules& rules,
                      Dice& dice) {
    const bool alternates = rules.holes == HoleRule::TwoThenOne;
    int hole = dice.below(width);
    for (int row = 0; row < count; ++row) {
        if (alternates || dice.below(100) < rules.messiness) hole = dice.below(width);
        for (int x = 0; x < width; ++x) board.columns[x] = board.columns[x] << 1U | 1U;
        board.columns[hole] ^= 1U;
        if (alternates && (sent_before + row) % 2 == 0) board.columns[(hole + 1 + dice.below(width - 1)) % width] ^= 1U;
    }
}

void guess_garbage(const Rules& rules, Board& board, Counters& counters, int rows_cleared) {
    const int rows = rules.entering(counters, rows_cleared);
    Dice dice{Seed{static_cast<std::uint64_t>(counters.attack + counters.pending)}};
    counters.pending -= rows;
    if (board.height() + rows <= rules.height_left(counters)) {
        add_garbage_rows(board, rules.field.width, rows, 0, rules.versus, dice);
    } else {
        // It has topped out. A stack that solid rows leave no room for has no choices.
        board.columns[0] |= Column{1} << (rules.field.height - 1);
        counters.solid_rows = rules.field.height;
    }
}

}  // namespace minolab
