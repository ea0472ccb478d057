#include "search/searcher/special_policy.hpp"

#include <cmath>

namespace minolab {

SpecialUse SpecialPolicy::decide(const Position& position, Special head,
                                 const std::function<double(const Position&)>& worth) const {
    const std::uint64_t random = position.samples.for_purpose(Purpose::Specials, position.move_number).value;
    if (position.match == nullptr || std::ldexp(static_cast<double>(random >> 11U), -53) >= chance)
        return SpecialUse::wait();

    const MatchView& match = *position.match;
    const Aim aim = aims[static_cast<int>(head)];
    if (aim == Aim::Discard) return SpecialUse::discard();
    if (aim == Aim::Self) return SpecialUse::aim_at(match.seat);

    std::optional<int> target;
    double highest = 0;
    for (int seat = 0; seat < kMaxPlayers; ++seat) {
        if (seat == match.seat || match.players[seat] == nullptr) continue;
        const double appeal = (aim == Aim::Worst ? -1 : 1) * worth(*match.players[seat]);
        if (target && (appeal < highest || (appeal == highest && !ties_to_last))) continue;
        target = seat;
        highest = appeal;
    }
    if (target && (aim == Aim::Worst || highest > worth(position))) return SpecialUse::aim_at(*target);
    return keeps_unused ? SpecialUse::wait() : SpecialUse::discard();
}

}  // namespace minolab
