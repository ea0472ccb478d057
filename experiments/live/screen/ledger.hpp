// The account of a game on the screen: the position for the bot, the counts, and the record.
#pragma once

#include "experiments/player/recording.hpp"

namespace minolab::screen {

class Ledger {
public:
    /// The player must outlive it.
    Ledger(const Player& player, bool records);

    /// A new piece, and the previews as they were read. They are passed on only while they have been coming true.
    void begin_turn(Piece piece, const std::vector<Piece>& previews);
    /// The game has put the piece into its hold, and brought this one.
    void hold(Piece brought);
    /// The stack as it was believed to be when the piece was let go. It settles how the move before came out, and
    /// whether others locked in between, of which there was time for `most_unseen`.
    void settle(const Board& stack, int most_unseen);
    /// Returns false if the piece does not fit the rules' field.
    bool play(Move move, Move goal);

    Position position_on(const Board& stack) const;
    const Board& stack() const { return game_.position.board; }
    std::uint64_t lines() const { return lines_; }
    std::uint64_t pieces() const { return pieces_; }
    std::uint64_t misdrops() const { return misdrops_; }
    std::uint64_t garbage_rows() const { return garbage_rows_; }
    Json record() const;

private:
    struct LastMove {
        std::optional<Board> stack;  ///< That it was made on.
        int cleared = 0;
        bool has_missed = false;
    };

    void recount(const Board& expected, const Board& stack, int most_unseen);

    const Rules& rules_;
    GameLoop loop_;
    Game game_;
    std::optional<Recording> recording_;
    std::vector<Piece> previews_;
    int true_previews_ = 0;
    /// The position before this turn's hold, had all been known that it brought.
    std::optional<Position> before_hold_;

    std::uint64_t lines_ = 0;
    std::uint64_t pieces_ = 0;
    std::uint64_t misdrops_ = 0;
    std::uint64_t garbage_rows_ = 0;
    LastMove last_;
};

}  // namespace minolab::screen
