#include "experiments/exact/fixed_moves.hpp"

#include <fmt/format.h>

#include "search/base/error.hpp"

namespace minolab {
namespace {

bool tells_of_earlier_moves(Feature feature, const Rules& rules) {
    using enum Feature;
    if (feature == ClearRun || feature == TetrisStreak) return true;
    return rules.keeps_counters() && (feature == Attack || feature == Points || feature == Combo ||
                                      feature == BackToBack || feature == TotalPoints);
}

std::vector<Probe> probes_in(const TermSpec& term) {
    std::vector<Probe> probes = {term.probe};
    if (term.times) probes.push_back(*term.times);
    for (const ConditionSpec& condition : term.when) probes.push_back(condition.probe);
    return probes;
}

}  // namespace

void refuse_unfixed_moves(const Setup& setup) {
    const SearchOptions& search = setup.bot.search;
    const Rules& rules = setup.rules;
    if (search.move_seconds)
        throw InputError(
            "its moves depend on the clock, so it has no exact mean; give --nodes in place of --move-time");
    if (search.moves.value_or(rules.moves) != MoveSet::Drop)
        throw InputError("it tucks pieces, and the optimum is that of straight drops; give --moves drop");

    const int known = rules.preview + 1;
    const int sampled_to = kind_of(setup.bot).takes("samples") ? search.depth : 0;
    for (int chance = static_cast<int>(search.sample_pieces.size()); known + chance < sampled_to; ++chance) {
        if (search.samples_at(chance) >= rules.odds.possible().size()) continue;
        throw InputError(fmt::format(
            "at ply {} it samples {} of the pieces, picked by the seed and the move number, so it has no exact mean\n"
            "give --exact or --samples 7, or attach @exact; `survival` estimates it as it is",
            known + chance + 1, search.samples_at(chance)));
    }
    for (const TermSpec& term : setup.bot.terms) {
        for (const Probe probe : probes_in(term)) {
            if (term.weight == 0 || !tells_of_earlier_moves(probe.feature, rules)) continue;
            throw InputError(fmt::format(
                "it weighs {}, which depends on earlier moves, so it has no exact mean; `survival` estimates it",
                name_of(probe)));
        }
    }
}

}  // namespace minolab
