// Many solo games whose moves their caller chooses.
#pragma once

#include "search/game/game.hpp"
#include "search/moves/move_lister.hpp"

namespace minolab {

/// Gives each move a number that means the same in every position, as a policy's outputs need: first the drops by hold,
/// orientation and column, then a skip, and then the other placements in generation order.
class ActionNumbers {
public:
    /// Those past this many get no number.
    static constexpr int kMostOthers = 128;

    explicit ActionNumbers(const Rules& rules);

    int count() const { return count_; }
    /// For all the moves of one position. -1 is no number.
    void write(std::span<const ListedMove> moves, std::int32_t* numbers) const;

private:
    int width_;
    int skip_;
    int first_other_;
    int count_;
};

/// Game k plays stream k. A copy plays on by itself.
class GameBatch {
public:
    struct Seat {
        Game game;
        std::vector<ListedMove> moves{};  ///< None once the game is over.
        /// The last. If the next piece then had no place, `died` is set too.
        Turn turn{};
        bool is_finished = false;  ///< Whether that turn ended a race.
    };

    /// The lister must outlive it. If it `restarts`, a game that ends begins again at once.
    GameBatch(const MoveLister& lister, Seed seed, std::size_t count, bool restarts);

    std::span<const Seat> seats() const { return seats_; }

    // Calls on different games may run at once.

    /// Game first + i makes its move choices[i], or none if that is negative.
    void play(std::size_t first, std::span<const std::int64_t> choices);
    /// Empties the boards of these games, which go on with their streams.
    void restart(std::span<const std::size_t> games);
    /// What the moves of these games leave, game by game.
    void measure(std::size_t first, std::size_t count, std::span<const Probe> probes, Afterstates out) const;

private:
    void list_moves(std::vector<Seat*> seats, bool restarts) const;

    const MoveLister* lister_;
    GameLoop loop_;
    bool restarts_;
    std::vector<Seat> seats_;
};

}  // namespace minolab
