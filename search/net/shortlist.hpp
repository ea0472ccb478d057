// A net costs as much as thirty drops scored by terms. So the terms pick a few drops, and the net sees only those.
#pragma once

#include "kernels/net.hpp"
#include "search/game/odds.hpp"
#include "search/moves/drop_ranker.hpp"

namespace minolab {

Chances chances_of(const PieceOdds& odds);
/// The safety before a piece is dealt, from those after.
Safety mix(const std::array<Safety, kPieceCount>& safeties, const Chances& chances);

/// Stands for the piece after a move, where that is not known.
inline constexpr int kUndealt = kPieceCount;

inline Safety safety_before(const Safeties& safeties, int next) {
    return next == kUndealt ? safeties.undealt : safeties.of[next];
}

/// Scratch space for one batch at a time.
class Shortlist {
public:
    /// One piece's drops on one board, as indexes. Their order depends on the ISA.
    struct Siblings {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        bool empty() const { return first == end; }
    };

    /// The term table must outlive it.
    Shortlist(const Kernels& kernels, const TermTable& term_table, const PieceOdds& odds);

    /// Lists the best `keep` drops of each of pieces[i] on boards[i]. It takes at most kBatchBoards.
    void list(const NetWeights& net, BoardList boards, std::span<const PieceSet> pieces, int keep);
    /// Charges each drop for the points by which the terms put it behind its best sibling. Left to itself, a net puts
    /// off digging for hundreds of moves, since waiting one more costs less than its own errors.
    void heed_terms(double safety_per_point);

    Siblings siblings(int board, Piece piece) const { return siblings_[index_of(piece)][board]; }
    std::size_t size() const { return moves_.size(); }
    Move move(std::size_t i) const { return moves_[i]; }
    const Safeties& safeties(std::size_t i) const { return safeties_[i]; }

    /// The index of the safest, or of the earliest drop among equals. `next` is a piece's index, or kUndealt.
    std::uint32_t safest(Siblings among, int next) const;
    /// The safety of that drop, for each next piece. It is 0 if there is no drop.
    Safeties best_of(Siblings among) const;

    const Chances& chances() const { return chances_; }

private:
    const NetKernels& kernels_;
    Field field_;
    Chances chances_;
    DropRanker ranker_;
    PerPiece<Siblings> siblings_{};
    std::vector<const Board*> parents_;
    std::vector<Move> moves_;
    std::vector<Safeties> safeties_;
};

}  // namespace minolab
