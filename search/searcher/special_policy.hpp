// How AI3 of the TetriNET bots plays its specials. Any bot file can ask for the same.
#pragma once

#include <functional>

#include "search/game/bot.hpp"

namespace minolab {

struct SpecialPolicy {
    enum class Aim : std::uint8_t {
        Discard,
        Self,
        Worst,   ///< The opponent with the worst field.
        Better,  ///< The opponent with the best field, if that is better than its own.
    };

    /// In the order of Special.
    std::array<Aim, kSpecialCount> aims{};
    /// That it acts on the head of its queue after a piece.
    double chance = 1;
    /// Whether a special that finds no target is kept until it does, and not discarded.
    bool keeps_unused = false;
    /// Whether, of opponents with equal fields, it takes the last and not the first.
    bool ties_to_last = false;

    /// `worth` scores a player's field; higher is better.
    SpecialUse decide(const Position& position, Special head,
                      const std::function<double(const Position&)>& worth) const;

    bool operator==(const SpecialPolicy&) const = default;
};

}  // namespace minolab
