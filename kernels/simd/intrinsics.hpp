// The few operations that xsimd lacks. This is the only file that tells the instruction sets apart.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/simd/vector.hpp"

#if MINOLAB_VECTOR_BYTES == 64
#define MINOLAB_X86(name) _mm512_##name
#elif MINOLAB_VECTOR_BYTES == 32
#define MINOLAB_X86(name) _mm256_##name
#elif MINOLAB_VECTOR_BYTES == 16
#define MINOLAB_X86(name) _mm_##name
#endif

namespace minolab::MINOLAB_ISA {

using ByteTable = std::array<std::uint8_t, 16>;

template <class V>
inline constexpr int kWordBytes = sizeof(WordOf<V>);

/// table[index] in each lane, for indexes below 16.
template <class V>
MINOLAB_INLINE V lookup(const ByteTable& table, V index);

/// A tally is a count of bits that may still be spread over a lane's bytes. Add up to 31 of them, then `total` once.
template <class V>
MINOLAB_INLINE V tally(V bits);
template <class V>
MINOLAB_INLINE V total(V tallies);

template <class V>
MINOLAB_INLINE V count(V bits) {
    return total(tally(bits));
}

/// Bit i is set where lane i is not 0.
template <class V>
MINOLAB_INLINE std::uint32_t nonzero_lanes(V vector);

template <class V>
MINOLAB_INLINE bool any_bit(V vector);

#ifdef MINOLAB_X86

using Register = Vector<std::int16_t>::register_type;

MINOLAB_INLINE Register in_every_128_bits(const void* bytes) {
    const __m128i part = _mm_loadu_si128(static_cast<const __m128i*>(bytes));
#if MINOLAB_VECTOR_BYTES == 64
    return _mm512_maskz_broadcast_i32x4(0xFFFF, part);
#elif MINOLAB_VECTOR_BYTES == 32
    return _mm256_broadcastsi128_si256(part);
#else
    return part;
#endif
}

/// Looks up every byte, a lane's upper ones too.
template <class V>
MINOLAB_INLINE V shuffle_bytes(const ByteTable& table, V index) {
    return MINOLAB_X86(shuffle_epi8)(in_every_128_bits(table.data()), index);
}

template <class V>
V lookup(const ByteTable& table, V index) {
    return shuffle_bytes(table, index | splat<V>(~0xFF));  // a byte with its top bit set looks up 0
}

/// Lanes of `a` and `b` in turn, as the two halves of 32-bit lanes. Part 0 takes the first four lanes of every eight,
/// and part 1 the other four.
MINOLAB_INLINE Vector<std::int32_t> interleave(int part, Vector<std::int16_t> a, Vector<std::int16_t> b) {
    return part == 0 ? MINOLAB_X86(unpacklo_epi16)(a, b) : MINOLAB_X86(unpackhi_epi16)(a, b);
}

/// Undoes `interleave` for values that fit 16 bits.
MINOLAB_INLINE Vector<std::int16_t> narrow(Vector<std::int32_t> part0, Vector<std::int32_t> part1) {
    return MINOLAB_X86(packs_epi32)(part0, part1);
}

/// low(a) * low(b) + high(a) * high(b), of the signed 16-bit halves of each lane.
MINOLAB_INLINE Vector<std::int32_t> dot_halves(Vector<std::int32_t> a, Vector<std::int32_t> b) {
    return MINOLAB_X86(madd_epi16)(a, b);
}

#if MINOLAB_VECTOR_BYTES == 64

template <class V>
V tally(V bits) {
    if constexpr (kWordBytes<V> == 2) return _mm512_popcnt_epi16(bits);
    return kWordBytes<V> == 4 ? _mm512_popcnt_epi32(bits) : _mm512_popcnt_epi64(bits);
}

template <class V>
V total(V tallies) {
    return tallies;
}

template <class V>
std::uint32_t nonzero_lanes(V vector) {
    if constexpr (kWordBytes<V> == 2) return _mm512_test_epi16_mask(vector, vector);
    return kWordBytes<V> == 4 ? _mm512_test_epi32_mask(vector, vector) : _mm512_test_epi64_mask(vector, vector);
}

template <class V>
bool any_bit(V vector) {
    return _mm512_test_epi32_mask(vector, vector) != 0;
}

#else

template <int Weight>
inline constexpr ByteTable kNibbleCounts = [] {
    ByteTable counts{};
    for (unsigned nibble = 0; nibble < counts.size(); ++nibble) counts[nibble] = Weight * std::popcount(nibble);
    return counts;
}();

template <class V>
V tally(V bits) {
    const V nibbles = splat<V>(0x0F0F0F0F0F0F0F0F);
    const V high = MINOLAB_X86(srli_epi16)(bits, 4);
    return shuffle_bytes(kNibbleCounts<1>, bits & nibbles) + shuffle_bytes(kNibbleCounts<1>, high & nibbles);
}

template <class V>
V total(V tallies) {
    if constexpr (kWordBytes<V> == 8) return MINOLAB_X86(sad_epu8)(tallies, splat<V>(0));
    const Register pairs = MINOLAB_X86(maddubs_epi16)(tallies, MINOLAB_X86(set1_epi8)(1));
    return kWordBytes<V> == 2 ? pairs : MINOLAB_X86(madd_epi16)(pairs, MINOLAB_X86(set1_epi16)(1));
}

template <class V>
std::uint32_t nonzero_lanes(V vector) {
    const Register zero = (vector == splat<V>(0)).data;
    int zeros = 0;
#if MINOLAB_VECTOR_BYTES == 32
    if constexpr (kWordBytes<V> == 2) {
        zeros = _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(zero), _mm256_extracti128_si256(zero, 1)));
    }
    if constexpr (kWordBytes<V> == 4) zeros = _mm256_movemask_ps(_mm256_castsi256_ps(zero));
    if constexpr (kWordBytes<V> == 8) zeros = _mm256_movemask_pd(_mm256_castsi256_pd(zero));
