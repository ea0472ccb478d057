// The bot's end of Block Battle's protocol, from a line to its reply.
#pragma once

#include "experiments/live/protocols/blockbattle_state.hpp"
#include "experiments/live/protocols/dialogue.hpp"
#include "experiments/player/background_search.hpp"
#include "experiments/player/player.hpp"

namespace minolab {

class BlockBattleBot {
public:
    /// `threads` is as for a BackgroundSearch. With `checks` it complains of each round that goes otherwise than by its
    /// rules. Throws InputError for rules that the protocol cannot express.
    BlockBattleBot(Setup setup, Isa isa, int threads, bool checks);

    /// Takes any bytes at all. Every `action` line gets one reply, and no other line does.
    Response hear(std::string_view line);

    int rounds_checked() const { return rounds_checked_; }
    int rounds_that_differed() const { return rounds_that_differed_; }

    /// The most that it thinks with this many milliseconds in the bank. The rest is for a machine that stalls.
    static double seconds_allowed(double bank) { return std::max(0.4 * bank - 10, 0.0) / 1000; }

private:
    struct Answered {
        blockbattle::RoundState round;
        std::string answer;
    };

    // Each throws InputError if its line cannot be used.
    void set(std::string_view key, std::string_view value);
    void update(std::string_view whose, std::string_view key, std::string_view value);
    void act(std::string_view time, Response& response);

    void check_last_round(Response& response);
    std::string choose(Position position, double bank, Clock::time_point deadline);

    Setup setup_;
    bool checks_;
    BackgroundSearch background_;

    std::string own_name_;
    std::vector<std::string> names_;
    blockbattle::RoundState round_;
    bool has_news_ = false;
    std::optional<Answered> last_;
    int rounds_checked_ = 0;
    int rounds_that_differed_ = 0;
};

}  // namespace minolab
