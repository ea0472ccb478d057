// The low-latency form: one board, with a column or a drop in each lane. A single greedy game has no batch of parents.
#include <utility>

#include "kernels/simd/drop.hpp"
#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/lane_boards.hpp"
#include "kernels/simd/lone_parent.hpp"
#include "kernels/simd/play.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

template <class V>
MINOLAB_INLINE Moves<V> moves_from(const DropList& drops, int first) {
    return {from_lanes<V>([&](int lane) { return drops.moves[first + lane]; }),
            from_lanes<V>([&](int lane) { return drops.nibbles[first + lane]; })};
}

MINOLAB_INLINE ByteTable heights_of(const Board& board, int width) {
    ByteTable heights{};
    for (int x = 0; x < width; ++x) heights[x] = static_cast<std::uint8_t>(std::bit_width(board.columns[x]));
    return heights;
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

/// The scores of a list of drops, kIllegal past its end and for those that lose.
template <class V>
struct ListScores {
    std::array<Scores<V>, kMaxDrops / kLanes<V>> vectors;
    int vector_count = 0;
    std::uint64_t legal = 0;  ///< A bit for each drop.
};

/// Builds and scores the child of each move in the list, which has their rows.
template <class V, int Width = 0>
[[gnu::noinline]] void score_list(const TermTable& term_table, const Board& board, const DropList& drops,
                                  ListScores<V>& out, const Facts* facts = nullptr) {
    const Field& field = term_table.field();
    if constexpr (Width == 0 && kWordBytes<V> == 2) {
        if (field.width == Field{}.width) return score_list<V, Field{}.width>(term_table, board, drops, out, facts);
    }
    const auto column_of = [&](int x) { return splat<V>(static_cast<std::int64_t>(board.columns[x])); };
    const std::span<const Term> terms = facts == nullptr ? term_table.terms() : term_table.all_terms();
    LaneFacts<V> lane_facts({facts, facts == nullptr ? 0U : 1U});
    out.legal = (std::uint64_t{1} << drops.count) - 1;
    for (int first = 0; first < drops.count; first += kLanes<V>) {
        const Moves<V> moves = moves_from<V>(drops, first);
        Boards<V, Width> children(field);
        Outcome<V> outcome = lock(field, column_of, moves, children);
        outcome.facts = &lane_facts;
        const V is_out = outcome.excess | (splat<V>(1) - is_positive(moves.nibbles));
        out.vectors[out.vector_count++] =
            weigh_locked(term_table, terms, children, outcome).replaced_where(is_out, kIllegal);
        out.legal &= ~(std::uint64_t{nonzero_lanes(outcome.excess)} << first);
    }
}

template <class V>
BestDrop best_of_list(const TermTable& term_table, const Board& board, const DropList& drops) {
    ListScores<V> scores;
    score_list(term_table, board, drops, scores);
    if (scores.legal == 0) return {};

    Scores<V> highest = scores.vectors[0];
    for (int i = 1; i < scores.vector_count; ++i) highest = highest.or_higher(scores.vectors[i]);
    const Score best = highest.highest_lane();
    std::uint64_t worse = 0;
    for (int i = 0; i < scores.vector_count; ++i) {
        worse |= std::uint64_t{scores.vectors[i].lanes_other_than(best)} << i * kLanes<V>;
    }
    return {Move{drops.moves[std::countr_one(worse)]}, static_cast<std::int16_t>(std::popcount(scores.legal))};
}

/// Every drop of the piece, on the row where it comes to rest.
template <class V>
DropList landed_drops(const TermTable& term_table, const Board& board, Piece piece) {
    const ByteTable heights = heights_of(board, term_table.field().width);
    DropList drops = term_table.drops(piece);
    for (int first = 0; first < drops.count; first += kLanes<V>) {
        const Moves<V> moves = moves_from<V>(drops, first);
        Spilled<V> landed;
        landed.store(moves.codes + landing_rows(heights, moves));
        for (int lane = 0; lane < kLanes<V>; ++lane)
            drops.moves[first + lane] = static_cast<std::int16_t>(landed[lane]);
    }
    return drops;
}

template <class V>
BestDrop best_of_all(const TermTable& term_table, const Board& board, Piece piece) {
    return best_of_list<V>(term_table, board, landed_drops<V>(term_table, board, piece));
}

/// Ranks one piece on one parent. `out` points at that pair's own entries.
template <class V>
Candidate* rank_list(const TermTable& term_table, const Board& board, int parent, Piece piece, int keep, Ranking out) {
    const DropList drops = landed_drops<V>(term_table, board, piece);
    std::array<Score, kMaxDrops> score_of{};
    const std::uint64_t all = (std::uint64_t{1} << drops.count) - 1;
    std::uint64_t left = all;
    // With no terms to weigh, children are built only to see whether they fit.
    if (!term_table.all_terms().empty() || board.height() + 4 > term_table.field().height) {
        ListScores<V> scores;
        score_list(term_table, board, drops, scores, out.facts);
        for (int i = 0; i < scores.vector_count; ++i) scores.vectors[i].copy_to(&score_of[i * kLanes<V>]);
        left = scores.legal;
    }
    if (out.barred != nullptr) left &= ~*out.barred;
    std::fill(score_of.begin() + drops.count, score_of.end(), kIllegal);
    for (std::uint64_t out_of_play = all & ~left; out_of_play != 0; out_of_play &= out_of_play - 1)
        score_of[std::countr_zero(out_of_play)] = kIllegal;

    const int legal = std::popcount(left);
    const auto best_left = [&] {
        Score best = kIllegal;
        for (const Score score : score_of) best = std::max(best, score);
        return best;
    };
    *out.legal = static_cast<std::uint8_t>(legal);
    Score best = *out.best = best_left();
    for (int rank = 0; rank < std::min(keep, legal); ++rank) {
        std::uint64_t wanted = left;
        if (keep < legal) {
            if (rank > 0) best = best_left();
            while (score_of[std::countr_zero(wanted)] != best) wanted &= wanted - 1;
        }
        const int drop = std::countr_zero(wanted);
        *out.kept++ = {score_of[drop], Move{drops.moves[drop]}, static_cast<std::uint16_t>(parent)};
        left &= ~(std::uint64_t{1} << drop);
        score_of[drop] = kIllegal;
    }
    return out.kept;
}

/// Scores a shape in every column at once by what it changes. Of the drops that this covers, it leaves only the
/// best in the running, so most boards need no child built at all.
template <class V>
class Shortlist {
public:
    Shortlist(const TermTable& term_table, const Board& board)
        : term_table_(term_table), board_(board), parent_(term_table, board) {}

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
            const V full = drop.untracked_clears(term_table_.changes()) & in_field;
            const V is_out = full | drop.excess() | ~in_field;
            scores[i] = drop.changed(term_table_, term_table_.changes(), term_table_.usual_weights(kFirst + i),
                                     Scores<V>::all(term_table_.shape_score(kFirst + i)))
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
        BestDrop winner = best_of_list<V>(term_table_, board_, list);
        winner.legal += std::max(plain_count - 1, 0);
        return winner;
    }

private:
    static constexpr std::uint32_t kColumnLanes = (1U << kMaxWidth) - 1;

    const TermTable& term_table_;
    const Board& board_;
    LoneParent<V> parent_;
};