#else
    if constexpr (kWordBytes<V> == 2) zeros = _mm_movemask_epi8(_mm_packs_epi16(zero, _mm_setzero_si128()));
    if constexpr (kWordBytes<V> == 4) zeros = _mm_movemask_ps(_mm_castsi128_ps(zero));
    if constexpr (kWordBytes<V> == 8) zeros = _mm_movemask_pd(_mm_castsi128_pd(zero));
#endif
    return zeros ^ ((1 << kLanes<V>)-1);
}

template <class V>
bool any_bit(V vector) {
#if MINOLAB_VECTOR_BYTES == 32
    return _mm256_testz_si256(vector, vector) == 0;
#else
    return _mm_testz_si128(vector, vector) == 0;
#endif
}

#endif
#else  // one lane

template <class V>
V lookup(const ByteTable& table, V index) {
    return splat<V>(table[index.word]);
}

// Plain x86-64 has no popcount instruction, and the library's stand-in is a call.
template <class V>
V tally(V bits) {
    bits = bits - (bits >> 1 & splat<V>(0x5555555555555555));
    bits = (bits & splat<V>(0x3333333333333333)) + (bits >> 2 & splat<V>(0x3333333333333333));
    return ((bits + (bits >> 4)) & splat<V>(0x0F0F0F0F0F0F0F0F)) * splat<V>(0x0101010101010101) >> 56;
}

template <class V>
V total(V tallies) {
    return tallies;
}

template <class V>
std::uint32_t nonzero_lanes(V vector) {
    return vector.word != 0 ? 1 : 0;
}

template <class V>
bool any_bit(V vector) {
    return vector.word != 0;
}

#endif

/// 2^Shift times the count of bits that all lie within four neighbouring rows.
template <int Shift = 0, class V>
MINOLAB_INLINE V count_nearby(V bits) {
#if MINOLAB_VECTOR_BYTES == 16 || MINOLAB_VECTOR_BYTES == 32
    // No two of the bits share a place in their nibbles, so this product adds all four nibbles into the top one.
    if constexpr (kWordBytes<V> == 2) {
        return shuffle_bytes(kNibbleCounts<1 << Shift>, V(MINOLAB_X86(srli_epi16)(bits * splat<V>(0x1111), 12)));
    }
#elif MINOLAB_VECTOR_BYTES == 0
    const V nibble = bits * splat<V>(0x1111111111111111) >> 60 & splat<V>(15);
    return splat<V>((0x4332322132212110 >> 4 * nibble.word & 15) << Shift);
#endif
    return count(bits) << Shift;
}

/// 2^exponent, for exponents that leave the sign bit clear.
template <class V>
MINOLAB_INLINE V power_of_two(V exponent) {
#if MINOLAB_VECTOR_BYTES == 64
    if constexpr (kWordBytes<V> == 2) return _mm512_sllv_epi16(splat<V>(1), exponent);
#elif defined(MINOLAB_X86)
    static constexpr ByteTable kPowers = {1, 2, 4, 8, 16, 32, 64, 128};
    if constexpr (kWordBytes<V> == 2) return shuffle_bytes(kPowers, (exponent | exponent << 8) ^ splat<V>(0x0800));
#endif
#ifdef MINOLAB_X86
    return splat<V>(1) << exponent;
#else
    return splat<V>(1) << static_cast<int>(exponent.word);
#endif
}

/// from[index] in each lane.
template <class V>
MINOLAB_INLINE V pick_lanes(V from, V index) {
#if MINOLAB_VECTOR_BYTES == 64
    if constexpr (kWordBytes<V> == 2) return _mm512_permutexvar_epi16(index, from);
    if constexpr (kWordBytes<V> == 4) return _mm512_maskz_permutexvar_epi32(0xFFFF, index, from);
#elif MINOLAB_VECTOR_BYTES == 32
    if constexpr (kWordBytes<V> == 2) {
        const V bytes = index * splat<V>(0x0202) + splat<V>(0x0100);
        const V low = _mm256_shuffle_epi8(_mm256_permute4x64_epi64(from, 0x44), bytes);
        const V high = _mm256_shuffle_epi8(_mm256_permute4x64_epi64(from, 0xEE), bytes);
        return select(index > splat<V>(7), high, low);
    }
    if constexpr (kWordBytes<V> == 4) return _mm256_permutevar8x32_epi32(from, index);
#elif MINOLAB_VECTOR_BYTES == 16
    if constexpr (kWordBytes<V> == 2) return _mm_shuffle_epi8(from, index * splat<V>(0x0202) + splat<V>(0x0100));
#endif
    Spilled<V> values;
    Spilled<V> lanes;
    values.store(from);
    lanes.store(index);
    return from_lanes<V>([&](int lane) { return values[static_cast<int>(lanes[lane])]; });
}

}  // namespace minolab::MINOLAB_ISA
