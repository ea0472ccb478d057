// Playing and scoring given moves, of any mix of pieces.
#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/lane_boards.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

template <class V>
MINOLAB_INLINE Outcome<V> lock_any(const Field& field, Boards<V>& boards, const Move* moves, int count) {
    if (moves == nullptr) return {};
    const auto column_of = [&](int x) { return boards.columns[x]; };
    return lock(field, column_of, Moves<V>::gather(moves, count), boards);
}

/// Plays `count` moves in place and scores them by `terms`.
template <class V>
void play_and_score(const TermTable& term_table, std::span<const Term> terms, Boards<V>& boards, const Move* moves,
                    int count, Score* out, const Facts* facts = nullptr) {
    Outcome<V> outcome = lock_any(term_table.field(), boards, moves, count);
    LaneFacts<V> lane_facts({facts, facts == nullptr ? 0U : count});
    outcome.facts = &lane_facts;
    weigh_locked(term_table, terms, boards, outcome).copy_to(out, count);
    if (term_table.moment() == Moment::BeforeClear) boards.clear_rows(outcome.full);
}

/// With the moves known, a lane needs room only for these, and not for any piece on top of the stack.
template <class V>
bool holds_children(BoardList parents, const Move* moves) {
    std::int16_t highest = 0;
    for (const Move move : std::span(moves, moves == nullptr ? 0 : parents.size()))
        highest = std::max<std::int16_t>(highest, move.code & Move::kYMask);
    return highest + 4 <= kRows<V> && used_rows(parents) >> kRows<V> == 0;
}

}  // namespace

void place(const TermTable& term_table, BoardList parents, const Move* moves, Board* children, Score* move_scores) {
    for_each_vector(parents, [&]<class V>(V, int first, int count) {
        Boards<V> boards(term_table.field(), parents.subspan(first, count));
        play_and_score(term_table, term_table.move_terms(), boards, moves + first, count, move_scores + first);
        boards.copy_to(count, [&](int lane) { return &children[first + lane]; });
    });
}

bool gather_lanes(const Field& field, BoardList boards, LaneBoards& lanes) {
    return used_rows(boards) >> kTallest16 == 0 &&
           write_lanes(Boards<Narrowest>(field, boards), static_cast<int>(boards.size()), lanes);
}

void score(const TermTable& term_table, std::span<const Term> terms, BoardList parents, const Move* moves,
           Score* scores) {
    score_with_facts(term_table, terms, parents, moves, nullptr, scores);
}

void score_with_facts(const TermTable& term_table, std::span<const Term> terms, BoardList parents, const Move* moves,
                      const Facts* facts, Score* scores) {
    const auto work = [&]<class V>(V, int first, int count) {
        Boards<V> boards(term_table.field(), parents.subspan(first, count));
        play_and_score(term_table, terms, boards, moves == nullptr ? nullptr : moves + first, count, scores + first,
                       facts == nullptr ? nullptr : facts + first);
    };
    using Narrow = Vector<NarrowestWord>;
    for (int first = 0; first < std::ssize(parents); first += kLanes<Narrow>) {
        const int count = std::min<int>(kLanes<Narrow>, std::ssize(parents) - first);
        const BoardList run = parents.subspan(first, count);
        if (holds_children<Narrow>(run, moves == nullptr ? nullptr : moves + first)) {
            work(Narrow{}, first, count);
        } else {
            for_each_vector(run, work, first);
        }
    }
}

void score_apart(const TermTable& term_table, std::span<const Term> terms, BoardList parents, const Move* moves,
                 const Facts* facts, Board* children, Score* scores) {
    for_each_vector(parents, [&]<class V>(V, int first, int count) {
        Boards<V> boards(term_table.field(), parents.subspan(first, count));
        Outcome<V> outcome = lock_any(term_table.field(), boards, moves == nullptr ? nullptr : moves + first, count);
        LaneFacts<V> lane_facts({facts == nullptr ? nullptr : facts + first, facts == nullptr ? 0U : count});
        outcome.facts = &lane_facts;
        boards.clear_rows(outcome.full);
        for (std::size_t i = 0; i < terms.size(); ++i)
            weigh(terms.subspan(i, 1), boards, outcome).copy_to(scores + i * parents.size() + first, count);
        boards.copy_to(count, [&](int lane) { return &children[first + lane]; });
    });
}

}  // namespace minolab::MINOLAB_ISA
