#include "experiments/learning/learner.hpp"

#include <algorithm>
#include <cmath>

#include "search/base/parallel.hpp"

namespace minolab {
namespace {

constexpr float kLeak = 1.0F / (1 << kLeakBits);

/// For an output that is this much safer than its target: the target's risk over the output's, less 1. The slopes then
/// balance where the net has the mean of the risks. Least squares would give the mean of their logarithms, which hides
/// rare dangers, and the bots that it trains live little over half as long.
float slope_of_loss(float error) { return risk_of(static_cast<Safety>(-kNat * std::clamp(error, -4.0F, 2.5F))) - 1; }

void activate(std::span<float> units) {
    for (float& unit : units) unit = std::max(unit, kLeak * unit);
}

/// From the slopes of the units' values to those of their sums. A sum beyond 12 either way is pulled back: left alone,
/// some drift past 32, where the kernels' integers wrap.
void pass_back(std::span<const float> units, std::span<float> slopes) {
    constexpr float kFurthest = 12;
    constexpr float kPull = 0.01F;
    for (std::size_t i = 0; i < units.size(); ++i) {
        const float gain = units[i] > 0 ? 1 : kLeak;
        const float size = std::abs(units[i]) * (units[i] > 0 ? 1 : 1 / kLeak);
        const float excess = size - kFurthest;
        slopes[i] = slopes[i] * gain + std::copysign(kPull / 2 * (excess + std::abs(excess)), units[i]);
    }
}

/// out = the sum of the matrix's lines.
void add_up(std::span<const float> matrix, std::size_t columns, float* __restrict out) {
    std::fill_n(out, columns, 0.0F);
    for (std::size_t line = 0; line < matrix.size(); line += columns) {
        for (std::size_t i = 0; i < columns; ++i) out[i] += matrix[line + i];
    }
}

void transpose(const float* matrix, int rows, int columns, Aligned<float>& out) {
    out.resize(rows * columns);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) out[column * rows + row] = matrix[row * columns + column];
    }
}

}  // namespace

Aligned<float> first_weights(const NetShape& shape, Seed seed) {
    Aligned<float> weights(shape.size());
    Dice dice{seed};
    const auto scatter = [&](std::size_t first, std::size_t end, float reach) {
        for (std::size_t i = first; i < end; ++i)
            weights[i] = reach * static_cast<float>(dice.below(2001) - 1000) / 1000;
    };
    scatter(0, shape.second(), 0.05F);
    scatter(shape.second(), shape.second_bias(), std::sqrt(6.0F / static_cast<float>(shape.first_units)));
    for (std::size_t line = shape.third(); line < shape.third_bias(); line += kOutputTile)
        scatter(line, line + kPieceCount, 0.1F);
    weights[shape.per_row()] = 0.1F * static_cast<float>(shape.width);
    return weights;
}

void move_towards(std::span<float> means, std::span<const float> values, float part) {
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += part * (values[i] - means[i]);
}

Learner::Learner(const NetShape& shape, State state, PieceSet possible, Isa isa)
    : shape_(shape),
      state_(std::move(state)),
      possible_(possible),
      kernels_(net_kernels_for(isa)),
      slopes_(shape.size(), kLeastSlope) {
    state_.means.resize(shape.size());
    state_.squares.resize(shape.size());
    for (Part& part : parts_) {
        part.first = part.first_slopes = Aligned<float>(kPartSize * shape.first_units);
        part.second = part.second_slopes = Aligned<float>(kPartSize * shape.second_units);
        part.errors.resize(kPartSize * kOutputTile);
        part.slopes.resize(shape.size() - shape.second());
    }
}

double Learner::learn(std::span<const Sample> batch, float rate) {
    transpose(&state_.weights[shape_.second()], shape_.first_units, shape_.second_units, second_transposed_);
    transpose(&state_.weights[shape_.third()], shape_.second_units, kOutputTile, third_transposed_);
    for_each_in_parallel(parts_.size(), [&](std::size_t i) {
        forward(batch.subspan(i * kPartSize, kPartSize), parts_[i]);
        backward(parts_[i]);
    });

    constexpr int kSlotsAtOnce = 4;  // whose rows stay in the cache
    const int slots = shape_.layout().slots();
    for_each_in_parallel((slots + kSlotsAtOnce - 1) / kSlotsAtOnce, [&](std::size_t i) {
        const int first = static_cast<int>(i) * kSlotsAtOnce;
        update_slots(batch, first, std::min(first + kSlotsAtOnce, slots), rate);
    });

    const std::span<float> dense = std::span(slopes_).subspan(shape_.second());
    double squares = 0;
    for (const Part& part : parts_) {
        std::ranges::transform(dense, part.slopes, dense.begin(), std::plus());
        squares += part.squares;
    }
    update(shape_.second(), shape_.size(), rate);
    return squares / static_cast<double>(kBatch * possible_.size());
}

