// The plies at the end of a search that keep one child for each piece. Boards of one lineage are tried with the same
// pieces all the way down, so a vector of them never leaves its lanes.
#pragma once

#include "kernels/lanes.hpp"
#include "search/base/budget.hpp"
#include "search/expectimax/lineage.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {

class Tail {
public:
    /// Everything given must outlive it. Plies count from 0.
    Tail(const SearchContext& context, const SearchOptions& options, const ValueScale& scale, int last_ply,
         Budget& budget);

    /// Whether it can search from this ply on.
    bool begins_by(int ply) const { return ply >= first_ply_; }

    struct Worths {
        PerLane<Value> values;
        PerLane<std::uint64_t> evaluations;
    };

    /// Returns false if a stack outgrew the lanes. The caller spends the evaluations.
    bool search(const LaneBoards& boards, const Position& root, Lineage lineage, int ply, Worths& worths) const;

private:
    using Drops = std::array<LaneDrops, kPieceCount>;

    bool descend(const LaneBoards& boards, const Position& root, Lineage lineage, int ply, Drops* room,
                 Worths& worths) const;

    const SearchContext& context_;
    const SearchOptions& options_;
    const ValueScale& scale_;
    int first_ply_;
    int last_ply_;
    Budget& budget_;
};

}  // namespace minolab
