// The scalar ISA: as much of xsimd::batch as the kernels use, with a single lane. xsimd 8 has no such batch.
#pragma once

#include <compare>
#include <cstddef>
#include <type_traits>

namespace minolab::MINOLAB_ISA {

template <class Word>
struct OneLane {
    using value_type = Word;
    static constexpr std::size_t size = 1;

    Word word;

    OneLane() = default;
    explicit OneLane(Word value) : word(value) {}

    static OneLane load_aligned(const Word* from) { return OneLane(*from); }
    void store_aligned(Word* to) const { *to = word; }

    // Sums wrap, as they do in vector lanes.
    friend OneLane operator+(OneLane a, OneLane b) { return from_bits(a.bits() + b.bits()); }
    friend OneLane operator-(OneLane a, OneLane b) { return from_bits(a.bits() - b.bits()); }
    friend OneLane operator*(OneLane a, OneLane b) { return from_bits(a.bits() * b.bits()); }
    friend OneLane operator&(OneLane a, OneLane b) { return OneLane(a.word & b.word); }
    friend OneLane operator|(OneLane a, OneLane b) { return OneLane(a.word | b.word); }
    friend OneLane operator^(OneLane a, OneLane b) { return OneLane(a.word ^ b.word); }
    friend OneLane operator~(OneLane a) { return OneLane(~a.word); }
    friend OneLane operator<<(OneLane a, int count) { return from_bits(a.bits() << count); }
    friend OneLane operator>>(OneLane a, int count) { return OneLane(a.word >> count); }
    auto operator<=>(const OneLane&) const = default;

    friend OneLane min(OneLane a, OneLane b) { return a.word < b.word ? a : b; }
    friend OneLane max(OneLane a, OneLane b) { return a.word > b.word ? a : b; }
    friend OneLane select(bool condition, OneLane yes, OneLane no) { return condition ? yes : no; }

private:
    using Bits = std::make_unsigned_t<Word>;
    Bits bits() const { return static_cast<Bits>(word); }
    static OneLane from_bits(Bits bits) { return OneLane(static_cast<Word>(bits)); }
};

}  // namespace minolab::MINOLAB_ISA
