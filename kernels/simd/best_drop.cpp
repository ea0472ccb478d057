// The low-latency form: one board, and a drop in each lane. A single greedy game has no batch of parents to offer.
#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/weigh.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

/// The row on which each lane's shape comes to rest.
template <class V>
MINOLAB_INLINE V landing_rows(const ByteTable& heights, const Moves<V>& moves) {
    // The lowest row of a shape's column, by its nibble. A column that the shape lacks holds up nothing.
    static constexpr ByteTable kBottoms = {kMaxHeight, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0};
    const V nibble = splat<V>(15);
    V base = splat<V>(0);
    for (int i = 0; i < 4; ++i) {
        const V height = lookup(heights, (moves.x() + splat<V>(i)) & nibble);
        base = max(base, height - lookup(kBottoms, moves.nibbles >> 4 * i & nibble));
    }
    return base;
}

template <class V>
[[gnu::noinline]] BestDrop best_drop_in_lanes(const Evaluator& evaluator, const Board& board, Piece piece) {
    const Field& field = evaluator.field();
    ByteTable heights{};
    for (int x = 0; x < field.width; ++x) heights[x] = static_cast<std::uint8_t>(std::bit_width(board.columns[x]));
    const auto column_of = [&](int x) { return splat<V>(static_cast<std::int64_t>(board.columns[x])); };

    const DropList& drops = evaluator.drops(piece);
    std::array<Scores<V>, kMaxDrops / kLanes<V>> scores;
    std::array<Spilled<V>, kMaxDrops / kLanes<V>> codes;
    Scores<V> highest = Scores<V>::all(kIllegal);
    std::uint64_t legal = (std::uint64_t{1} << drops.count) - 1;
    int vectors = 0;
    for (int first = 0; first < drops.count; first += kLanes<V>, ++vectors) {
        Moves<V> moves{from_lanes<V>([&](int lane) { return drops.moves[first + lane]; }),
                       from_lanes<V>([&](int lane) { return drops.nibbles[first + lane]; })};
        moves.codes = moves.codes + landing_rows(heights, moves);
        codes[vectors].store(moves.codes);

        Boards<V> children(field);
        const Outcome<V> outcome = lock(field, column_of, moves, children);
        scores[vectors] = weigh_locked(evaluator, evaluator.terms(), children, outcome);
        if (any_bit(outcome.excess)) {
            scores[vectors] = scores[vectors].replaced_where(outcome.excess, kIllegal);
            legal &= ~(std::uint64_t{nonzero_lanes(outcome.excess)} << first);
        }
        highest = highest.or_higher(scores[vectors]);
    }
    if (legal == 0) return {};

    const Score best = highest.highest_lane();
    std::uint64_t worse = 0;
    for (int i = 0; i < vectors; ++i) worse |= std::uint64_t{scores[i].lanes_other_than(best)} << i * kLanes<V>;
    const int drop = std::countr_one(worse);
    return {best, Move{static_cast<std::int16_t>(codes[drop / kLanes<V>][drop % kLanes<V>])},
            static_cast<std::int16_t>(std::popcount(legal))};
}

}  // namespace

BestDrop best_drop(const Evaluator& evaluator, const Board& board, Piece piece) {
    if constexpr (sizeof(NarrowestWord) == 2) {
        const int height = board.height();
        if (height <= kTallest16) return best_drop_in_lanes<Vector<NarrowestWord>>(evaluator, board, piece);
        if (height <= kTallest32) return best_drop_in_lanes<Vector<std::int32_t>>(evaluator, board, piece);
        return best_drop_in_lanes<Vector<std::int64_t>>(evaluator, board, piece);
    }
    // With one lane, a lone parent is already a full vector.
    const std::array parents = {&board};
    Score best = kIllegal;
    std::uint8_t legal = 0;
    Candidate kept;
    rank_drops(evaluator, parents, PieceSet::of(piece), 1, {&best, &legal, &kept});
    return legal == 0 ? BestDrop{} : BestDrop{best, kept.move, legal};
}

}  // namespace minolab::MINOLAB_ISA
