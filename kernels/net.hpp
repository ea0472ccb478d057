// A small net that tells a board's safety: sparse inputs, two hidden layers, and an output for each piece.
// docs/learning.md defines it for those who train one elsewhere.
#pragma once

#include "kernels/kernels.hpp"
#include "kernels/safety.hpp"

namespace minolab {

/// A net's inputs are slots. Each has a range of the first layer's rows to itself, and lights exactly one of them.
struct NetLayout {
    /// The rows of the board that have a slot: from one above the level, which is the mean height, down.
    static constexpr int kWindow = 8;
    enum Kind { Top, Hole, Steps, Row, Room, HoledRows, KindCount };

    int width;

    constexpr int slots_of(int kind) const { return std::array{width, width, width - 3, kWindow, 1, 1}[kind]; }
    [[gnu::always_inline]] constexpr int rows_of(int kind) const {
        return kind == Steps                  ? 7 * 7 * 7
               : kind == Row                  ? (width + 1) * 8
               : kind == Hole || kind == Room ? 16 * 8
                                              : 16 * 16;
    }

    constexpr int slots() const { return 3 * width - 1 + kWindow; }
    /// Slots are numbered kind by kind.
    constexpr int first_row(int slot) const {
        int row = 0;
        for (int kind = 0; kind < KindCount; slot -= slots_of(kind++))
            row += std::clamp(slot, 0, slots_of(kind)) * rows_of(kind);
        return row;
    }
    constexpr int rows() const { return first_row(slots()); }
};
inline constexpr int kMostSlots = NetLayout{kMaxWidth}.slots();

/// What a net sees of one board.
struct NetInput {
    std::array<std::uint16_t, kMostSlots> rows{};
    std::int16_t room = 0;  ///< The cells above the columns' tops, less a charge for towers and wells.
    constexpr bool operator==(const NetInput&) const = default;
};

/// Layers are padded with zeros to a multiple of these.
inline constexpr int kFirstTile = 64;
inline constexpr int kSecondTile = 32;
inline constexpr int kOutputTile = 16;
inline constexpr int kMostUnits = 512;

/// A unit's value of 1 is 2 to this power, and so is a first-layer weight of 1.
inline constexpr int kUnitBits = 10;
/// The same for the later layers' weights.
inline constexpr int kWeightBits = 12;
/// No weight may reach this either way.
inline constexpr float kHeaviestWeight = 8;
/// A negative unit is divided by 2 to this power: a leaky ReLU.
inline constexpr int kLeakBits = 4;

/// A net in integers. It holds views, each aligned to 64 bytes. All its sums wrap.
struct NetWeights {
    int first_units = 0;
    int second_units = 0;
    const std::int16_t* first = nullptr;  ///< [row][unit]
    /// A line of biases, then a line for each pair of inputs, whose two weights share a word. The second layer pairs
    /// neighbours. The third pairs each input with the one half a tile further on.
    const std::int32_t* second = nullptr;
    const std::int32_t* third = nullptr;
    Safety per_cell = 0;  ///< Added to every output for each cell of room.
};

/// A table of floats, at any strides, so that its transpose is a view too.
struct Matrix {
    const float* values;
    int rows;
    int columns;
    int row_stride = columns;
    int column_stride = 1;

    constexpr Matrix transposed() const { return {values, columns, rows, column_stride, row_stride}; }
};

/// A slope is never quite 0, so that the averages of an unused row do not decay to denormals, which are slow.
inline constexpr float kLeastSlope = 1e-12F;

struct NetKernels {
    /// Of the boards that moves[i] leave of parents[i] or, with no moves, of the parents as they stand.
    void (*evaluate)(const NetWeights&, const Field&, const Chances&, BoardList parents, const Move* moves, Safeties*);
    void (*read_inputs)(const Field&, BoardList boards, NetInput*);

    // For training. Each number is a fixed sequence of sums and products, none fused, so every ISA gives the same
    // bits. Arrays are aligned to 64 bytes, and their lines are a multiple of 16 long.

    /// out = a * b, where b has `columns`. The rows of `a` are a multiple of 4.
    void (*multiply)(const Matrix& a, const float* b, int columns, float* out);
    /// out = the sum of these lines of the table.
    void (*sum_lines)(const float* table, int units, std::span<const std::uint16_t> lines, float* out);
    /// Adds `values` to each of these lines of the table.
    void (*add_to_lines)(float* table, int units, std::span<const std::uint16_t> lines, const float* values);
    /// A step of Adam: moves the weights against their slopes, within their limit, and clears those.
    void (*adam)(float rate, std::size_t count, float* weights, float* slopes, float* means, float* squares);
};

/// The ISA must be available.
const NetKernels& net_kernels_for(Isa isa);

}  // namespace minolab
