// What is left in a bag of pieces, and what a queue tells about it.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/piece.hpp"

namespace minolab {

/// A count for each piece, a nibble each. An empty bag is refilled when the next piece is drawn.
struct Bag {
    std::uint32_t nibbles = 0;

    /// This bag or, if it is empty, a new one with `copies` of each piece.
    constexpr Bag refilled(int copies) const { return nibbles != 0 ? *this : Bag{0x1111111U * copies}; }

    constexpr int operator[](Piece piece) const { return static_cast<int>(nibbles >> 4 * index_of(piece) & 15U); }
    /// The piece must be in the bag.
    constexpr Bag without(Piece piece) const { return {nibbles - (1U << 4 * index_of(piece))}; }
    constexpr Bag with(Piece piece) const { return {nibbles + (1U << 4 * index_of(piece))}; }

    PieceSet kinds() const;
    /// The piece that a random number draws. The bag must not be empty.
    Piece draw(std::uint64_t random) const;

    constexpr bool operator==(const Bag&) const = default;
};

struct BagReading {
    /// How many pieces of the queue the bag could have dealt: all, or the place of the first that it could not.
    std::size_t dealt = 0;
    Bag left;  ///< Empty unless it could have dealt them all.
};

/// Takes the queue to begin a bag if it can, and otherwise to begin with the fewest last pieces of an earlier one.
BagReading read_bag(std::span<const Piece> queue, int copies);

}  // namespace minolab
