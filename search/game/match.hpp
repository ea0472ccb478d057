// Matches of one to six players. Each seat is a game of the game loop; a match adds what passes between them.
#pragma once

#include "search/game/feats.hpp"

namespace minolab {

/// All that a player decides in one round.
struct Answer {
    Decision decision;
    double milliseconds = 0;  ///< Charged to the time bank.
    SpecialUse special{};
};

/// What happened to a seat in one round.
struct SeatRound {
    Turn turn;
    int received = 0;                ///< Garbage rows that entered.
    std::optional<Special> special;  ///< The one that it played or discarded.
    SpecialUse use;
};

struct Seat {
    Game game;
    int bot = 0;  ///< An index into the contenders.
    Loss loss = Loss::None;
    /// Twice the round in which it lost, and one more if that was at the next spawn. Later is better.
    int lost_at = 0;
    double time_bank = 0;  ///< In milliseconds.
    int time_outs = 0;
    Stock stock{};  ///< Without rows, unless the rules have specials.

    std::int64_t lines = 0;
    std::int64_t sent = 0;  ///< Its attack, less what that cancelled.
    std::uint64_t evaluations = 0;
    Feats feats{};
    SeatRound last{};  ///< Of the last round that it played.

    bool is_alive() const { return loss == Loss::None; }
};

/// A copy plays on exactly as the original does.
struct Match {
    Seed seed;
    std::vector<Seat> seats{};
    int rounds = 0;  ///< Those played.
    bool is_over = false;
    std::optional<int> winner{};  ///< A seat. A match that is over without one is a draw.

    /// 1 if seat a did better than seat b, -1 if worse, and 0 for a tie.
    int compare(int a, int b) const;
    /// What the player in this seat may know before its next move. It points into the match.
    MatchView view(int seat, const Rules& rules) const;
};

struct Contender {
    const Bot* bot;
    /// Whether its thinking is charged to the time bank, which only a bot that thinks by the clock should be: for any
    /// other it would make the result depend on the machine. It is then asked about one position at a time.
    bool is_timed = false;
};

class MatchLoop {
public:
    /// Every match ends: those still alive after `most_rounds` draw.
    MatchLoop(const Rules& rules, int most_rounds);

    const Rules& rules() const { return rules_; }
    /// As the game loop's.
    void count_keys() { games_.count_keys(); }

    /// bots[i] takes seat i. Chance belongs to the seats, so the same seed with the bots swapped makes a fair pair.
    Match start(Seed seed, std::span<const int> bots) const;

    /// Plays one round of each match, none of which is over, asking each bot once for all its positions. If a bot
    /// throws, the matches are as they were.
    void play_round(std::span<const Contender> contenders, std::span<Match* const> matches);

    /// Plays a round that was decided elsewhere, with an answer for each seat. Moves are taken to be legal, though one
    /// may stick out of the top.
    void apply(Match& match, std::span<const Answer> answers) const;

private:
    class Round;

    void ask(const Contender& contender, int bot, std::span<Match* const> matches, MemoryLoan& loan);
    bool is_asked(const Seat& seat) const;

    Rules rules_;
    GameLoop games_;
    int most_rounds_;
    std::vector<Answer> answers_;  ///< For each seat of each match.

    // Of the bot that is being asked.
    std::vector<MatchView> views_;
    std::vector<Position*> positions_;
    std::vector<Answer*> slots_;
    std::vector<Decision> decisions_;
};

}  // namespace minolab
