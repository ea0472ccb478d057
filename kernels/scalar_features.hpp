// Features that are one plain function each. Kernels call them a lane at a time, so they are slow, but work everywhere.
#pragma once

#include "kernels/feature.hpp"

namespace minolab {

/// What a scalar feature may look at.
struct Scene {
    int width = 0;
    int height = 0;
    /// As the move leaves it, at the moment that the bot measures. It may stand up to four rows above the field.
    Board board{};
    /// These two are only for features of the move.
    Move move{};
    int rows_cleared = 0;
};

struct ScalarFeature {
    std::string_view name;
    Subject subject;  ///< Board or Move.
    /// A value is kept from 0 up to this, which may be at most 30,000.
    int (*bound)(int width, int height);
    int (*measure)(const Scene&);
    std::string_view definition;
};

std::span<const ScalarFeature> scalar_features();

/// A feature of the move is 0 where there is none.
int measure_scalar(Feature feature, const Scene& scene);

}  // namespace minolab
