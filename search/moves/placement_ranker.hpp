// Scores every placement that the rules allow: plain drops by the drop kernel, and the rest as the flood fill lists
// them.
#pragma once

#include "search/moves/drop_ranker.hpp"
#include "search/moves/landing_list.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {

/// Scratch space for one batch at a time.
class PlacementRanker {
public:
    PlacementRanker(const SearchContext& context, DropRanker& drops)
        : context_(context), drops_(drops), scorer_(context) {}

    /// Scores pieces[i] on boards[i], and keeps at least the best `keep` for each board and piece.
    void rank(BoardList boards, std::span<const PieceSet> pieces, std::span<const Counters> counters, int ply,
              int keep);

    /// The drops that the rules forbid, for a SearchContext that has only drops. Null if there are none.
    const BarredDrops* bar_drops(BoardList boards, std::span<const PieceSet> pieces,
                                 std::span<const Counters> counters);

    /// kIllegal where the piece has no legal placement.
    Score best(int board, Piece piece) const { return tallies_[index_of(piece)][board].best; }
    int legal(int board, Piece piece) const { return tallies_[index_of(piece)][board].legal; }

    /// Calls visit(score, landing) for those that were kept, in no set order.
    template <class Visit>
    void for_each_kept(int board, Piece piece, Visit visit) const {
        for (int at = tallies_[index_of(piece)][board].last_kept; at >= 0; at = kept_[at].previous) {
            visit(kept_[at].score, kept_[at].landing);
        }
    }

private:
    struct Tally {
        Score best = kIllegal;
        int legal = 0;
        int last_kept = -1;
    };
    struct Kept {
        Score score;
        Landing landing;
        int previous;  ///< The one kept before it for the same board and piece.
    };

    void land(BoardList boards, std::span<const Counters> counters, std::span<const std::uint16_t> indexes, Piece piece,
              LandingQuery query, int keep);
    void rank_implied(BoardList boards, std::span<const PieceSet> pieces, int keep);
    void keep_one(Score score, Landing landing, Piece piece);

    const SearchContext& context_;
    DropRanker& drops_;
    MoveScorer scorer_;
    LandingList landings_;
    std::array<PerBoard<Tally>, kPieceCount> tallies_{};
    std::vector<Kept> kept_;
    BarredDrops barred_{};
    std::vector<Facts> quiet_facts_;  ///< Of each board's drops that clear nothing.

    PerBoard<const Board*> gathered_{};
    PerBoard<std::uint64_t> gathered_barred_{};
};

}  // namespace minolab
