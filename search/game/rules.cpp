#include "search/game/rules.hpp"

#include <algorithm>

namespace minolab {
namespace {

std::int64_t earned(const Award& award, const Counters& before, const Outcome& outcome) {
    if (outcome.leaves_board_empty && award.perfect_clear) return *award.perfect_clear;
    if (outcome.skipped) return 0;
    if (outcome.rows == 0) return award.base(outcome);
    const int listed = std::min(before.combo, static_cast<int>(award.combo.size()) - 1);
    return award.base(outcome) + award.combo[listed] + std::int64_t{award.combo_step} * (before.combo - listed) +
           (before.back_to_back && Rules::is_hard(outcome) ? award.back_to_back : 0);
}

}  // namespace

Counters Rules::after(Counters counters, Outcome outcome) const {
    if (outcome.skipped && !oddities.skip_perfect_clear) outcome.leaves_board_empty = false;
    const Counters before = counters;
    counters.points += earned(points, before, outcome);
    counters.attack += earned(attack, before, outcome);
    if (points_per_attack > 0)
        counters.attack += counters.points / points_per_attack - before.points / points_per_attack;
    counters.pending = std::max<std::int64_t>(before.pending - (counters.attack - before.attack), 0);
    constexpr std::int64_t kMostSkips = 1'000'000'000;
    counters.skips = std::min(before.skips + earned(skips, before, outcome) - (outcome.skipped ? 1 : 0), kMostSkips);

    if (outcome.rows > 0) {
        const bool raises =
            combo == ComboRule::EveryClear || (combo == ComboRule::ClearsWithPoints && points.base(outcome) > 0);
        counters.combo += raises ? 1 : 0;
        counters.back_to_back =
            is_hard(outcome) && (attack.back_to_back > 0 || points.back_to_back > 0 || skips.back_to_back > 0);
    } else if (!outcome.skipped) {
        counters.combo = 0;
    }

    if (!outcome.skipped) counters.count_clear(outcome.rows);
    if (timing) counters.level = std::min(counters.level + timing->level_gain[outcome.rows], timing->top_level);
    count_round(counters);
    return counters;
}

bool Rules::keeps_counters() const {
    return combo != ComboRule::None || attack != Award{} || points != Award{} || has_skips() || timing ||
           random_orientation || solid_row_every > 0;
}

}  // namespace minolab
