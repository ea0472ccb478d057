// What the game loop asks of a player.
#pragma once

#include <cstdint>
#include <span>

#include "search/game/position.hpp"

namespace minolab {

class TermTable;

using PositionList = std::span<const Position* const>;

/// How a player left a match. From Resigned on, it is the bot's own doing and not the game's.
enum class Loss : std::uint8_t {
    None,
    BlockedOut,  ///< The new piece had no room.
    LockedOut,   ///< It had no placement that stays in the field.
    ToppedOut,   ///< Rows from below pushed the stack out.
    Resigned,
    Crashed,
    Silent,
    Flooded,
    Refused,  ///< It would not play under these rules.
    IllegalMove,
};

struct Decision {
    Move move;  ///< Does not exist when every placement loses, nor for a skip.
    std::uint64_t evaluations = 0;
    MoveFlags flags{};
    Loss loss = Loss::None;  ///< Gives up a match, for this reason. There is then no move.
    /// The evaluations less the work that was really done. It depends on how the work was batched.
    std::int64_t spared = 0;

    /// Member by member: a Decision put together on the stack and then copied whole stalls a greedy game's every move.
    void set(Move new_move, MoveFlags new_flags, std::uint64_t new_evaluations, std::int64_t new_spared = 0) {
        move = new_move;
        flags = new_flags;
        evaluations = new_evaluations;
        spared = new_spared;
    }
};

/// What a player does with the special at the head of its queue.
struct SpecialUse {
    enum class Kind : std::uint8_t { Wait, Discard, Aim };
    Kind kind = Kind::Wait;
    int seat = 0;  ///< The target, which may be the player itself.

    static constexpr SpecialUse wait() { return {}; }
    static constexpr SpecialUse discard() { return {Kind::Discard}; }
    static constexpr SpecialUse aim_at(int target) { return {Kind::Aim, target}; }
    constexpr bool operator==(const SpecialUse&) const = default;
};

class Bot {
public:
    virtual ~Bot() = default;

    /// Decides one position or a thousand. Several threads may call it at once.
    virtual void choose(PositionList positions, std::span<Decision> decisions) const = 0;

    /// Whether it wants `position.memory`. That starts each game empty, and does not hear of moves made for the bot, so
    /// the bot must check that what it remembers fits the position.
    virtual bool keeps_memory() const { return false; }

    /// Says that it will not be asked for a while, to one that thinks on between moves.
    virtual void rest() const {}

    /// Its terms, if all that it ever does is to play the current piece's best drop by them.
    virtual const TermTable* greedy_terms() const { return nullptr; }

    /// Asked after each piece while the player has a special. `position.match` shows the other fields.
    virtual SpecialUse use_special(const Position& /*position*/, Special /*head*/) const { return SpecialUse::wait(); }
};

}  // namespace minolab
