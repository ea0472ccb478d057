// How many ways are there to place a queue, piece after piece? The count checks a move generator and times it.
#pragma once

#include <span>
#include <vector>

#include "kernels/isa.hpp"
#include "search/base/budget.hpp"
#include "search/game/rules.hpp"

namespace minolab {

struct PerftBranch {
    Placement first;
    std::uint64_t count = 0;  ///< The sequences of the whole queue that begin with it.
};

struct PerftResult {
    std::vector<std::uint64_t> counts;  ///< Of the first piece, the first two, and so on.
    std::vector<PerftBranch> branches;  ///< In the order of their placements.
};

/// Counts as the public generators do: no hold, one try at spawning, no lock out, no boards merged, and spins told
/// apart only under `rules.perft_spins`. The queue must not be empty. Throws Cancelled when `cancel` is set.
PerftResult perft(const Rules& rules, const Board& board, std::span<const Piece> queue, MoveSet moves, Isa isa,
                  const CancelFlag* cancel = nullptr);

}  // namespace minolab
