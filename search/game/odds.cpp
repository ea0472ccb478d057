#include "search/game/odds.hpp"

#include <numeric>
#include <utility>

#include "search/base/error.hpp"

namespace minolab {

PieceOdds::PieceOdds(const Weights& weights) : weights_(weights), total_(0), possible_{} {
    std::uint32_t divisor = 0;
    for (const std::uint32_t weight : weights) divisor = std::gcd(divisor, weight);
    if (divisor == 0) throw InputError("every piece has odds of 0; at least one must be possible");
    for (const Piece piece : PieceSet::all()) {
        weights_[index_of(piece)] /= divisor;
        total_ += (*this)[piece];
        if ((*this)[piece] > 0) possible_.add(piece);
        uniform_ = uniform_ && (*this)[piece] == 1;
    }
}

Piece PieceOdds::deal_weighted(std::uint64_t random) const {
    std::uint64_t ticket = random % total_;
    int piece = 0;
    for (; ticket >= weights_[piece]; ++piece) ticket -= weights_[piece];
    return static_cast<Piece>(piece);
}

PieceSet sample_of(PieceSet possible, std::uint64_t random, int count) {
    if (count >= possible.size()) return possible;
    std::array order = {Piece::I, Piece::O, Piece::T, Piece::Z, Piece::S, Piece::J, Piece::L};
    PieceSet taken;
    // A Fisher-Yates shuffle, as far as it is needed. The number is read as a fraction, a mixed-radix digit at a time.
    std::uint64_t fraction = random >> 32U;
    for (int next = 0; count > 0; ++next) {
        fraction *= kPieceCount - next;
        std::swap(order[next], order[next + (fraction >> 32U)]);
        fraction &= 0xFFFFFFFF;
        if (possible.contains(order[next])) {
            taken.add(order[next]);
            --count;
        }
    }
    return taken;
}

}  // namespace minolab
