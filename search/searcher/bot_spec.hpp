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

/// Another program that plays in its place. Whoever makes the searcher gives it the code that starts that.
struct OutsideSpec {
    std::string command;  ///< For /bin/sh.
    /// The protocol has no clock. A bot thinks for as long as it is not asked.
    double move_seconds = 0.01;
    /// For its greeting, and for each answer.
    double timeout_seconds = 5;
    bool operator==(const OutsideSpec&) const = default;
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
    std::optional<OutsideSpec> outside{};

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
