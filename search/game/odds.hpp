// How likely each piece is.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/piece.hpp"

namespace minolab {

/// The first `count` pieces that are possible, from the order of the seven that a random number picks.
PieceSet sample_of(PieceSet possible, std::uint64_t random, int count);

/// Whole weights in lowest terms, so that equal odds deal the same pieces however they were written.
class PieceOdds {
public:
    using Weights = std::array<std::uint32_t, kPieceCount>;

    PieceOdds() = default;
    /// At least one weight must be positive.
    explicit PieceOdds(const Weights& weights);

    std::uint32_t operator[](Piece piece) const { return weights_[index_of(piece)]; }
    bool is_uniform() const { return uniform_; }
    PieceSet possible() const { return possible_; }

    /// The piece that a random number deals.
    Piece deal(std::uint64_t random) const {
        return uniform_ ? static_cast<Piece>(random % kPieceCount) : deal_weighted(random);
    }

    bool operator==(const PieceOdds&) const = default;

private:
    Piece deal_weighted(std::uint64_t random) const;

    Weights weights_ = {1, 1, 1, 1, 1, 1, 1};
    std::uint64_t total_ = kPieceCount;
    PieceSet possible_ = PieceSet::all();
    bool uniform_ = true;
};

}  // namespace minolab
