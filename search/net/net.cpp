#include "search/net/net.hpp"

#include <algorithm>
#include <cmath>

namespace minolab {
namespace {

/// Rounds halves away from 0.
std::int32_t fixed_point(float value, int bits) {
    const float scaled = value * static_cast<float>(1 << bits);
    return static_cast<std::int32_t>(scaled + std::copysign(0.5F, scaled));
}

std::int16_t half_word(float value, int bits) {
    return static_cast<std::int16_t>(std::clamp<std::int32_t>(fixed_point(value, bits), -INT16_MAX, INT16_MAX));
}

/// As in NetWeights: each input is paired with the one `apart` after it.
void pair_up(const float* layer, int inputs, int outputs, int apart, Aligned<std::int32_t>& words) {
    words.clear();
    const float* biases = layer + inputs * outputs;
    for (int out = 0; out < outputs; ++out) words.push_back(fixed_point(biases[out], kUnitBits + kWeightBits));
    for (int pair = 0; pair < inputs / 2; ++pair) {
        const float* low = layer + (pair / apart * 2 * apart + pair % apart) * outputs;
        const float* high = low + apart * outputs;
        for (int out = 0; out < outputs; ++out)
            words.push_back((half_word(low[out], kWeightBits) & 0xFFFF) | half_word(high[out], kWeightBits) << 16);
    }
}

}  // namespace

void IntegerNet::assign(const NetShape& shape, std::span<const float> weights) {
    shape_ = shape;
    first_.resize(shape.second());
    std::ranges::transform(weights.first(shape.second()), first_.begin(),
                           [](float weight) { return static_cast<std::int16_t>(fixed_point(weight, kUnitBits)); });
    pair_up(&weights[shape.second()], shape.first_units, shape.second_units, 1, second_);
    pair_up(&weights[shape.third()], shape.second_units, kOutputTile, kSecondTile / 2, third_);
    per_cell_ = fixed_point(weights[shape.per_row()] / static_cast<float>(shape.width), kWeightBits);
}

Net blank_net(int width) {
    const NetShape shape{width};
    Aligned<float> weights(shape.size());
    weights[shape.per_row()] = 1;
    return {shape, {}, std::move(weights)};
}

}  // namespace minolab