template <class V>
BestDrop best_on_low_board(const TermTable& term_table, const Board& board, Piece piece) {
    if constexpr (kLanes<V> >= kMaxWidth) {
        static constexpr auto kBest = []<int... P>(std::integer_sequence<int, P...>) {
            return std::array{&Shortlist<V>::template best<static_cast<Piece>(P)>...};
        }
        (std::make_integer_sequence<int, kPieceCount>{});
        if (term_table.has_only_changes()) return (Shortlist<V>(term_table, board).*kBest[index_of(piece)])();
    }
    return best_of_all<V>(term_table, board, piece);
}

BestDrop best_on_stack(const TermTable& term_table, const Board& board, int height, Piece piece) {
    if constexpr (sizeof(NarrowestWord) == 2) {
        if (height <= kTallest16) return best_on_low_board<Vector<NarrowestWord>>(term_table, board, piece);
        if (height <= kTallest32) return best_of_all<Vector<std::int32_t>>(term_table, board, piece);
        return best_of_all<Vector<std::int64_t>>(term_table, board, piece);
    }
    // With one lane, a lone parent is already a full vector.
    const std::array parents = {&board};
    Score best = kIllegal;
    std::uint8_t legal = 0;
    Candidate kept;
    rank_drops(term_table, parents, PieceSet::of(piece), 1, {&best, &legal, &kept});
    return legal == 0 ? BestDrop{} : BestDrop{kept.move, legal};
}

}  // namespace

Candidate* rank_lone_parent(const TermTable& term_table, BoardList parents, int parent, PieceSet pieces, int keep,
                            Ranking out) {
    for_each_vector(parents.subspan(parent, 1), [&]<class V>(V, int, int) {
        for (std::size_t at = parent; const Piece piece : pieces) {
            const Ranking own{out.best + at, out.legal + at, out.kept,
                              out.barred != nullptr ? out.barred + at : nullptr,
                              out.facts != nullptr ? out.facts + parent : nullptr};
            out.kept = rank_list<V>(term_table, *parents[parent], parent, piece, keep, own);
            at += parents.size();
        }
    });
    return out.kept;
}

BestDrop best_drop(const TermTable& term_table, const Board& board, Piece piece) {
    return best_on_stack(term_table, board, board.height(), piece);
}

PlayedDrop play_lone_best(const TermTable& term_table, Board& board, int tallest, Piece piece) {
    const BestDrop best = best_on_stack(term_table, board, tallest, piece);
    const int width = term_table.field().width;
    return {best, best.move.exists() ? play_alone(board, best.move, width) : Stack::of(board, width)};
}

bool fan_out(const TermTable& term_table, const Board& board, Piece piece, int first, LaneDrops& out) {
    if (board.height() > kTallest16) return false;
    const Field& field = term_table.field();
    const DropList& drops = term_table.drops(piece);
    Moves<Narrowest> moves = moves_from<Narrowest>(drops, first);
    moves.codes = moves.codes + landing_rows(heights_of(board, field.width), moves);
    Boards<Narrowest> children(field);
    const auto column_of = [&](int x) { return splat<Narrowest>(static_cast<std::int64_t>(board.columns[x])); };
    const Outcome<Narrowest> outcome = lock(field, column_of, moves, children);
    Scores<Narrowest>::all(0).replaced_where(outcome.excess, kIllegal).copy_to(out.best.data());
    return write_children(term_table, children, outcome, std::min(kLanes<Narrowest>, drops.count - first), out);
}

}  // namespace minolab::MINOLAB_ISA
