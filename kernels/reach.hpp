// Where can this piece come to rest? The kernels that answer for many boards at once, by a flood fill.
#pragma once

#include "kernels/kernels.hpp"
#include "kernels/reach_table.hpp"

namespace minolab {

/// A legal placement on one of a list of boards.
struct Landing {
    Move move;
    Spin spin = Spin::None;
    bool is_drop = false;      ///< Whether a straight drop from above gives these cells, and there is no spin.
    std::uint16_t parent = 0;  ///< An index into the BoardList.
    std::uint8_t rows = 0;     ///< That it clears.
};

/// The drops that `land` need not list, because `rank_drops` can score them without building a board.
enum class Implied : std::uint8_t { None, QuietDrops, Drops };

struct LandingQuery {
    /// Whether to leave out every placement but the reachable drops.
    bool drops_only = false;
    /// Quiet drops are those that clear nothing.
    Implied implied = Implied::None;
};

/// The most parents that `count_after` takes.
inline constexpr std::size_t kMostCountedParents = 256;

struct ReachKernels {
    /// Finds the legal placements on each parent, and lists those that are not implied, in no set order. Returns their
    /// number; if that is more than `listed` holds, call it again with more room.
    ///
    /// Unless nothing is implied, bit i of barred[parent] is set where the piece's i-th drop is illegal or listed.
    std::size_t (*land)(const ReachTable&, BoardList parents, LandingQuery, std::span<Landing> listed,
                        std::uint64_t* barred);

    /// Plays each move on its parent, and counts the legal placements on all the boards that this gives.
    std::uint64_t (*count_after)(const ReachTable&, BoardList parents, std::span<const Landing> moves, bool drops_only);
};

}  // namespace minolab
