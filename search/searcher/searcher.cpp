#include "search/searcher/searcher.hpp"

#include "search/bots/own_code.hpp"
#include "search/bots/wrappers.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/kubisme/searcher.hpp"

namespace minolab {
namespace {

std::unique_ptr<Searcher> make_inner(const BotSpec& spec, const Rules& rules, Isa isa, const CancelFlag* cancel) {
    if (spec.search.kind == SearchKind::Kubisme)
        return std::make_unique<kubisme::BeamSearcher>(spec, rules, isa, cancel);
    return std::make_unique<ExpectimaxSearcher>(spec, rules, isa, cancel);
}

}  // namespace

SpecialUse Searcher::use_special(const Position& position, Special head) const {
    if (!special_policy_) return SpecialUse::wait();
    return special_policy_->decide(position, head, [&](const Position& player) {
        const Facts facts = facts_of(player.counters, {}, player.counters);
        double worth = 0;
        for (const Term& term : scoring().terms()) {
            if (is_move_term(term)) continue;
            Score share = 0;
            kernels().score_with_facts(scoring().term_table(), {&term, 1}, std::array{&player.board}, nullptr, &facts,
                                       &share);
            worth += share;
        }
        return worth;
    });
}

std::unique_ptr<Searcher> make_searcher(const BotSpec& spec, const Rules& rules, Isa isa, const CancelFlag* cancel) {
    std::unique_ptr<Searcher> searcher = make_inner(spec, rules, isa, cancel);
    if (spec.code && spec.code->make_bot) searcher = overruled(std::move(searcher), spec, rules, cancel);
    if (spec.search.lag) searcher = lagging(std::move(searcher), rules, *spec.search.lag, cancel);
    if (spec.resigns) searcher = resigning(std::move(searcher));
    searcher->set_special_policy(spec.specials);
    return searcher;
}

}  // namespace minolab
