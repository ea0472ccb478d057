// One seat's piece from its spawn to its lock, steered by a bot along the move map, by a person, or by each in turn.
#pragma once

#include "experiments/live/watch/show.hpp"
#include "experiments/player/background_search.hpp"
#include "search/bots/move_map.hpp"

namespace minolab::watch {

class Driver {
public:
    /// The rules must outlive it. Without a bot, the seat is a person's for good. `threads` is as for a
    /// BackgroundSearch.
    Driver(const Rules& rules, const std::optional<Setup>& bot, Isa isa, int threads);

    void take_turn(const Position& position);
    Beat pass_frame(int lag, Clock::time_point deadline);

    /// A person's input, which takes the controls.
    void press(Input input);
    /// The bot carries on from wherever the piece is.
    void hand_back() { is_manned_ = !player_; }
    bool is_manned() const { return is_manned_; }

    /// Nothing until the piece has locked, or been skipped or given up.
    const std::optional<Decision>& decision() const { return decision_; }
    /// Null for a person.
    const Bot* bot() const { return player_ ? &player_->bot() : nullptr; }

    /// Fills in the piece, the queue, the search's figures and the shares.
    void describe(SeatScene& scene) const;

private:
    bool spawn(Use use);
    void steer(int lag);
    void perform(Input input);
    void notice_lock();

    const Rules& rules_;
    std::optional<Player> player_;
    std::optional<BackgroundSearch> background_;
    bool is_manned_;

    Position position_;
    Thought thought_;
    Use use_ = Use::Place;
    std::optional<TimedPiece> piece_;
    Pilot pilot_;
    Fitness fitness_;  ///< Empty until the bot first steers this piece.
    std::optional<Placement> goal_;
    Path inputs_;
    int turns_at_the_wheel_ = 0;
    int frames_in_view_ = 0;
    int frames_to_wait_ = 0;
    std::optional<Decision> decision_;
    /// Kept from piece to piece, so that they do not flicker while the bot thinks.
    std::vector<Share> shares_;
    Thought shown_;
};

}  // namespace minolab::watch
