// Who is in the room, what their fields hold, and whether their game can still be decided.
#pragma once

#include "experiments/live/tetrinet/messages.hpp"
#include "search/game/bot.hpp"

namespace minolab::tetrinet {

struct Member {
    bool is_present = false;
    std::string nick{};
    std::string team{};
    Tiles field = empty_field();
    bool is_alive = false;
    double seconds_still = 0;  ///< Of play, since its field last changed.
};

/// All that a bot may know. It is a copy, so that the bot can think on while messages arrive.
struct Situation {
    int seat = 0;  ///< The slot less one.
    /// Those of the player and of its opponents, whose pieces it never sees.
    std::array<std::optional<Position>, kMaxPlayers> positions{};
    std::array<Tiles, kMaxPlayers> fields{};

    Decision move_of(const Bot& bot) const;
    SpecialUse use_of(const Bot& bot, Special special) const;
};

class Room {
public:
    /// A living player whose field stays as it is for `patience` seconds of play is taken to be gone.
    explicit Room(double patience) : patience_(patience) {}

    Member& operator[](int slot) { return members_[slot]; }
    const Member& operator[](int slot) const { return members_[slot]; }

    int size() const;
    /// The lowest slot in use, which alone can start and stop a game.
    int operator_slot() const;
    /// The nick, or failing that the slot.
    std::string name_of(int slot) const;
    bool are_allies(int a, int b) const;

    /// Clears every field, and takes everyone present to be playing.
    void begin_game();
    /// For a game that began without the player in this slot. Any of the others may be in it.
    void watch_game(int slot);
    void update(const FieldUpdate& update);
    void pass(double seconds_of_play);

    /// Whether too few sides are moving for the game to be fought out.
    bool is_stalled() const { return moving_sides() < sides_needed_; }
    /// Such as "ann is silent".
    std::string why_stalled() const;

    Situation situation(int slot, const Position& position) const;

private:
    bool is_moving(int slot) const { return members_[slot].is_alive && members_[slot].seconds_still < patience_; }
    int moving_sides() const;

    double patience_;
    std::array<Member, kLastSlot + 1> members_{};
    int sides_needed_ = 0;
};

}  // namespace minolab::tetrinet
