// To and from the boards that a caller keeps in lanes.
#pragma once

#include <cstring>

#include "kernels/lanes.hpp"
#include "kernels/simd/weigh.hpp"

namespace minolab::MINOLAB_ISA {

using Narrowest = Vector<NarrowestWord>;

MINOLAB_INLINE void read_lanes(const LaneBoards& lanes, Boards<Narrowest>& boards) {
    for (int x = 0; x < boards.width; ++x)
        std::memcpy(static_cast<void*>(&boards.columns[x]), lanes.columns[x].data(), sizeof(Narrowest));
}

MINOLAB_INLINE bool write_lanes(const Boards<Narrowest>& boards, int count, LaneBoards& lanes) {
    for (int x = 0; x < boards.width; ++x) std::memcpy(lanes.columns[x].data(), &boards.columns[x], sizeof(Narrowest));
    lanes.count = count;
    lanes.knows_tracked = false;
    return !any_bit(boards.used_rows() >> kTallest16);
}

/// Writes the move scores and the children of boards on which these moves have just locked.
MINOLAB_INLINE bool write_children(const TermTable& term_table, Boards<Narrowest>& boards,
                                   const Outcome<Narrowest>& outcome, int count, LaneDrops& out) {
    weigh_locked(term_table, term_table.move_terms(), boards, outcome).copy_to(out.move_scores.data());
    if (term_table.moment() == Moment::BeforeClear) boards.clear_rows(outcome.full);
    return write_lanes(boards, count, out.children);
}

}  // namespace minolab::MINOLAB_ISA
