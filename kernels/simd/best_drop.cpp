// The low-latency form: one board, with a column or a drop in each lane. A single greedy game has no batch of parents.
#include <utility>

#include "kernels/simd/drop.hpp"
#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/lone_parent.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

template <class V>
MINOLAB_INLINE Moves<V> moves_from(const DropList& drops, int first) {
    return {from_lanes<V>([&](int lane) { return drops.moves[first + lane]; }),
            from_lanes<V>([&](int lane) { return drops.nibbles[first + lane]; })};
}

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

/// Builds and scores the child of each move in the list, which has their rows.
template <class V, int Width = 0>
[[gnu::noinline]] BestDrop best_of_list(const Evaluator& evaluator, const Board& board, const DropList& drops) {
    const Field& field = evaluator.field();
    if constexpr (Width == 0 && kWordBytes<V> == 2) {
        if (field.width == Field{}.width) return best_of_list<V, Field{}.width>(evaluator, board, drops);
    }
    const auto column_of = [&](int x) { return splat<V>(static_cast<std::int64_t>(board.columns[x])); };

    std::array<Scores<V>, kMaxDrops / kLanes<V>> scores;
    Scores<V> highest = Scores<V>::all(kIllegal);
    std::uint64_t legal = (std::uint64_t{1} << drops.count) - 1;
    int vectors = 0;
    for (int first = 0; first < drops.count; first += kLanes<V>, ++vectors) {
        const Moves<V> moves = moves_from<V>(drops, first);
        Boards<V, Width> children(field);
        const Outcome<V> outcome = lock(field, column_of, moves, children);
        scores[vectors] = weigh_locked(evaluator, evaluator.terms(), children, outcome);
        scores[vectors] =
            scores[vectors].replaced_where(outcome.excess | (splat<V>(1) - is_positive(moves.nibbles)), kIllegal);
        legal &= ~(std::uint64_t{nonzero_lanes(outcome.excess)} << first);
        highest = highest.or_higher(scores[vectors]);
    }
    if (legal == 0) return {};

    const Score best = highest.highest_lane();
    std::uint64_t worse = 0;
    for (int i = 0; i < vectors; ++i) worse |= std::uint64_t{scores[i].lanes_other_than(best)} << i * kLanes<V>;
    return {Move{drops.moves[std::countr_one(worse)]}, static_cast<std::int16_t>(std::popcount(legal))};
}

template <class V>
BestDrop best_of_all(const Evaluator& evaluator, const Board& board, Piece piece) {
    ByteTable heights{};
    for (int x = 0; x < evaluator.field().width; ++x)
        heights[x] = static_cast<std::uint8_t>(std::bit_width(board.columns[x]));
    DropList drops = evaluator.drops(piece);
    for (int first = 0; first < drops.count; first += kLanes<V>) {
        const Moves<V> moves = moves_from<V>(drops, first);
        Spilled<V> landed;
        landed.store(moves.codes + landing_rows(heights, moves));
        for (int lane = 0; lane < kLanes<V>; ++lane)
            drops.moves[first + lane] = static_cast<std::int16_t>(landed[lane]);
    }
    return best_of_list<V>(evaluator, board, drops);
}

/// Scores a shape in every column at once by what it changes. Of the drops that clear nothing, that leaves only the
/// best in the running, so most boards need no child built at all.
template <class V>
class Shortlist {
public:
    Shortlist(const Evaluator& evaluator, const Board& board)
        : evaluator_(evaluator), board_(board), parent_(evaluator, board) {}

    template <Piece P>
    [[gnu::flatten]] BestDrop best() const {
        constexpr int kFirst = first_shape(P);
        constexpr int kCount = end_shape(P) - kFirst;
        std::array<Scores<V>, kCount> scores;
        std::array<Spilled<V>, kCount> bases;
        Scores<V> highest = Scores<V>::all(kIllegal);
        // Bit 16 * orientation + x stands for a drop.
        std::uint64_t clearing = 0;
        std::uint64_t plain = 0;
        unrolled<kCount>([&](auto i) {
            const Drop<V, kFirst + i, LoneParent<V>> drop(parent_, 0);
            const V in_field = parent_.inside[kShapes[kFirst + i].width - 1];
            const V full = drop.full_rows() & in_field;
            const V is_out = full | drop.excess() | ~in_field;
            scores[i] = drop.changed(evaluator_, Scores<V>::all(evaluator_.shape_score(kFirst + i)))
                            .replaced_where(is_out, kIllegal);
            highest = highest.or_higher(scores[i]);
            bases[i].store(drop.base());
            clearing |= std::uint64_t{nonzero_lanes(full)} << kMaxWidth * i;
            plain |= std::uint64_t{~nonzero_lanes(is_out) & kColumnLanes} << kMaxWidth * i;
        });

        const Score best = highest.highest_lane();
        std::uint64_t bests = 0;
        unrolled<kCount>(
            [&](auto i) { bests |= std::uint64_t{~scores[i].lanes_other_than(best) & kColumnLanes} << kMaxWidth * i; });
        bests &= plain;
        const auto move_of = [&](int drop) {
            const int x = drop % kMaxWidth;
            return Move::at(kFirst + drop / kMaxWidth, x, bases[drop / kMaxWidth][x]);
        };
        const auto plain_count = static_cast<std::int16_t>(std::popcount(plain));
        if (clearing == 0) return {plain == 0 ? Move{} : move_of(std::countr_zero(bests)), plain_count};

        DropList list;
        for (std::uint64_t drops = clearing | (bests & -bests); drops != 0; drops &= drops - 1, ++list.count) {
            const Move move = move_of(std::countr_zero(drops));
            list.moves[list.count] = move.code;
            list.nibbles[list.count] = kShapeNibbles[move.shape_index()];
        }
        BestDrop winner = best_of_list<V>(evaluator_, board_, list);
        winner.legal += std::max(plain_count - 1, 0);
        return winner;
    }

private:
    static constexpr std::uint32_t kColumnLanes = (1U << kMaxWidth) - 1;

    const Evaluator& evaluator_;
    const Board& board_;
    LoneParent<V> parent_;
};

template <class V>
BestDrop best_on_low_board(const Evaluator& evaluator, const Board& board, Piece piece) {
    if constexpr (kLanes<V> >= kMaxWidth) {
        static constexpr auto kBest = []<int... P>(std::integer_sequence<int, P...>) {
            return std::array{&Shortlist<V>::template best<static_cast<Piece>(P)>...};
        }
        (std::make_integer_sequence<int, kPieceCount>{});
        if (evaluator.untracked_terms().empty()) return (Shortlist<V>(evaluator, board).*kBest[index_of(piece)])();
    }
    return best_of_all<V>(evaluator, board, piece);
}

}  // namespace

BestDrop best_drop(const Evaluator& evaluator, const Board& board, Piece piece) {
    if constexpr (sizeof(NarrowestWord) == 2) {
        const int height = board.height();
        if (height <= kTallest16) return best_on_low_board<Vector<NarrowestWord>>(evaluator, board, piece);
        if (height <= kTallest32) return best_of_all<Vector<std::int32_t>>(evaluator, board, piece);
        return best_of_all<Vector<std::int64_t>>(evaluator, board, piece);
    }
    // With one lane, a lone parent is already a full vector.
    const std::array parents = {&board};
    Score best = kIllegal;
    std::uint8_t legal = 0;
    Candidate kept;
    rank_drops(evaluator, parents, PieceSet::of(piece), 1, {&best, &legal, &kept});
    return legal == 0 ? BestDrop{} : BestDrop{kept.move, legal};
}

}  // namespace minolab::MINOLAB_ISA
