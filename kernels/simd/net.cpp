// Evaluating a net. The inputs and the outputs have a board in each lane; the layers between them, a unit.
#include <cstring>

#include "kernels/simd/net_inputs.hpp"
#include "kernels/simd/placement.hpp"
#include "kernels/simd/training.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

using Halves = Vector<std::int16_t>;
using Words = Vector<std::int32_t>;

/// The boards that go through a layer together. They share each weight that is loaded, and their sums do not wait for
/// each other.
constexpr int kTogether = std::max(8 * kLanes<Words> / kSecondTile, 1);
/// The outputs that are worked out: one for each piece, and a spare.
constexpr int kHeads = sizeof(Safeties) / sizeof(Safety);

/// The units of some boards, two to a word.
struct alignas(64) Units {
    std::int32_t pairs[kTogether][kMostUnits / 2];
};

template <class V>
MINOLAB_INLINE V leaky(V value) {
    return max(value, value >> kLeakBits);
}

template <class V>
MINOLAB_INLINE void first_layer(const std::int16_t* table, std::size_t units, const LaneInputs<V>& inputs, int lane,
                                std::int32_t* pairs) {
    // The compiler's own vectors: it copies xsimd's from register to register at every sum.
    using Part [[gnu::vector_size(sizeof(Floats)), gnu::may_alias]] = std::uint16_t;
    constexpr int kParts = kFirstTile * sizeof(std::int16_t) / sizeof(Part);
    for (std::size_t tile = 0; tile < units; tile += kFirstTile) {
        Part parts[kParts] = {};
        for (int slot = 0; slot < inputs.slots; ++slot) {
            const std::int16_t* row = table + tile + static_cast<std::uint16_t>(inputs.rows[slot][lane]) * units;
            for (int i = 0; i < kParts; ++i) parts[i] += reinterpret_cast<const Part*>(row)[i];
        }
        Halves sums[kFirstTile / kLanes<Halves>];
        static_assert(sizeof sums == sizeof parts);
        std::memcpy(static_cast<void*>(sums), parts, sizeof sums);
        for (Halves& sum : sums) sum = leaky(sum);
        std::memcpy(pairs + tile / 2, sums, sizeof sums);
    }
}

/// Calls take(board, sums) with `Vectors` vectors of outputs, from those at `weights` on, of a layer that has
/// `outputs`.
template <int Vectors, class Take>
MINOLAB_INLINE void dense_layer(const Units& in, int inputs, const std::int32_t* weights, int outputs, Take take) {
    const auto load = [&](int i) { return Words::load_aligned(weights + i * kLanes<Words>); };
    Words sums[kTogether][Vectors];
    for (auto& of_board : sums) {
        for (int i = 0; i < Vectors; ++i) of_board[i] = load(i);
    }
#pragma GCC unroll 2
    for (int pair = 0; pair < inputs / 2; ++pair) {
        weights += outputs;
        for (int board = 0; board < kTogether; ++board) {
            const Words two(in.pairs[board][pair]);
            for (int i = 0; i < Vectors; ++i) sums[board][i] = add_products(sums[board][i], two, load(i));
        }
    }
    unrolled<kTogether>([&](int board) { take(board, sums[board]); });
}

MINOLAB_INLINE void second_layer(const NetWeights& net, const Units& in, Units& out) {
    constexpr int kVectors = kSecondTile / kLanes<Words>;
    const auto unit = [](Words sum) { return min(leaky(sum >> kWeightBits), splat<Words>(INT16_MAX)); };
    for (int tile = 0; tile < net.second_units; tile += kSecondTile) {
        dense_layer<kVectors>(in, net.first_units, net.second + tile, net.second_units, [&](int board, Words* sums) {
            for (int i = 0; i < kVectors / 2; ++i) {
                const Words pair = (unit(sums[i]) & splat<Words>(0xFFFF)) | unit(sums[i + kVectors / 2]) << 16;
                pair.store_aligned(&out.pairs[board][tile / 2 + i * kLanes<Words>]);
            }
        });
    }
}

