// Fits a net to samples by gradient descent.
#pragma once

#include "search/base/random.hpp"
#include "search/net/net.hpp"

namespace minolab {

/// A board, and the safeties that a look one piece further gave it, in nats.
struct Sample {
    NetInput input;
    std::array<float, kPieceCount> targets{};
};

/// Small and random, but for the weight of room.
Aligned<float> first_weights(const NetShape& shape, Seed seed);

/// Moves each mean this part of the way to its value.
void move_towards(std::span<float> means, std::span<const float> values, float part);

class Learner {
public:
    /// The samples of one step.
    static constexpr std::size_t kBatch = 1024;

    /// All that it carries from one step to the next.
    struct State {
        Aligned<float> weights;
        Aligned<float> means{};  ///< Adam's, of the slopes and of their squares.
        Aligned<float> squares{};
    };

    Learner(const NetShape& shape, State state, PieceSet possible, Isa isa);

    /// Takes a step on kBatch samples, on all free threads. Returns the mean square of their errors before it.
    double learn(std::span<const Sample> batch, float rate);

    const State& state() const { return state_; }

private:
    /// The batch is cut into parts of a fixed size, so that no sum depends on the number of threads.
    struct Part {
        Aligned<float> first, second, errors, second_slopes, first_slopes;
        Aligned<float> slopes;  ///< Of the weights from the second layer on.
        double squares = 0;
    };
    static constexpr int kPartSize = 128;

    void forward(std::span<const Sample> samples, Part& part) const;
    void backward(Part& part) const;
    void update_slots(std::span<const Sample> batch, int first, int end, float rate);
    void update(std::size_t first, std::size_t end, float rate);

    NetShape shape_;
    State state_;
    PieceSet possible_;
    const NetKernels& kernels_;
    Aligned<float> slopes_;
    Aligned<float> second_transposed_, third_transposed_;
    std::array<Part, kBatch / kPartSize> parts_;
};

}  // namespace minolab
