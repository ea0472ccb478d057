#include "search/game/bag.hpp"

#include <algorithm>

namespace minolab {

PieceSet Bag::kinds() const {
    PieceSet kinds;
    for (const Piece piece : PieceSet::all()) {
        if ((*this)[piece] > 0) kinds.add(piece);
    }
    return kinds;
}

Piece Bag::draw(std::uint64_t random) const {
    int size = 0;
    for (const Piece piece : PieceSet::all()) size += (*this)[piece];
    auto ticket = static_cast<int>(random % size);
    PieceSet rest = PieceSet::all();
    for (; ticket >= (*this)[*rest]; ++rest) ticket -= (*this)[*rest];
    return *rest;
}

BagReading read_bag(std::span<const Piece> queue, int copies) {
    std::size_t furthest = 0;
    for (int earlier = 0; earlier < kPieceCount * copies; ++earlier) {
        BagReading reading;
        for (; reading.dealt < queue.size(); ++reading.dealt) {
            const bool begins_bag = reading.dealt == static_cast<std::size_t>(earlier);
            reading.left = (begins_bag ? Bag{} : reading.left).refilled(copies);
            if (reading.left[queue[reading.dealt]] == 0) break;
            reading.left = reading.left.without(queue[reading.dealt]);
        }
        if (reading.dealt == queue.size()) return reading;
        furthest = std::max(furthest, reading.dealt);
    }
    return {furthest, {}};
}

}  // namespace minolab
