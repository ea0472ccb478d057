// A score for each lane of a vector. Scores need 32 bits, so 16-bit lanes take two vectors of them.
#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/simd/intrinsics.hpp"
#include "kernels/simd/transpose.hpp"
#include "kernels/term_table.hpp"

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

    /// Undoes `copy_to`.
    MINOLAB_INLINE static Scores read(const Score* scores) {
        return by_part([&](int part) {
            return from_lanes<Part>(
                [&](int lane) { return scores[kParts == 1 ? lane : lane / 4 * 8 + part * 4 + lane % 4]; });
        });
    }

    /// Of values that are not negative.
    MINOLAB_INLINE static Scores widened(V values) {
        if constexpr (kParts == 2) {
            return by_part([&](int part) { return interleave(part, values, splat<V>(0)); });
        } else {
            return {{values}};
        }
    }

    /// Undoes that, and saturates.
    MINOLAB_INLINE V narrowed() const {
        if constexpr (kParts == 2) {
            return narrow(parts[0], parts[1]);
        } else {
            return parts[0];
        }
    }

    /// first * weights.first + second * weights.second
    MINOLAB_INLINE static Scores weighted(V first, V second, const WeightPair& weights) {
        return all(0).plus_weighted(first, second, weights);
    }

    MINOLAB_INLINE Scores plus_weighted(V first, V second, const WeightPair& weights) const {
        return plus_weighted(std::array{first, second}, std::array{weights});
    }

    template <std::size_t Pairs>
    MINOLAB_INLINE Scores plus_weighted(const std::array<V, 2 * Pairs>& values,
                                        const std::array<WeightPair, Pairs>& weights) const {
        Scores sum = *this;
        if constexpr (kParts == 2) {
            std::int32_t any_high = 0;
            for (const WeightPair& pair : weights) any_high |= pair.high_halves;
            if (any_high != 0) [[unlikely]] {
                const Scores high = all(0).plus_halves(values, weights, &WeightPair::high_halves);
                sum = by_part([&](int part) { return parts[part] + (high.parts[part] << 16); });
            }
            return sum.plus_halves(values, weights, &WeightPair::low_halves);
        } else {
            unrolled<Pairs>([&](auto pair) {
                sum.parts[0] = sum.parts[0] + multiply(values[2 * pair], splat<V>(weights[pair].first)) +
                               multiply(values[2 * pair + 1], splat<V>(weights[pair].second));
            });
            return sum;
        }
    }

    template <std::size_t Pairs>
    MINOLAB_INLINE Scores plus_halves(const std::array<V, 2 * Pairs>& values,
                                      const std::array<WeightPair, Pairs>& weights,
                                      std::int32_t WeightPair::*halves) const {
        Scores sum = *this;
#pragma GCC unroll 4
        for (std::size_t pair = 0; pair < Pairs; ++pair) {
            for (const int part : {0, 1}) {
                sum.parts[part] =
                    add_products(sum.parts[part], interleave(part, values[2 * pair], values[2 * pair + 1]),
                                 splat<Part>(weights[pair].*halves));
            }
        }
        return sum;
    }

    MINOLAB_INLINE Scores operator+(const Scores& other) const {
        return by_part([&](int part) { return parts[part] + other.parts[part]; });
    }
    MINOLAB_INLINE Scores operator-(const Scores& other) const {
        return by_part([&](int part) { return parts[part] - other.parts[part]; });
    }
    MINOLAB_INLINE Scores operator*(const Scores& other) const {
        return by_part([&](int part) { return multiply(parts[part], other.parts[part]); });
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

    /// Writes the first `count` lanes in their order.
    MINOLAB_INLINE void copy_to(Score* out, int count) const {
        if (kLanes<V> == 1 || count == kLanes<V>) return copy_to(out);
        std::array<Score, kLanes<V>> all;
        copy_to(all.data());
        std::copy_n(all.begin(), count, out);
    }

    MINOLAB_INLINE void copy_to(Score* out) const {
        if constexpr (kParts == 2) {
            const std::array<Part, 2> ordered = zip_runs_of_four(parts[0], parts[1]);
            std::memcpy(out, ordered.data(), sizeof ordered);
        } else {
            Spilled<V> lanes;
            lanes.store(parts[0]);
            for (int lane = 0; lane < kLanes<V>; ++lane) out[lane] = static_cast<Score>(lanes[lane]);
        }
    }

    /// Bit i is set where lane i has another score than this.
    MINOLAB_INLINE std::uint32_t lanes_other_than(Score score) const {
        return nonzero_lanes(by_part([&](int part) { return parts[part] ^ splat<Part>(score); }).narrowed());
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