/// Turns the last layer's sums, kHeads for each board, into safeties. The compiler vectorises its loops.
template <int Count>
MINOLAB_INLINE void finish(Safety (&safeties)[Count * kHeads], const Chances& chances, int count, Safeties* out) {
    float risks[Count * kHeads];
    for (int i = 0; i < Count * kHeads; ++i) risks[i] = risk_of(safeties[i]);
    float means[Count];
    for (int board = 0; board < Count; ++board) {
        means[board] = 0;
        for (int piece = 0; piece < kPieceCount; ++piece)
            means[board] += chances[piece] * risks[board * kHeads + piece];
    }
    Safety undealt[Count];
#pragma GCC unroll 1
    for (int board = 0; board < Count; ++board) undealt[board] = safety_of(means[board]);
    for (int board = 0; board < count; ++board) {
        std::memcpy(static_cast<void*>(&out[board]), &safeties[board * kHeads], sizeof(Safeties));
        out[board].undealt = undealt[board];
    }
}

template <class V>
void evaluate_lanes(const NetWeights& net, const Chances& chances, Boards<V>& boards, int count, Safeties* out) {
    static_assert(kLanes<V> % kTogether == 0 && kNat == 1 << kWeightBits);
    constexpr int kVectors = std::max(kHeads / kLanes<Words>, 1);
    const LaneInputs<V> inputs(boards);
    Units first;
    Units second;
    Safety safeties[kLanes<V> * kHeads];
    const auto keep_outputs = [&](int board, const Words* sums) {
        const Words prior = splat<Words>(net.per_cell * inputs.room[board]);
        Words outputs[kVectors];
        for (int i = 0; i < kVectors; ++i)
            outputs[i] = min(max((sums[i] >> kUnitBits) + prior, splat<Words>(-kSafest)), splat<Words>(kSafest));
        std::memcpy(&safeties[board * kHeads], outputs, sizeof(Safeties));
    };
    int lane = 0;
    for (; lane < count; lane += kTogether) {
        for (int i = 0; i < kTogether; ++i) {
            // With the usual number of units a constant, finding a row takes a shift.
            net.first_units == kFirstTile ? first_layer(net.first, kFirstTile, inputs, lane + i, first.pairs[i])
                                          : first_layer(net.first, net.first_units, inputs, lane + i, first.pairs[i]);
        }
        second_layer(net, first, second);
        dense_layer<kVectors>(second, net.second_units, net.third, kOutputTile,
                              [&](int board, const Words* sums) { keep_outputs(lane + board, sums); });
    }
    for (int i = lane * kHeads; i < kLanes<V> * kHeads; ++i) safeties[i] = 0;
    finish<kLanes<V>>(safeties, chances, count, out);
}

void evaluate(const NetWeights& net, const Field& field, const Chances& chances, BoardList parents, const Move* moves,
              Safeties* out) {
    for_each_vector(parents, [&]<class V>(V, int first, int count) {
        Boards<V> boards(field, parents.subspan(first, count));
        if (moves != nullptr) {
            const auto column_of = [&](int x) { return boards.columns[x]; };
            boards.clear_rows(lock(field, column_of, Moves<V>::gather(moves + first, count), boards).full);
        }
        evaluate_lanes(net, chances, boards, count, out + first);
    });
}

void read_inputs(const Field& field, BoardList list, NetInput* out) {
    for_each_vector(list, [&]<class V>(V, int first, int count) {
        Boards<V> boards(field, list.subspan(first, count));
        const LaneInputs<V> inputs(boards);
        for (int lane = 0; lane < count; ++lane) {
            NetInput& input = out[first + lane];
            for (int slot = 0; slot < inputs.slots; ++slot) input.rows[slot] = inputs.rows[slot][lane];
            input.room = static_cast<std::int16_t>(inputs.room[lane]);
        }
    });
}

}  // namespace

extern const NetKernels kNetKernels;
constinit const NetKernels kNetKernels = {evaluate, read_inputs, multiply_matrices, sum_lines, add_to_lines, adam};

}  // namespace minolab::MINOLAB_ISA
