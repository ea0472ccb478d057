// A score for each lane of a vector. Scores need 32 bits, so 16-bit lanes take two vectors of them.
#pragma once

#include <algorithm>

#include "kernels/evaluator.hpp"
#include "kernels/simd/intrinsics.hpp"

namespace minolab::MINOLAB_ISA {

template <class V>
struct Scores {
    static constexpr int kParts = kWordBytes<V> == 2 ? 2 : 1;
    using Part = std::conditional_t<kParts == 2, Vector<std::int32_t>, V>;

    std::array<Part, kParts> parts;

    /// Builds each part from its number.
    template <class Function>
    MINOLAB_INLINE static Scores by_part(Function make) {
        if constexpr (kParts == 2) {
            return {{make(0), make(1)}};
        } else {
            return {{make(0)}};
        }
    }

    MINOLAB_INLINE static Scores all(Score score) {
        return by_part([&](int) { return splat<Part>(score); });
    }

    /// Of values that are not negative.
    MINOLAB_INLINE static Scores widened(V values) {
        if constexpr (kParts == 2) {
            return by_part([&](int part) { return interleave(part, values, splat<V>(0)); });
        } else {
            return {{values}};
        }
    }

    /// first * weights.first + second * weights.second
    MINOLAB_INLINE static Scores weighted(V first, V second, const WeightPair& weights) {
        if constexpr (kParts == 2) {
            const Scores pairs = by_part([&](int part) { return interleave(part, first, second); });
            const auto times = [&](std::int32_t halves, int shift) {
                return by_part([&](int part) { return dot_halves(pairs.parts[part], splat<Part>(halves)) << shift; });
            };
            const Scores low = times(weights.low_halves, 0);
            return weights.high_halves == 0 ? low : low + times(weights.high_halves, 16);
        } else {
            return {{first * splat<V>(weights.first) + second * splat<V>(weights.second)}};
        }
    }

    MINOLAB_INLINE Scores operator+(const Scores& other) const {
        return by_part([&](int part) { return parts[part] + other.parts[part]; });
    }
    MINOLAB_INLINE Scores operator*(const Scores& other) const {
        return by_part([&](int part) { return parts[part] * other.parts[part]; });
    }
    MINOLAB_INLINE Scores or_higher(const Scores& other) const {
        return by_part([&](int part) { return max(parts[part], other.parts[part]); });
    }

    MINOLAB_INLINE Score highest_lane() const {
        Spilled<Part> lanes;
        lanes.store(max(parts.front(), parts.back()));
        WordOf<Part> highest = kIllegal;
        for (const WordOf<Part> score : lanes.words) highest = std::max(highest, score);
        return static_cast<Score>(highest);
    }

    /// Bit i is set where lane i has another score than this.
    MINOLAB_INLINE std::uint32_t lanes_other_than(Score score) const {
        const Scores differences = by_part([&](int part) { return parts[part] ^ splat<Part>(score); });
        if constexpr (kParts == 2) {
            return nonzero_lanes(narrow(differences.parts[0], differences.parts[1]));  // it saturates
        } else {
            return nonzero_lanes(differences.parts[0]);
        }
    }

    /// These scores, with `replacement` where `flags` are not 0.
    MINOLAB_INLINE Scores replaced_where(V flags, Score replacement) const {
        const Scores wide = widened(flags);
        return by_part([&](int part) {
            return select(wide.parts[part] == splat<Part>(0), parts[part], splat<Part>(replacement));
        });
    }
};

/// Scores in memory, where single lanes can be read and written.
template <class V>
class SpilledScores {
public:
    MINOLAB_INLINE Scores<V> load() const {
        return Scores<V>::by_part([&](int part) { return Part::load_aligned(&words_[part * kLanes<Part>]); });
    }
    MINOLAB_INLINE void store(const Scores<V>& scores) {
        for (int part = 0; part < kParts; ++part) scores.parts[part].store_aligned(&words_[part * kLanes<Part>]);
    }
    MINOLAB_INLINE Score operator[](int lane) const { return static_cast<Score>(words_[place_of(lane)]); }
    MINOLAB_INLINE void set(int lane, Score score) { words_[place_of(lane)] = score; }

    /// Writes the first `count` lanes in their order.
    MINOLAB_INLINE void copy_to(Score* out, int count) const {
        if (count == kLanes<V>) {  // a constant count lets the compiler move four at a time
#pragma GCC unroll 32
            for (int lane = 0; lane < kLanes<V>; ++lane) out[lane] = (*this)[lane];
        } else {
            for (int lane = 0; lane < count; ++lane) out[lane] = (*this)[lane];
        }
    }

private:
    using Part = typename Scores<V>::Part;
    static constexpr int kParts = Scores<V>::kParts;

    /// Two parts hold their lanes in the order that `interleave` leaves them in.
    MINOLAB_INLINE static int place_of(int lane) {
        return kParts == 1 ? lane : (lane >> 2 & 1) * kLanes<Part> + (lane >> 3) * 4 + (lane & 3);
    }

    alignas(sizeof(V)) std::array<WordOf<Part>, kLanes<V>> words_;
};

}  // namespace minolab::MINOLAB_ISA
