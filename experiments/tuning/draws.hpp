// The real-valued random numbers of the tuners.
#pragma once

#include <cmath>
#include <numbers>

#include "search/base/random.hpp"

namespace minolab {

/// To nine places. Maths libraries differ in the last bits of their results, and a run must repeat on every machine.
inline double alike_everywhere(double value) { return std::round(value * 1e9) / 1e9; }

class Draws {
public:
    explicit Draws(Seed seed) : dice_{seed} {}

    int below(int limit) { return dice_.below(limit); }
    /// From 0 up to, and without, 1.
    double uniform() { return static_cast<double>(dice_.seed.output(++dice_.rolled) >> 11U) * 0x1p-53; }
    /// From -1 to 1.
    double either_way() { return 2 * uniform() - 1; }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return alike_everywhere(radius * std::cos(2 * std::numbers::pi * uniform()));
    }

    /// The slope of a random point in the unit disc.
    double cauchy() {
        while (true) {
            const double x = either_way();
            const double y = either_way();
            if (x != 0 && x * x + y * y < 1) return y / x;
        }
    }

private:
    Dice dice_;
};

}  // namespace minolab
