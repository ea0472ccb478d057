// A bot as data.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "search/net/bot_nets.hpp"
#include "search/score/bot_scorer.hpp"
#include "search/searcher/options.hpp"
#include "search/searcher/special_policy.hpp"

namespace minolab {

/// How a program's own code takes part in a bot: as a scorer under the search, or in place of the search.
struct OwnCode {
    std::optional<ScorerSpec> scorer{};
    std::function<std::unique_ptr<Bot>(const Rules&)> make_bot{};
};

struct BotSpec {
    std::string name;
    std::vector<TermSpec> terms;
    Moment moment = Moment::AfterClear;
    SearchOptions search;
    std::optional<SpecialPolicy> specials{};
    bool resigns = false;
    std::shared_ptr<const OwnCode> code{};
    BotNets nets{};

    /// What scores boards beside the terms: its code or its net.
    std::optional<ScorerSpec> other_scorer(const Rules& rules) const {
        if (!nets.empty()) return nets.scorer(rules);
        return code ? code->scorer : std::nullopt;
    }
    Scoring scoring(const Rules& rules) const {
        const std::optional<ScorerSpec> other = other_scorer(rules);
        return {terms, rules.field, moment, other ? &*other : nullptr};
    }
    BotScorer scorer(const Rules& rules, Isa isa) const {
        const std::optional<ScorerSpec> other = other_scorer(rules);
        return {terms, rules.field, moment, other ? &*other : nullptr, isa};
    }

    bool operator==(const BotSpec&) const = default;
};

}  // namespace minolab
