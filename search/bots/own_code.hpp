// How code from outside takes part in a bot: as a judge of boards under the search, or in place of the search.
#pragma once

#include <functional>
#include <memory>

#include "search/searcher/searcher.hpp"

namespace minolab {

/// Scores a batch of boards, in the weights' units. Several threads may call it at once.
struct Judge {
    static constexpr double kLargestScore = 50'000;

    std::function<void(std::span<const Board>, std::span<double>)> score;
};

/// Has one of the two.
struct OwnCode {
    std::shared_ptr<const Judge> judge{};
    std::function<std::unique_ptr<Bot>(const Rules&)> make_bot{};
};

/// A board term that is worth what the judge says, to four decimals.
TermSpec judged_term(std::shared_ptr<const Judge> judge);

/// The ISA's kernels or, if a term has a judge, a table like theirs that asks it too.
const Kernels& kernels_for(Isa isa, std::span<const TermSpec> terms);

/// Plays the moves of the spec's own code, and leaves the inner searcher only its terms.
std::unique_ptr<Searcher> overruled(std::unique_ptr<Searcher> inner, const BotSpec& spec, Rules rules,
                                    const CancelFlag* cancel);

}  // namespace minolab
