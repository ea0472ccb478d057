// A beam expectimax over sampled pieces, a batch of boards at a time.
//
// It goes depth-first over batches, so memory does not grow with the tree, and batches are oneTBB's tasks. Every
// batch writes only its own slots, and sums are integers, so the result is the same on any number of threads.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "search/moves/search_context.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab {

struct SearchResult {
    /// With no legal placement, no move and the value of death.
    RatedMove best;
    /// The legal placements in the tree.
    std::uint64_t evaluations = 0;
    std::int64_t spared = 0;  ///< As in Decision.
    bool operator==(const SearchResult& other) const { return best == other.best && evaluations == other.evaluations; }
};

class Expectimax {
public:
    /// The scorer must outlive it.
    Expectimax(const BotScorer& scorer, const Rules& rules, const SearchOptions& options);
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
