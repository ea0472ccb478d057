#include "experiments/regret/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/io/text.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

Setup valuer_for(const Setup& judge, std::span<const Setup> judged) {
    Setup valuer = judge;
    SearchOptions& search = valuer.bot.search;
    const auto reaches = [&](const Setup& setup) { return setup.bot.search.scope().plies_under(setup.rules) > 0; };
    const bool lacks_moves = !reaches(valuer) && std::ranges::any_of(judged, reaches);
    if (is_exact_judge(judge) && lacks_moves)
        throw InputError("--judge: optimal values drops alone; give --moves drop, or another judge");
    if (is_exact_judge(judge)) return valuer;
    if (valuer.bot.resigns || valuer.bot.outside || !kind_of(valuer.bot).takes("widths")) {
        throw InputError(fmt::format(
            "--judge: {} gives moves no values; {}", in_quotes(valuer.bot.name),
            kind_of(valuer.bot).widens ? "attach @search=expectimax and a @depth" : "name a bot with weights"));
    }
    if (lacks_moves) {
        search.moves = MoveSet::Auto;
        search.reach_plies = 1;
    }
    if (search.widths.size() == 1) search.widths.push_back(search.widths[0]);
    search.widths[0] = kKeepAll;
    search.lag.reset();
    refuse_endless_search(valuer);
    return valuer;
}

/// Kubisme's search has its own view of spins, and misses some placements: those are taken to be its worst.
Value value_of(const Analysis& analysis, Action action, Value death) {
    if (!action.move.exists() && action.flags.use != Use::Skip) return death;
    const RatedMove* like = nullptr;
    for (const RatedMove& rated : analysis.candidates) {
        if (rated.move != action.move || rated.flags.use != action.flags.use) continue;
        if (like == nullptr || rated.flags == action.flags) like = &rated;
    }
    if (like != nullptr) return like->value;
    return analysis.candidates.empty() ? death : analysis.candidates.back().value;
}

}  // namespace

Decision decision_of(const Player& player, const Position& position) {
    Decision decision;
    player.bot().choose(std::array{&position}, {&decision, 1});
    return decision;
}

Judge::Judge(const Setup& setup, std::span<const Setup> judged, Isa isa)
    : valuer_(valuer_for(setup, judged), isa), judge_(setup, isa) {}

Judge::Ruling Judge::rule_on(const Position& position, std::span<const Action> moves) const {
    const Analysis analysis = valuer_.bot().analyse(position);
    Host(&cancel_flag()).throw_if_cancelled();
    const ValueScale& scale = valuer_.bot().scale();
    // Losses count from the judge's own move, so that it agrees with itself.
    const Decision own = valuer_.setup() == judge_.setup() ? analysis.decision() : decision_of(judge_, position);
    Ruling ruling{{own.move, own.flags}, 0, {}};
    const Value best = value_of(analysis, ruling.best, scale.death());
    const auto loss_at = [&](Value value) { return scale.in_weight_units(std::max<Value>(best - value, 0)); };
    if (!analysis.candidates.empty()) ruling.stake = loss_at(analysis.candidates.back().value);
    for (const Action action : moves) ruling.losses.push_back(loss_at(value_of(analysis, action, scale.death())));
    return ruling;
}

}  // namespace minolab
