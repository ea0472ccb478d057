// A board's risk is its chance of dying, with later deaths discounted. Its safety is -log of that.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/piece.hpp"

namespace minolab {

using Safety = std::int32_t;
inline constexpr Safety kNat = 4096;
/// No net's safety passes this either way, which keeps every risk within the range of a float.
inline constexpr Safety kSafest = 80 * kNat;

/// The chance of each piece. They add up to 1.
using Chances = std::array<float, kPieceCount>;

/// What a net makes of a board.
struct Safeties {
    std::array<Safety, kPieceCount> of{};  ///< If that piece is the next to be placed.
    Safety undealt = 0;                    ///< Before that is known: risks average, not safeties.

    /// Keeps the higher of each.
    constexpr void raise_to(const Safeties& other) {
        for (int piece = 0; piece < kPieceCount; ++piece) of[piece] = std::max(of[piece], other.of[piece]);
        undealt = std::max(undealt, other.undealt);
    }
    constexpr bool operator==(const Safeties&) const = default;
};

// Maths libraries differ in their last bits, so these two use only the arithmetic that IEEE 754 pins down. They have no
// branch, and are always inlined, so that each ISA vectorises its own copy.

inline constexpr float kLn2 = 0.693147181F;

/// e to the power of -safety, within 4 parts in a million.
[[gnu::always_inline]] constexpr float risk_of(Safety safety) {
    const float halvings = static_cast<float>(safety) * (1 / (kLn2 * kNat));
    const auto exponent = static_cast<std::int32_t>(127.5F - halvings);
    const float x = (static_cast<float>(127 - exponent) - halvings) * kLn2;  // within 0.35 of 0
    const float series = 1 + x * (1 + x * (0.5F + x * (1 / 6.0F + x * (1 / 24.0F + x * (1 / 120.0F)))));
    return series * __builtin_bit_cast(float, exponent << 23);
}

/// The inverse, for a risk above 0.
[[gnu::always_inline]] constexpr Safety safety_of(float risk) {
    constexpr std::int32_t kRootOfAHalf = 0x3F3504F3;
    const auto bits = __builtin_bit_cast(std::int32_t, risk);
    const std::int32_t doublings = (bits - kRootOfAHalf) >> 23;
    const auto rest = __builtin_bit_cast(float, bits - (doublings << 23));  // from 0.71 to 1.41
    const float x = (rest - 1) / (rest + 1);
    const float log = static_cast<float>(doublings) * kLn2 + x * (2 + x * x * (2 / 3.0F + x * x * 0.4F));
    // Rounded where it is positive, since a cast cuts towards 0.
    return static_cast<Safety>(2 * kSafest + 0.5F - log * kNat) - 2 * kSafest;
}

}  // namespace minolab
