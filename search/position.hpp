// Everything that a bot may know when it moves.
#pragma once

#include <cstdint>
#include <optional>

#include "search/game/bag.hpp"
#include "search/game/counters.hpp"
#include "search/random.hpp"

namespace minolab {

/// The current piece and the previews, a nibble each with the current one lowest.
class KnownPieces {
public:
    static constexpr int kCapacity = 16;

    int size() const { return size_; }
    Piece operator[](int i) const { return static_cast<Piece>(nibbles_ >> 4 * i & 7U); }

    void push_back(Piece piece) { nibbles_ |= static_cast<std::uint64_t>(piece) << 4 * size_++; }
    void pop_front() {
        nibbles_ >>= 4U;
        --size_;
    }

    bool operator==(const KnownPieces&) const = default;

private:
    std::uint64_t nibbles_ = 0;
    int size_ = 0;
};

struct Position {
    Board board;
    KnownPieces pieces;
    /// With the move number, decides which pieces a search samples. It says nothing of the pieces to come.
    Seed samples;
    std::uint64_t move_number = 0;  ///< Pieces played on this stream, fatal ones included.
    std::optional<Piece> held;
    Bag bag;  ///< What is left after the last known piece.
    Counters counters;

    bool operator==(const Position&) const = default;
};

}  // namespace minolab
