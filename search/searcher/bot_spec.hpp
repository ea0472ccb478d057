// A bot as data.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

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

    /// What scores boards beside the terms, or null.
    const ScorerSpec* other_scorer() const { return code && code->scorer ? &*code->scorer : nullptr; }
    Scoring scoring(Field field) const { return {terms, field, moment, other_scorer()}; }
    BotScorer scorer(Field field, Isa isa) const { return {terms, field, moment, other_scorer(), isa}; }

    bool operator==(const BotSpec&) const = default;
};

}  // namespace minolab