/// Leaves the slope of the loss for each output in `errors`.
void Learner::forward(std::span<const Sample> samples, Part& part) const {
    const float* weights = state_.weights.data();
    const int first = shape_.first_units;
    const int second = shape_.second_units;
    const std::size_t slots = shape_.layout().slots();
    for (int i = 0; i < kPartSize; ++i)
        kernels_.sum_lines(weights, first, std::span(samples[i].input.rows).first(slots), &part.first[i * first]);
    activate(part.first);

    kernels_.multiply({part.first.data(), kPartSize, first}, weights + shape_.second(), second, part.second.data());
    const float* second_bias = weights + shape_.second_bias();
    for (int i = 0; i < kPartSize; ++i) {
        float* line = &part.second[i * second];
        std::transform(line, line + second, second_bias, line, std::plus());
    }
    activate(part.second);

    kernels_.multiply({part.second.data(), kPartSize, second}, weights + shape_.third(), kOutputTile,
                      part.errors.data());
    const float* third_bias = weights + shape_.third_bias();
    part.squares = 0;
    for (int i = 0; i < kPartSize; ++i) {
        float* outputs = &part.errors[i * kOutputTile];
        const float rows = static_cast<float>(samples[i].input.room) / static_cast<float>(shape_.width);
        std::array<float, kOutputTile> errors{};
        for (const Piece piece : possible_) {
            const int at = index_of(piece);
            const float error = outputs[at] + third_bias[at] + third_bias[kPieceCount] * rows - samples[i].targets[at];
            part.squares += error * error;
            errors[at] = slope_of_loss(error);
            errors[kPieceCount] += errors[at] * rows;
        }
        std::ranges::copy(errors, outputs);
    }
}

void Learner::backward(Part& part) const {
    const int first = shape_.first_units;
    const int second = shape_.second_units;
    const auto slopes_of = [&, base = shape_.second()](std::size_t weights) { return &part.slopes[weights - base]; };
    // The slope of the weight of room stands among those of the biases, and must reach no unit.
    add_up(part.errors, kOutputTile, slopes_of(shape_.third_bias()));
    for (int i = 0; i < kPartSize; ++i) part.errors[i * kOutputTile + kPieceCount] = 0;

    const auto layer = [&](const Aligned<float>& in, int inputs, const Aligned<float>& errors, int outputs,
                           const Aligned<float>& transposed, float* weight_slopes, Aligned<float>& in_slopes) {
        kernels_.multiply(Matrix{in.data(), kPartSize, inputs}.transposed(), errors.data(), outputs, weight_slopes);
        kernels_.multiply({errors.data(), kPartSize, outputs}, transposed.data(), inputs, in_slopes.data());
        pass_back(in, in_slopes);
    };
    layer(part.second, second, part.errors, kOutputTile, third_transposed_, slopes_of(shape_.third()),
          part.second_slopes);
    add_up(part.second_slopes, second, slopes_of(shape_.second_bias()));
    layer(part.first, first, part.second_slopes, second, second_transposed_, slopes_of(shape_.second()),
          part.first_slopes);
}

/// No two slots share a row, so they can be updated side by side.
void Learner::update_slots(std::span<const Sample> batch, int first, int end, float rate) {
    const int units = shape_.first_units;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        kernels_.add_to_lines(slopes_.data(), units, std::span(batch[i].input.rows).subspan(first, end - first),
                              &parts_[i / kPartSize].first_slopes[i % kPartSize * units]);
    }
    update(shape_.layout().first_row(first) * units, shape_.layout().first_row(end) * units, rate);
}

void Learner::update(std::size_t first, std::size_t end, float rate) {
    kernels_.adam(rate, end - first, &state_.weights[first], &slopes_[first], &state_.means[first],
                  &state_.squares[first]);
}

}  // namespace minolab
