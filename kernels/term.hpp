// One summand of a score.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "kernels/feature.hpp"

namespace minolab {

/// Scores are integers, so that every instruction set adds them up alike. Higher is better.
using Score = std::int32_t;

/// The score of a placement that loses. No sum of terms reaches it.
inline constexpr Score kIllegal = std::numeric_limits<Score>::min();

/// Holds when low <= probe <= high.
struct Condition {
    Probe probe;
    std::int16_t low = 0;
    std::int16_t high = std::numeric_limits<std::int16_t>::max();
    constexpr bool operator==(const Condition&) const = default;
};

inline constexpr int kShortCurvePoints = 32;

/// Where every condition holds: (weight * probe, or curve[probe]) * times. Elsewhere 0.
/// A curve on an itemised feature gives the sum of curve[index] over its items.
struct Term {
    Probe probe;
    Score weight = 0;
    std::span<const Score> curve{};  ///< Stands in for the weight. Its last entry serves every larger value.
    std::optional<Probe> times{};
    std::span<const Condition> when{};
    /// If the curve is short, a TermTable copies it here in 16-bit halves, repeating the last point.
    bool has_short_curve = false;
    bool has_small_points = false;  ///< Whether the low halves are the whole of it.
    std::array<std::int16_t, kShortCurvePoints> low_halves{};
    std::array<std::int16_t, kShortCurvePoints> high_halves{};

    constexpr bool is_linear() const { return curve.empty() && !times && when.empty(); }
};

/// Whether board features see the board after its full rows have gone, or with them still in place.
enum class Moment : std::uint8_t { AfterClear, BeforeClear };

}  // namespace minolab
