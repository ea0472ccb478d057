// Greedy play of the classic game, many moves at a time. It makes the moves that the game loop would, but a game's
// memory is touched once a run and not once a move.
#pragma once

#include "search/game/game.hpp"

namespace minolab {

class GreedyRuns {
public:
    static constexpr int kLongestRun = 16;

    /// Whether a move does nothing but change the board, and pieces come without regard to those before.
    static bool suits(const Rules& rules) {
        return !rules.keeps_counters() && !rules.hold && rules.garbage_every == 0 && rules.cheese == 0 &&
               rules.bag_copies == 0;
    }

    /// Everything given must outlive it.
    GreedyRuns(const Rules& rules, const Kernels& kernels, const TermTable& term_table)
        : rules_(rules), kernels_(kernels), term_table_(term_table) {}

    /// Plays lengths[i] pieces, at least one, in games[i], or as far as its death. The games have no opening.
    void play(std::span<Game* const> games, std::span<const int> lengths);

    /// The moves of that game's run. `turn_of` says what each did.
    std::span<const PlayedDrop> moves(std::size_t game) const {
        return std::span(runs_[game].moves).first(runs_[game].length);
    }
    static Turn turn_of(const PlayedDrop& played) {
        return {.move = played.drop.move,
                .cleared = played.stack.cleared,
                .died = !played.drop.move.exists(),
                .evaluations = static_cast<std::uint64_t>(played.drop.legal),
                .stack = played.stack,
                .is_perfect_clear = played.stack.height == 0 && played.drop.move.exists()};
    }

private:
    struct alignas(64) Run {
        Board board;
        int length;
        int height;
        std::array<Piece, kLongestRun + KnownPieces::kCapacity> pieces;
        std::array<PlayedDrop, kLongestRun> moves;

        void note(int move, const PlayedDrop& played) {
            moves[move] = played;
            height = played.stack.height;
            if (!played.drop.move.exists()) length = move + 1;
        }
    };
    /// The games that take one call of the kernel.
    struct Group {
        std::size_t size = 0;
        std::vector<Board*> boards;
    };

    void begin(Run& run, const Game& game, int length) const;
    void play_together(int move);
    static void end(const Run& run, Game& game);

    const Rules& rules_;
    const Kernels& kernels_;
    const TermTable& term_table_;
    std::vector<Run> runs_;
    /// For each piece, the boards that fit the narrowest lanes. Then the others, which must not widen their vectors.
    std::array<Group, std::size_t{2} * kPieceCount> groups_;
    std::vector<PlayedDrop> played_;
};

}  // namespace minolab
