// The arithmetic of training. Lanes hold neighbouring units, and are never added to each other, so their number does
// not change a bit of the result.
#pragma once

#include "kernels/net.hpp"
#include "kernels/simd/vector.hpp"

namespace minolab::MINOLAB_ISA {

inline constexpr int kFloats = MINOLAB_VECTOR_BYTES > 0 ? MINOLAB_VECTOR_BYTES / 4 : 4;
/// The compiler's own vector type, which the scalar ISA has too.
using Floats [[gnu::vector_size(4 * kFloats), gnu::may_alias]] = float;

MINOLAB_INLINE Floats* as_vectors(float* values) { return reinterpret_cast<Floats*>(values); }
MINOLAB_INLINE const Floats* as_vectors(const float* values) { return reinterpret_cast<const Floats*>(values); }

inline void multiply_matrices(const Matrix& a, const float* b, int columns, float* out) {
    constexpr int kBlockRows = 4;
    constexpr int kVectors = kOutputTile / kFloats;
    for (int row = 0; row < a.rows; row += kBlockRows) {
        for (int column = 0; column < columns; column += kOutputTile) {
            Floats sums[kBlockRows][kVectors] = {};
            const float* left = a.values + row * a.row_stride;
            const float* right = b + column;
            for (int k = 0; k < a.columns; ++k, left += a.column_stride, right += columns) {
                for (int r = 0; r < kBlockRows; ++r) {
                    for (int i = 0; i < kVectors; ++i) sums[r][i] += left[r * a.row_stride] * as_vectors(right)[i];
                }
            }
            for (int r = 0; r < kBlockRows; ++r) {
                for (int i = 0; i < kVectors; ++i) as_vectors(out + (row + r) * columns + column)[i] = sums[r][i];
            }
        }
    }
}

inline void sum_lines(const float* table, int units, std::span<const std::uint16_t> lines, float* out) {
    constexpr int kVectors = kFirstTile / kFloats;
    for (int tile = 0; tile < units; tile += kFirstTile) {
        Floats sums[kVectors] = {};
        for (const int line : lines) {
            for (int i = 0; i < kVectors; ++i) sums[i] += as_vectors(table + line * units + tile)[i];
        }
        for (int i = 0; i < kVectors; ++i) as_vectors(out + tile)[i] = sums[i];
    }
}

inline void add_to_lines(float* table, int units, std::span<const std::uint16_t> lines, const float* values) {
    constexpr int kVectors = kFirstTile / kFloats;
    for (int tile = 0; tile < units; tile += kFirstTile) {
        Floats added[kVectors];
        for (int i = 0; i < kVectors; ++i) added[i] = as_vectors(values + tile)[i];
        for (const int line : lines) {
            for (int i = 0; i < kVectors; ++i) as_vectors(table + line * units + tile)[i] += added[i];
        }
    }
}

inline void adam(float rate, std::size_t count, float* __restrict weights, float* __restrict slopes,
                 float* __restrict means, float* __restrict squares) {
    constexpr float kLimit = 0.99F * kHeaviestWeight;
    for (std::size_t i = 0; i < count; ++i) {
        const float slope = slopes[i];
        slopes[i] = kLeastSlope;
        means[i] += 0.1F * (slope - means[i]);
        squares[i] += 0.002F * (slope * slope - squares[i]);
        const float weight = weights[i] - rate * means[i] / (__builtin_sqrtf(squares[i]) + 0.01F);
        const float capped = weight < kLimit ? weight : kLimit;
        weights[i] = capped > -kLimit ? capped : -kLimit;
    }
}

}  // namespace minolab::MINOLAB_ISA
