// Grows the trees of several positions together, so that their buds fill the lanes.
#pragma once

#include <deque>

#include "search/focused/tree.hpp"

namespace minolab::focused {

/// What the groves of one searcher share.
struct Plan {
    SearchOptions options;
    Rules rules;
    SharedNet net;
    const Kernels& kernels;
    const TermTable& terms;
    double safety_per_point;
    Outlook outlook{rules, options, net->schooling};
};

/// Scratch space for one thread.
class Grove {
public:
    explicit Grove(const Plan& plan) : plan_(plan) {}

    /// Searches a ply at a time, and calls `on_depth` after each. With a budget, the last goes on until that is spent.
    /// The first ply is always finished. After that, any tree that is cut short is still whole enough to play by.
    void search(PositionList positions, Budget& clock, const std::function<void(int depth)>& on_depth = {});

    const Tree& tree(std::size_t position) const { return trees_[position].tree; }
    bool is_full(std::size_t position) const { return tree(position).evaluations() + kMaxDrops > kMostEvaluations; }

    /// One ply needs no tree. It takes at most kBatchBoards.
    void choose_greedily(PositionList positions, std::span<Decision> decisions);

private:
    /// Of one tree, which then takes about 200 MB.
    static constexpr std::uint64_t kMostEvaluations = 2'000'000;

    struct Growing {
        Tree tree;
        int depth = 1;  ///< The most that it may reach.
        bool is_done = false;
    };
    struct Request {
        Tree* tree;
        Tree::Bud bud;
    };

    bool request_buds(Growing& growing, int depth, Rarity limit);
    int width_at(int ply) const;
    int width_for(Request request) const { return width_at(request.tree->ply_of(request.bud)); }
    void grow_requested(Budget& clock);
    void grow_alike(std::span<const Request> requests, int width);
    Shortlist& shortlist(std::size_t number);

    const Plan& plan_;
    std::vector<Growing> trees_;
    std::vector<Tree::Bud> buds_;
    std::vector<Request> requests_;
    std::deque<Shortlist> shortlists_;
};

}  // namespace minolab::focused
