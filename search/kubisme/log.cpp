#include "search/kubisme/log.hpp"

#include <fmt/format.h>

#include <cmath>

#include "search/game/inputs.hpp"

namespace minolab::kubisme {
namespace {

std::string logged_score(double score) {
    constexpr double kWin = 1'000'000;
    constexpr double kLongestWin = 512;
    const double plies = kWin - std::abs(score);
    if (plies <= kLongestWin) return fmt::format("{}oo {:.0f}", score > 0 ? '+' : '-', std::max(plies, 0.0));
    return score == 0 ? "=0.00" : fmt::format("{:+.2f}", score / 100);
}

}  // namespace

std::string log_line(const Rules& rules, const Position& position, const Analysis& analysis, const ValueScale& scale,
                     double seconds) {
    const std::uint64_t round = position.match != nullptr ? position.match->round : position.move_number + 1;
    const double thousands = static_cast<double>(analysis.evaluations) / 1000;
    const RatedMove& best = analysis.best;
    const Path path = best.exists() ? shortest_path(rules, position, best.move, best.flags).value_or(Path{}) : Path{};
    return fmt::format("{:02}/{:02}. {} {:.3f}s ({:.1f}kN, {:.1f}kN/s): {{{}}}", round, analysis.depth,
                       logged_score(scale.in_weight_units(best.value)), seconds, thousands,
                       seconds > 0 ? thousands / seconds : 0, write_answer(path));
}

}  // namespace minolab::kubisme
