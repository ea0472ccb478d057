// A net as it is trained and saved, in floats, and as it is played, in integers.
#pragma once

#include <memory>
#include <new>
#include <string>
#include <vector>

#include "kernels/net.hpp"

namespace minolab {

/// Aligned for the widest vectors.
template <class T>
struct VectorAllocator {
    using value_type = T;
    VectorAllocator() = default;
    template <class U>
    explicit VectorAllocator(const VectorAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{64})); }
    void deallocate(T* values, std::size_t /*count*/) { ::operator delete (values, std::align_val_t{64}); }
    bool operator==(const VectorAllocator&) const = default;
};

template <class T>
using Aligned = std::vector<T, VectorAllocator<T>>;

/// The sizes of a net, and where each part lies among its weights. A layer is a line for each of its inputs.
struct NetShape {
    int width = 10;
    int first_units = kFirstTile;
    int second_units = kSecondTile;

    NetLayout layout() const { return {width}; }
    std::size_t second() const { return std::size_t{1} * layout().rows() * first_units; }
    std::size_t second_bias() const { return second() + first_units * second_units; }
    std::size_t third() const { return second_bias() + second_units; }
    std::size_t third_bias() const { return third() + second_units * kOutputTile; }
    /// The weight of a whole row of room. It stands in the line of the biases, after those of the pieces.
    std::size_t per_row() const { return third_bias() + kPieceCount; }
    std::size_t size() const { return third_bias() + kOutputTile; }

    bool operator==(const NetShape&) const = default;
};

/// A net's weights, rounded to the kernels' integers.
class IntegerNet {
public:
    IntegerNet() = default;
    IntegerNet(const NetShape& shape, std::span<const float> weights) { assign(shape, weights); }
    void assign(const NetShape& shape, std::span<const float> weights);

    NetWeights view() const {
        return {shape_.first_units, shape_.second_units, first_.data(), second_.data(), third_.data(), per_cell_};
    }

private:
    NetShape shape_;
    Aligned<std::int16_t> first_;
    Aligned<std::int32_t> second_;
    Aligned<std::int32_t> third_;
    Safety per_cell_ = 0;
};

/// The games that a net has learnt.
struct Schooling {
    int lowest = kMinSide;  ///< Of the fields' heights.
    int highest = kMaxHeight;
    bool has_preview = false;
    /// What a death one move later counts for.
    double discount = 0.97;
    std::uint64_t samples = 0;

    /// The same as the safety that a move gains.
    Safety delay() const { return safety_of(static_cast<float>(discount)); }
};

struct Net {
    NetShape shape;
    Schooling schooling;
    Aligned<float> weights;
    IntegerNet integers{shape, weights};
    /// The CRC-32 of its file, which stands for it in results and checkpoints.
    std::string crc{};
};

using SharedNet = std::shared_ptr<const Net>;

/// A net that knows only that each row of room is worth a nat.
Net blank_net(int width);

}  // namespace minolab
