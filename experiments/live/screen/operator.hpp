// Plays a game in a window, a piece at a time: see it, think, send its keys, check, correct and drop.
#pragma once

#include <functional>

#include "experiments/live/screen/ledger.hpp"
#include "experiments/live/screen/lookout.hpp"
#include "experiments/live/screen/route.hpp"
#include "experiments/player/background_search.hpp"

namespace minolab::screen {

/// The same game with only what can be known from a screen and done with these keys.
Setup fitted_to_screen(Setup setup, const Keys& keys);

enum class Ending : std::uint8_t { Lines, Time, GameOver, WindowClosed, Interrupted };

struct Errand {
    Keys keys;
    std::optional<vision::Rect> field{};
    std::optional<std::uint64_t> lines{};
    std::optional<double> seconds{};
    bool records = false;
    std::function<void(const Ledger&)> on_piece{};
};

class Operator {
public:
    /// The window and the player must outlive it. `threads` is as for a BackgroundSearch.
    Operator(Window& window, const Player& player, Errand errand, Isa isa, int threads);

    /// Throws InputError if no game shows itself.
    Ending play();

    const Ledger& ledger() const { return ledger_; }
    const Controls& controls() const { return controls_; }
    Lookout& lookout() { return lookout_; }
    std::uint64_t corrections() const { return corrections_; }

private:
    static constexpr double kBetweenFrames = 0.003;
    /// A game in which no piece moves for this long is over. The slowest gravity is a row in about two seconds.
    static constexpr double kStillness = 6;
    static constexpr double kTimeToStart = 10;
    /// So is one that has been at odds with what was expected this many times in a row.
    static constexpr int kMostFailures = 20;
    /// The longest wait for a thought, and for an animation to end.
    static constexpr double kLongestWait = 1.2;

    /// Ends the play, from however deep.
    struct Ended {
        Ending why;
    };
    /// The piece that was let go, and what it was over.
    struct Dropped {
        Move piece;
        Board stack;
    };

    void await_game();
    bool sees_piece_fall();
    bool may_be_new(Move piece, double seconds_awaited) const;
    void await_piece(const std::optional<Dropped>& dropped);
    std::optional<Dropped> steer();
    Fitness think();
    bool hold();
    bool follow(const Burst& burst);
    void note_keys(const Burst& burst, bool has_landed);

    void attend();
    bool look();
    bool send(Input input);
    void push_down();
    double seconds_left() const;

    Window& window_;
    const Player& player_;
    Errand errand_;
    BackgroundSearch search_;
    Lookout lookout_;
    Ledger ledger_;
    Controls controls_;
    std::uint64_t corrections_ = 0;
    int failures_ = 0;
    std::map<Input, int> vain_presses_;  ///< Far below 0 once the key has worked.

    double started_at_ = 0;
    double away_ = 0;    ///< Seconds without the focus.
    Move piece_;         ///< Where it was last seen.
    int entry_row_ = 0;  ///< The highest that a new piece's top has been.
    double seen_at_ = 0;
    double moved_at_ = 0;
    double fell_at_ = 0;
    double dropped_at_ = 0;
    bool is_pushed_ = false;  ///< Whether `down` has moved it since, and not gravity alone.
    double pushed_at_ = 0;
    Board pushed_;  ///< What showed of the piece then.
    bool may_hold_ = false;
    bool has_cleared_ = false;
};

}  // namespace minolab::screen
