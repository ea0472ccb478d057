// Reading a term's curve in every lane at once.
#pragma once

#include <cstring>

#include "kernels/simd/scores.hpp"

namespace minolab::MINOLAB_ISA {

/// Any curve, in lanes of any width. An index beyond its end reads its last point.
template <class V>
class LongCurve {
public:
    explicit LongCurve(std::span<const Score> points) : points_(points) {}

    MINOLAB_INLINE int size() const { return static_cast<int>(points_.size()); }
    MINOLAB_INLINE Score operator[](int index) const { return points_[std::min(index, size() - 1)]; }
    MINOLAB_INLINE WeightPair pair_at(int index) const { return WeightPair::of((*this)[index], (*this)[index + 1]); }

    /// sum + curve[index]
    MINOLAB_INLINE Scores<V> add_to(const Scores<V>& sum, V index) const { return sum + at(index); }
    /// sum + curve[index] * factor
    MINOLAB_INLINE Scores<V> add_to(const Scores<V>& sum, V index, V factor) const {
        return sum + at(index) * Scores<V>::widened(factor);
    }

private:
    using Part = typename Scores<V>::Part;

    MINOLAB_INLINE Scores<V> at(V index) const {
        const Scores<V> indexes = Scores<V>::widened(min(index, splat<V>(size() - 1)));
        return Scores<V>::by_part([&](int part) { return look_up(indexes.parts[part]); });
    }

    MINOLAB_INLINE Part look_up(Part index) const {
        constexpr int kChunk = kLanes<Part>;
        constexpr int kMostChunks = 8;  // beyond which a load for each lane is faster
        if constexpr (kWordBytes<Part> == sizeof(Score) && kChunk >= 8) {
            if (size() >= kChunk && size() <= kMostChunks * kChunk) {
                Part found = pick_lanes(Part::load_unaligned(points_.data()), index);
                for (int done = kChunk; done < size(); done += kChunk) {
                    const int first = std::min(done, size() - kChunk);  // the last chunk overlaps the one before
                    const Part chunk = pick_lanes(Part::load_unaligned(&points_[first]), index - splat<Part>(first));
                    found = select(index >= splat<Part>(first), chunk, found);
                }
                return found;
            }
        }
        if (size() < kChunk) {
            Part found = splat<Part>(points_[0]);
            for (int i = 1; i < size(); ++i) found = select(index == splat<Part>(i), splat<Part>(points_[i]), found);
            return found;
        }
        Spilled<Part> indexes;
        indexes.store(index);
        return from_lanes<Part>([&](int lane) { return points_[indexes[lane]]; });
    }

    std::span<const Score> points_;
};

/// The same for a term that has a short curve, in 16-bit lanes, where a look-up is one permutation or a few.
template <class V>
class ShortCurve {
public:
    explicit ShortCurve(const Term& term) : term_(term), size_(static_cast<int>(term.curve.size())) {}

    MINOLAB_INLINE int size() const { return size_; }
    MINOLAB_INLINE WeightPair pair_at(int index) const {
        if (!term_.has_small_points) return LongCurve<V>(term_.curve).pair_at(index);
        WeightPair pair;
        std::memcpy(&pair.low_halves, &term_.low_halves[index], sizeof(pair.low_halves));
        return pair;
    }

    MINOLAB_INLINE Scores<V> add_to(const Scores<V>& sum, V index) const { return sum + at(index); }
    MINOLAB_INLINE Scores<V> add_to(const Scores<V>& sum, V index, V factor) const {
        if (!term_.has_small_points) return sum + at(index) * Scores<V>::widened(factor);
        const V found = look_up(term_.low_halves, index);
        return Scores<V>::by_part([&](int part) {
            return add_products(sum.parts[part], interleave(part, found, found), interleave(part, factor, splat<V>(0)));
        });
    }

private:
    MINOLAB_INLINE Scores<V> at(V index) const {
        const V low = look_up(term_.low_halves, index);
        const V high = term_.has_small_points ? low >> kRows<V> : look_up(term_.high_halves, index);
        return Scores<V>::by_part([&](int part) { return interleave(part, low, high); });
    }

    MINOLAB_INLINE V look_up(const std::array<std::int16_t, kShortCurvePoints>& halves, V index) const {
        constexpr int kChunk = kLanes<V>;
        index = min(index, splat<V>(size_ - 1));
        const V lane = kChunk == kShortCurvePoints ? index : index & splat<V>(kChunk - 1);
        V found = pick_lanes(V::load_unaligned(halves.data()), lane);
        for (int first = kChunk; first < kShortCurvePoints && first < size_; first += kChunk) {
            found = select(index >= splat<V>(first), pick_lanes(V::load_unaligned(&halves[first]), lane), found);
        }
        return found;
    }

    const Term& term_;
    int size_;
};

/// Calls use(curve) with the faster form of the term's curve.
template <class V, class Use>
MINOLAB_INLINE void with_curve(const Term& term, Use use) {
    if constexpr (kWordBytes<V> == 2) {
        if (term.has_short_curve) return use(ShortCurve<V>(term));
    }
    use(LongCurve<V>(term.curve));
}

}  // namespace minolab::MINOLAB_ISA
