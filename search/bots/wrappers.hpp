// Searchers that think like another, and then do something else.
#pragma once

#include "search/bots/move_map.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab {

/// For the piece that this use brings: each placement's value in the analysis. What the search left out goes by its
/// one-ply score, below all that it rated. It holds views of the searcher and the rules.
Fitness analysed_fitness(const Searcher& searcher, const Rules& rules, const Position& position,
                         const Analysis& analysis, Use use);

/// What they share: all that describes the search is the inner searcher's.
class SearcherWrapper : public Searcher {
public:
    explicit SearcherWrapper(std::unique_ptr<Searcher> inner) : inner_(std::move(inner)) {}

    const Scoring& scoring() const override { return inner_->scoring(); }
    const ValueScale& scale() const override { return inner_->scale(); }
    const Kernels& kernels() const override { return inner_->kernels(); }

protected:
    const Searcher& inner() const { return *inner_; }

private:
    std::unique_ptr<Searcher> inner_;
};

/// It never moves.
std::unique_ptr<Searcher> resigning(std::unique_ptr<Searcher> inner);

/// It steers each piece along a move map with `lag` frames after each input, and plays wherever the piece locks.
std::unique_ptr<Searcher> lagging(std::unique_ptr<Searcher> inner, const Rules& rules, int lag,
                                  const CancelFlag* cancel);

}  // namespace minolab
