// Nets for tests.
#pragma once

#include "search/net/net.hpp"
#include "support/boards.hpp"

namespace minolab::test {

/// Its weights are random, and reach about `size` in the first layer. From 4 or so, its sums wrap.
inline Net random_net(Dice& dice, const NetShape& shape, float size = 0.2F) {
    Aligned<float> weights(shape.size());
    for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] = (i < shape.second() ? size : 1.5F * size) * static_cast<float>(dice.roll(-1000, 1000)) / 1000;
    weights[shape.per_row()] = 0.8F;
    return {shape, {}, std::move(weights)};
}

}  // namespace minolab::test
