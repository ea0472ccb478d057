// Searchers that think like another, and then do something else.
#pragma once

#include "search/bots/move_map.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab {

/// For the piece that this use brings: each placement's value in the analysis. What the search left out goes by its
/// one-ply score, below all that it rated. It holds views of the searcher and the rules.
Fitness analysed_fitness(const Searcher& searcher, const Rules& rules, const Position& position,
                         const Analysis& analysis, Use use);

/// What they share: all that describes the search is the thinker's.
class Handicapped : public Searcher {
public:
    explicit Handicapped(std::unique_ptr<Searcher> thinker) : thinker_(std::move(thinker)) {}

    const Scoring& scoring() const override { return thinker_->scoring(); }
    const ValueScale& scale() const override { return thinker_->scale(); }
    const Kernels& kernels() const override { return thinker_->kernels(); }

protected:
    const Searcher& thinker() const { return *thinker_; }

private:
    std::unique_ptr<Searcher> thinker_;
};

/// It never moves.
std::unique_ptr<Searcher> resigning(std::unique_ptr<Searcher> thinker);

/// It steers each piece along a move map with `lag` frames after each input, and plays wherever the piece locks.
std::unique_ptr<Searcher> lagging(std::unique_ptr<Searcher> thinker, const Rules& rules, int lag,
                                  const CancelFlag* cancel);

}  // namespace minolab
