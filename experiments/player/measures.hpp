// The measures that players use, as results give them.
#pragma once

#include "experiments/statistics/statistics.hpp"
#include "search/game/feats.hpp"

namespace minolab {

/// Something that moves earn, summed over blocks of pieces. Neighbouring moves are alike, but blocks are long enough to
/// be taken as independent.
struct BlockSums {
    static constexpr std::uint64_t kPieces = 128;

    std::uint64_t blocks = 0;
    std::uint64_t sum = 0;
    std::uint64_t squares = 0;
    std::uint64_t open = 0;  ///< Earned in the block under way.

    void close_block();
    /// The whole blocks of another stream.
    void add(const BlockSums& other);
    /// `total` over `pieces`, with an interval from the spread of the blocks.
    Estimate rate(std::uint64_t total, std::uint64_t pieces) const;
};

void to_json(Json& json, const BlockSums& value);
void from_json(const Json& json, BlockSums& value);

Estimate reciprocal(const Estimate& estimate);

/// All null, unless the feats are those of all the pieces. Those of a cheese race are there only if the rules have one.
Json feats_json(const Feats& feats, std::uint64_t pieces, const Rules& rules);

}  // namespace minolab
