// The operations of intrinsics.hpp on one lane.
#pragma once

namespace minolab::MINOLAB_ISA {

template <class V>
inline constexpr bool kShiftsEachLane = true;

template <class V>
V lookup(const ByteTable& table, V index) {
    return splat<V>(table[index.word]);
}

template <class V>
V pick_lanes(V from, V /*index*/) {
    return from;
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

// No two of the bits share a place in their nibbles, so the product adds all the nibbles into the top one.
template <class V>
V count_nearby(V bits) {
    const V nibble = bits * splat<V>(0x1111111111111111) >> 60 & splat<V>(15);
    return splat<V>(0x4332322132212110 >> 4 * nibble.word & 15);
}

template <class V>
V count_from(V lowest, V bits) {
    return splat<V>(0x4332322132212110 >> 4 * (bits.word >> lowest.word) & 15);
}

template <class V>
V shift_up(V bits, V rows) {
    return bits << static_cast<int>(rows.word);
}

template <class V>
V multiply(V a, V b) {
    return a * b;
}

template <class V>
std::uint32_t nonzero_lanes(V vector) {
    return vector.word != 0 ? 1 : 0;
}

template <class V>
bool any_bit(V vector) {
    return vector.word != 0;
}

MINOLAB_INLINE Vector<std::int32_t> add_products(Vector<std::int32_t> sum, Vector<std::int32_t> a,
                                                 Vector<std::int32_t> b) {
    return sum + (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
}

}  // namespace minolab::MINOLAB_ISA
