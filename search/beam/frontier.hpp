// The states that a beam keeps at one ply, and how they give way to those of the next.
#pragma once

#include <utility>
#include <vector>

#include "search/base/pool.hpp"
#include "search/moves/choice_ranker.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab::beam {

/// The pieces that a plan is made for: the known ones, and perhaps a guess at the next.
using Queue = std::span<const Piece>;

struct State {
    Board board;
    Counters counters;
    std::optional<Piece> held;
    int drawn = 0;                ///< Pieces that have left the queue.
    std::int64_t move_terms = 0;  ///< Summed along its path.
};

/// A move from a state of the ply before.
struct Step {
    std::int64_t score;  ///< The path's move terms, and the board terms of what it leaves.
    std::uint32_t parent;
    std::uint16_t first;  ///< The path's first move, as an index into the steps of ply 1.
    Move move;
    MoveFlags flags;
    bool is_drop;
};

/// What all the frontiers of one searcher share.
struct Tools {
    const SearchContext& context;
    Pool<ChoiceRanker> rankers{};
};

/// Each ply is `expand`, and then `narrow` if there is another to come. A copy goes its own way.
class Frontier {
public:
    /// Everything given must outlive it.
    Frontier(Tools& tools, const Position& root);

    /// Finds the best few steps from each state, the best states first, as far as `most_evaluations` allows. The
    /// steps stay as they were, and it returns false, if there are none or the budget is exhausted.
    bool expand(Queue queue, int keep, std::uint64_t most_evaluations, Budget& budget);
    /// Takes the best steps that lead to different states, at most `width` of them.
    void narrow(Queue queue, int width);

    int plies() const { return static_cast<int>(plies_.size()); }
    int size() const { return static_cast<int>(states_.size()); }
    /// Of ply 1, and of the latest, best first.
    std::span<const Step> first_steps() const { return first_steps_; }
    std::span<const Step> steps() const { return plies_.back(); }
    /// Those that lead to one of the latest.
    std::vector<Step> path_to(const Step& last) const;

    /// Since it was made, or last asked.
    struct Work {
        std::uint64_t evaluations = 0;
        std::int64_t spared = 0;  ///< As in Decision.
    };
    Work take_work() { return std::exchange(work_, {}); }
    /// The mean evaluations of a state at the latest ply.
    double branching() const { return branching_; }

private:
    struct Part;

    void expand_part(Part& part, Queue queue, int keep) const;

    Tools* tools_;
    const Position* root_;
    std::vector<State> states_;
    /// Once a ply is narrowed, its step i made state i.
    std::vector<std::vector<Step>> plies_;
    std::vector<Step> first_steps_;
    Work work_;
    double branching_ = 0;
};

}  // namespace minolab::beam
