// Boards that stay in the narrowest lanes from one ply to the next. Where each parent has one child for each piece, a
// search then neither writes a board out nor gathers it again.
#pragma once

#include "kernels/kernels.hpp"

namespace minolab {

/// An entry for each lane of the widest vector. Only the first `Kernels::lanes` are used.
template <class T>
using PerLane = std::array<T, 32>;

/// One vector of boards, in a form that only the kernels of its ISA read. No stack is higher than kTallest16.
struct LaneBoards {
    alignas(64) std::array<PerLane<std::int16_t>, kMaxWidth> columns;
    int count;
    bool knows_tracked;
    PerLane<Score> tracked;  ///< Their scores by the tracked terms, if those are known.
};

/// A drop in each lane.
struct LaneDrops {
    PerLane<Score> best;          ///< kIllegal if there is no legal drop. The lane's child then means nothing.
    PerLane<std::int32_t> legal;  ///< The number of drops that it was the best of.
    PerLane<Score> move_scores;
    LaneBoards children;
};

/// Each returns false if some board would be too tall for the lanes.
struct LaneKernels {
    /// Takes at most a vector of boards.
    bool (*gather)(const Field&, BoardList boards, LaneBoards& lanes);

    /// For each piece in turn, each parent's best drop. Unless it `plays` them, it writes only `best` and `legal`.
    bool (*rank)(const TermTable&, const LaneBoards& parents, PieceSet pieces, bool plays, LaneDrops* out);

    /// Plays a vector of the piece's drops on one board, from its `first` on. They are not scored: `best` is 0 for
    /// those that are legal.
    bool (*fan_out)(const TermTable&, const Board& board, Piece piece, int first, LaneDrops& out);
};

}  // namespace minolab
