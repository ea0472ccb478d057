// SplitMix64, the only source of randomness. Any output can be had without those before it.
#pragma once

#include <cstdint>

namespace minolab {

/// What a derived seed is for. Each purpose gets numbers of its own, so a bot's samples say nothing of the next piece.
enum class Purpose : std::uint8_t {
    Samples = 1,
    Garbage,
    Pilot,
    Replication,
    Trial,
    Clone,
    Seat,
    Round,
    Orientation,
    Specials,
    Breeding,
    Training,
    Progress,
    Validation
};

struct Seed {
    std::uint64_t value = 1;

    /// The generator's n-th output, counting from 1.
    constexpr std::uint64_t output(std::uint64_t n) const {
        std::uint64_t z = value + n * 0x9E3779B97F4A7C15;
        z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9;
        z = (z ^ z >> 27U) * 0x94D049BB133111EB;
        return z ^ z >> 31U;
    }

    /// Stream 0 has the seed itself.
    constexpr Seed stream(std::uint64_t number) const { return {number == 0 ? value : output(number)}; }

    /// Pieces use the outputs from 1 up, and purposes those from 0 down.
    constexpr Seed for_purpose(Purpose purpose, std::uint64_t number = 0) const {
        return {Seed{output(-static_cast<std::uint64_t>(purpose))}.output(number)};
    }

    constexpr bool operator==(const Seed&) const = default;
};

/// A seed's outputs, one after another.
struct Dice {
    Seed seed;
    std::uint64_t rolled = 0;

    /// From 0 up to, and without, `limit`.
    constexpr int below(int limit) { return static_cast<int>((seed.output(++rolled) >> 32U) * limit >> 32U); }
};

}  // namespace minolab
