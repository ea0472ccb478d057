// Gravity and delays that tighten with the level, at 60 frames a second.
#pragma once

#include <array>
#include <cstdint>

namespace minolab {

/// The timing at one level.
struct Pace {
    int spawn_frames = 0;  ///< In which a new piece can move but does not fall.
    int lock_frames = 0;   ///< Counted while the piece cannot fall.
    int pause_frames = 0;  ///< After a clear.
    int gravity = 0;       ///< In 256ths of a row a frame.
    bool operator==(const Pace&) const = default;
};

struct Timing {
    static constexpr int kFramesPerSecond = 60;
    static constexpr int kParts = 256;

    /// A value at level 0 and at the top level. Between them it changes evenly.
    using Ramp = std::array<int, 2>;

    int top_level = 1;
    /// What a piece adds to the level, by the rows that it clears.
    std::array<int, 5> level_gain{};
    // In 256ths of a second.
    Ramp spawn_delay{};
    Ramp lock_delay{};
    Ramp clear_delay{};
    /// In 256ths of a row a second.
    Ramp gravity{};

    constexpr Pace at(int level) const {
        const auto mix = [&](Ramp ramp) {
            return std::int64_t{ramp[0]} * (top_level - level) + std::int64_t{ramp[1]} * level;
        };
        const auto frames = [&](Ramp ramp) {
            return static_cast<int>(kFramesPerSecond * mix(ramp) / (kParts * top_level));
        };
        return {frames(spawn_delay), frames(lock_delay), frames(clear_delay),
                static_cast<int>(mix(gravity) / (kFramesPerSecond * top_level))};
    }

    bool operator==(const Timing&) const = default;
};

}  // namespace minolab
