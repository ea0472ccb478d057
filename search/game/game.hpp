// The one game loop. It plays a round of many games, asking the bot once for all of them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/kernels.hpp"
#include "search/game/bot.hpp"
#include "search/game/cheese.hpp"
#include "search/game/keys.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// A game under way on one piece stream. A copy plays on exactly as the original does.
struct Game {
    Position position;
    Seed seed;
    std::uint64_t dealt = 0;  ///< Pieces taken from the stream, previews included.
    int since_garbage = 0;
    Memory memory{};  ///< Its bot's.
    Cheese cheese{};

    bool operator==(const Game&) const = default;
};

/// Shows positions their games' memories for as long as it lives. A round that is cut short must leave its games as
/// they were, so what the bots wrote is undone unless it is kept.
class MemoryLoan {
public:
    MemoryLoan() = default;
    ~MemoryLoan();
    MemoryLoan(const MemoryLoan&) = delete;
    MemoryLoan& operator=(const MemoryLoan&) = delete;

    void lend(Game& game);
    void keep() { is_kept_ = true; }

private:
    std::vector<std::pair<Game*, Memory>> lent_;
    bool is_kept_ = false;
};

/// What one piece did.
struct Turn {
    Move move;
    int cleared = 0;
    int garbage = 0;  ///< The rows that entered after the move.
    bool died = false;
    std::uint64_t evaluations = 0;
    MoveFlags flags{};
    int attack = 0;
    int points = 0;
    Stack stack{};            ///< What the turn leaves, garbage included, if it lives.
    std::int64_t spared = 0;  ///< As in Decision.

    int keys = 0;   ///< If the loop counts them.
    int combo = 0;  ///< The counter before the move.
    int dug = 0;    ///< The rows of a cheese race among those cleared.
    bool is_back_to_back = false;
    bool is_perfect_clear = false;
    bool is_forfeit = false;  ///< Whether it died by a fault of the bot's program.
};

class GameLoop {
public:
    /// The pieces of `opening` come before those of the stream, and are known as far as a position can hold them.
    explicit GameLoop(const Rules& rules, std::vector<Piece> opening = {});
    /// Makes the same moves faster.
    GameLoop(const Rules& rules, const Kernels& kernels) : GameLoop(rules) { kernels_ = &kernels; }

    /// From now on, turns have their keys. The loop and its copies are then for one thread.
    void count_keys() { keys_ = std::make_shared<KeyCounter>(rules_); }

    Game start(Seed seed, const Board& board = {}) const;

    /// Plays one piece in each game. The turns are valid until the next round.
    std::span<const Turn> play_round(const Bot& bot, std::span<Game* const> games);

    /// Plays a move that was decided elsewhere. A death leaves the board as it was, and moves on to the next piece.
    Turn apply(Game& game, Move move, MoveFlags flags = {}) const;

    /// Begins the next game on the same stream. The held piece is part of the stream, and stays.
    static void restart(Game& game, const Rules& rules);

    /// Keeps all that the bot has seen, and takes every later piece from another stream.
    static void fork(Game& game, Seed seed);

private:
    void ask_with_memory(const Bot& bot, std::span<Game* const> games);
    void deal(Game& game) const;
    void deal_orientation(Game& game, std::uint64_t move_number) const;
    Piece draw(Game& game) const;
    void begin_turn(const Game& game, Turn& turn) const;
    void finish_turn(Game& game, Turn& turn) const;
    void keep_counts(Game& game, Turn& turn) const;
    bool add_garbage(Game& game) const;

    Rules rules_;
    const Kernels* kernels_ = &kernels_for(Isa::Scalar);
    bool keeps_counters_;
    std::shared_ptr<KeyCounter> keys_;
    std::vector<Piece> opening_;
    std::vector<const Position*> positions_;
    std::vector<Decision> decisions_;
    std::vector<Board*> boards_;
    std::vector<Move> moves_;
    std::vector<Stack> stacks_;
    std::vector<Turn> turns_;
};

}  // namespace minolab
