#include "search/choice_ranker.hpp"

#include <algorithm>
#include <utility>

#include "search/game/falling.hpp"

namespace minolab {

ChoiceRanker::ChoiceRanker(const Referee& referee) : referee_(referee), drops_(referee.kernels, referee.evaluator) {
    if (!referee.is_classic()) extra_ = std::make_unique<Extra>(referee, drops_);
}

void ChoiceRanker::rank(BoardList boards, std::span<const PieceSet> pieces, int ply, int keep) {
    boards_ = boards;
    is_classic_ = referee_.is_classic(boards, ply);
    if (is_classic_) return drops_.rank(boards, pieces, keep);

    Extra& extra = *extra_;
    const int size = static_cast<int>(boards.size());
    PieceSet drawn;
    for (int i = 0; i < size; ++i) {
        drawn.bits |= pieces[i].bits;
        extra.placed[i] = pieces[i];
        if (extra.holds[i].spare) extra.placed[i].add(*extra.holds[i].spare);
        extra.legal[i] = 0;
    }
    extra.placements.rank(boards, {extra.placed.data(), boards.size()}, {extra.counters.data(), boards.size()}, ply,
                          keep);
    score_skips();
    extra.kept.clear();
    extra.choices.clear();
    // Piece by piece, so that children who will be tried with the same pieces stand together.
    for (const Piece piece : drawn) {
        for (int i = 0; i < size; ++i) {
            if (pieces[i].contains(piece)) weigh_choices(i, piece, keep);
        }
    }
}

void ChoiceRanker::score_skips() {
    Extra& extra = *extra_;
    const auto can_skip = [&](std::size_t i) {
        return extra.counters[i].skips > 0 && boards_[i]->height() <= referee_.rules.height_left(extra.counters[i]);
    };
    for (std::size_t i = 0; i < boards_.size(); ++i) {
        if (can_skip(i)) extra.scorer.add(*boards_[i], extra.counters[i], {}, {.use = Use::Skip});
    }
    const Score* next = extra.scorer.score(referee_.evaluator.all_terms()).data();
    for (std::size_t i = 0; i < boards_.size(); ++i) extra.skip_scores[i] = can_skip(i) ? *next++ : kIllegal;
}

void ChoiceRanker::weigh_choices(int board, Piece drawn, int keep) {
    Extra& extra = *extra_;
    const PlacementRanker& placements = extra.placements;
    Score& best = extra.best[index_of(drawn)][board] = kIllegal;
    // A piece that cannot spawn ends the game before it can be held or skipped.
    if (placements.legal(board, drawn) == 0 &&
        !FallingPiece::spawn(referee_.rules, *boards_[board], drawn, extra.counters[board].solid_rows)) {
        return;
    }

    std::vector<Option>& options = extra.options;
    options.clear();
    const auto offer = [&](Score score, Move move, Manner manner, bool is_drop) {
        options.push_back({{score, move, static_cast<std::uint16_t>(board)},
                           {drawn, manner, is_drop},
                           generation_order(move, manner, is_drop)});
    };
    const auto offer_placements = [&](Piece piece, Use use) {
        best = std::max(best, placements.best(board, piece));
        extra.legal[board] += placements.legal(board, piece);
        placements.for_each_kept(board, piece, [&](Score score, Landing landing) {
            offer(score, landing.move, {landing.spin, use}, landing.is_drop);
        });
    };
    offer_placements(drawn, Use::Place);
    // Swapping a piece for its like changes nothing.
    const HoldState& hold = extra.holds[board];
    if (hold.spare && hold.held != drawn) offer_placements(*hold.spare, Use::Hold);
    if (extra.skip_scores[board] != kIllegal) {
        best = std::max(best, extra.skip_scores[board]);
        ++extra.legal[board];
        offer(extra.skip_scores[board], {}, {.use = Use::Skip}, false);
    }
    if (keep == 0) return;

    const auto end = options.begin() + std::min<std::ptrdiff_t>(keep, std::ssize(options));
    std::nth_element(options.begin(), end, options.end(), [](const Option& a, const Option& b) {
        return a.candidate.score != b.candidate.score ? a.candidate.score > b.candidate.score : a.order < b.order;
    });
    for (const Option& option : std::span(options.begin(), end)) {
        extra.kept.push_back(option.candidate);
        extra.choices.push_back(option.choice);
    }
}

void ChoiceRanker::play(const ChoiceRanker& above, std::size_t first, std::size_t count, Board* children,
                        Score* move_scores) {
    for (std::size_t i = 0; const Candidate& candidate : above.kept().subspan(first, count)) {
        parents_[i] = above.boards_[candidate.parent];
        moves_[i++] = std::max(candidate.move, Move{0});  // a skip's lane needs some move, whose child is not used
    }
    referee_.kernels.place(referee_.evaluator, {parents_.data(), count}, moves_.data(), children, move_scores);
    if (!extra_) return;

    for (std::size_t i = 0; i < count; ++i) {
        const int parent = above.kept()[first + i].parent;
        const Choice choice = above.choice(first + i);
        extra_->holds[i].held = choice.manner.use == Use::Hold ? choice.drawn : above.extra_->holds[parent].held;
        extra_->counters[i] = above.extra_->counters[parent];
    }
    if (referee_.follows_counters()) follow_counters(above, first, count, children, move_scores);
}

/// Moves the counters on, and adds the move terms that need facts. Skips are scored apart, as boards that stand.
void ChoiceRanker::follow_counters(const ChoiceRanker& above, std::size_t first, std::size_t count, Board* children,
                                   Score* move_scores) {
    const Evaluator& evaluator = referee_.evaluator;
    MoveScorer& scorer = extra_->scorer;
    const auto for_each_child = [&](bool skipped, auto visit) {
        for (std::size_t i = 0; i < count; ++i) {
            if (above.kept()[first + i].move.exists() != skipped) visit(i);
        }
    };
    for (const bool skipped : {false, true}) {
        for_each_child(skipped, [&](std::size_t i) {
            const Move move = above.kept()[first + i].move;
            children[i] = *parents_[i];
            const Outcome outcome =
                minolab::play(children[i], move, above.choice(first + i).manner, evaluator.field().width);
            const Counters before =
                std::exchange(extra_->counters[i], referee_.rules.after(extra_->counters[i], outcome));
            scorer.add(*parents_[i], move, facts_of(before, outcome, extra_->counters[i]));
        });
        const Score* next = scorer.score(evaluator.fact_move_terms()).data();
        for_each_child(skipped, [&](std::size_t i) { move_scores[i] = (skipped ? 0 : move_scores[i]) + *next++; });
    }
    for_each_child(true, [&](std::size_t i) { scorer.add(*parents_[i], {}, Facts{}); });
    const Score* next = scorer.score(evaluator.move_terms()).data();
    for_each_child(true, [&](std::size_t i) { move_scores[i] += *next++; });
}

}  // namespace minolab
