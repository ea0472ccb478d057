// The few operations that xsimd lacks. They are declared here, and defined in a file for each family of CPUs. No other
// code tells the instruction sets apart.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/simd/vector.hpp"

namespace minolab::MINOLAB_ISA {

using ByteTable = std::array<std::uint8_t, 16>;

/// table[index] in each lane, for indexes below 16.
template <class V>
MINOLAB_INLINE V lookup(const ByteTable& table, V index);

/// from[index] in each lane.
template <class V>
MINOLAB_INLINE V pick_lanes(V from, V index);

/// A tally is a count of bits that may still be spread over a lane's bytes. Add up to 31 of them, then `total` once.
template <class V>
MINOLAB_INLINE V tally(V bits);
template <class V>
MINOLAB_INLINE V total(V tallies);

template <class V>
MINOLAB_INLINE V count(V bits) {
    return total(tally(bits));
}

/// The count of bits that all lie within four neighbouring rows.
template <class V>
MINOLAB_INLINE V count_nearby(V bits);

/// The same, for the four rows from `lowest` up, which some ISAs can then count faster.
template <class V>
MINOLAB_INLINE V count_from(V lowest, V bits);

/// Each lane's bits, moved up by its own number of rows. They must leave the sign bit clear.
template <class V>
MINOLAB_INLINE V shift_up(V bits, V rows);

/// The product of values that fit 32 bits. Few ISAs multiply whole 64-bit lanes well.
template <class V>
MINOLAB_INLINE V multiply(V a, V b);

/// Bit i is set where lane i is not 0.
template <class V>
MINOLAB_INLINE std::uint32_t nonzero_lanes(V vector);

template <class V>
MINOLAB_INLINE bool any_bit(V vector);

#ifdef MINOLAB_XSIMD_ARCH

/// Lanes of `a` and `b` in turn, as the two halves of 32-bit lanes. Part 0 takes the first four lanes of every eight,
/// and part 1 the other four.
MINOLAB_INLINE Vector<std::int32_t> interleave(int part, Vector<std::int16_t> a, Vector<std::int16_t> b);

/// Undoes `interleave`, and saturates values that do not fit 16 bits.
MINOLAB_INLINE Vector<std::int16_t> narrow(Vector<std::int32_t> part0, Vector<std::int32_t> part1);

#endif

/// sum + low(a) * low(b) + high(a) * high(b), of the signed 16-bit halves of each lane.
MINOLAB_INLINE Vector<std::int32_t> add_products(Vector<std::int32_t> sum, Vector<std::int32_t> a,
                                                 Vector<std::int32_t> b);

/// `pick_lanes` by way of memory, for the lane widths that an ISA cannot permute.
template <class V>
MINOLAB_INLINE V pick_lanes_one_by_one(V from, V index) {
    Spilled<V> values;
    Spilled<V> lanes;
    values.store(from);
    lanes.store(index);
    return from_lanes<V>([&](int lane) { return values[static_cast<int>(lanes[lane])]; });
}

}  // namespace minolab::MINOLAB_ISA

// Each defines kShiftsEachLane<V> too: whether `shift_up` is a single instruction.
#if !defined(MINOLAB_XSIMD_ARCH)
#include "kernels/simd/intrinsics/scalar.hpp"
#elif defined(__aarch64__)
#include "kernels/simd/intrinsics/neon.hpp"
#else
#include "kernels/simd/intrinsics/x86.hpp"
#endif
