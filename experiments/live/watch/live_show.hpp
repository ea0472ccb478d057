// A game under way, alone or between two. Its rounds are the match loop's, so it goes as it would in the arena.
#pragma once

#include <deque>

#include "experiments/live/watch/driver.hpp"
#include "experiments/player/play.hpp"
#include "search/game/match.hpp"

namespace minolab::watch {

struct Cast {
    struct Member {
        std::string name;
        std::optional<Setup> bot;  ///< Nothing for a person.
    };

    Rules rules;
    Seed seed;
    /// The keys move the first one's piece.
    std::vector<Member> members;
    Opening opening{};
    int most_pieces = 1'000'000'000;
    /// After this long without a key, a bot takes its piece back.
    double idle_seconds = 3;
};

class LiveShow final : public Show {
public:
    /// Throws InputError if the opening has more pieces than a position holds.
    LiveShow(Cast cast, Isa isa, int threads);

    Beat pass_frame(int lag, Clock::time_point deadline) override;
    void press(Key key) override;
    bool is_manned() const override { return drivers_.front().is_manned(); }
    Scene scene() const override;
    std::string summary() const override;

    const Match& match() const { return match_; }

private:
    /// What is shown of a seat, beyond the match.
    struct Stand {
        Well well;
        std::string note{};
        int wins = 0;
    };

    void begin_game();
    void begin_round();
    void lock_pieces();
    void end_round();
    void hurry_round();
    Position position_in(const MatchView& view) const;
    SeatScene seat_scene(int i) const;
    std::vector<Labelled> keys() const;

    Cast cast_;
    MatchLoop loop_;
    Match match_;
    std::deque<Driver> drivers_;
    std::vector<Stand> stands_;
    std::optional<int> frames_to_next_round_;  ///< Once every piece has locked.
    int lag_ = 0;
    Clock::time_point idle_at_;
    SpecialUse persons_special_;
};

}  // namespace minolab::watch
