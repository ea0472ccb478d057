// The one search: a beam expectimax over sampled pieces, a batch of boards at a time.
//
// It goes depth-first over batches, so memory does not grow with the tree, and batches are oneTBB's tasks. Every
// batch writes only its own slots, and sums are integers, so the result is the same on any number of threads.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "search/base/budget.hpp"
#include "search/game/bot.hpp"
#include "search/moves/search_context.hpp"
#include "search/searcher/value.hpp"

namespace minolab {

struct RatedMove {
    Move move;
    Value value = 0;
    MoveFlags flags{};
    bool is_drop = true;

    /// Whether there is a move or a skip.
    bool exists() const { return move.exists() || flags.use == Use::Skip; }
    /// Of equal values, the earlier move in that order is the better.
    bool is_better_than(const RatedMove& other, Ties ties = Ties::Generation) const;
    bool operator==(const RatedMove&) const = default;
};

struct SearchResult {
    /// With no legal placement, no move and the value of death.
    RatedMove best;
    /// The legal placements in the tree.
    std::uint64_t evaluations = 0;
    bool operator==(const SearchResult&) const = default;
};

class Expectimax {
public:
    /// The scoring must outlive it.
    Expectimax(const Kernels& kernels, const Scoring& scoring, const Rules& rules, const SearchOptions& options);
    ~Expectimax();
    Expectimax(const Expectimax&) = delete;
    Expectimax& operator=(const Expectimax&) = delete;

    const ValueScale& scale() const { return scale_; }
    const SearchContext& context() const { return context_; }

    /// Searches each position to `depth`. If the budget ends up exhausted, the results mean nothing.
    /// For a single position, `candidates` receives the moves that the root's beam kept, best first.
    void search(PositionList positions, int depth, Budget& budget, std::span<SearchResult> results,
                std::vector<RatedMove>* candidates = nullptr) const;

private:
    class Walk;
    struct Batch;
    class BatchPool;

    SearchContext context_;
    SearchOptions options_;
    ValueScale scale_;
    std::unique_ptr<BatchPool> pool_;
};

}  // namespace minolab
