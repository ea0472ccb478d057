#include "search/moves/choice_ranker.hpp"

#include <algorithm>
#include <utility>

#include "search/game/falling.hpp"
#include "search/game/garbage.hpp"

namespace minolab {

ChoiceRanker::ChoiceRanker(const SearchContext& context)
    : context_(context), drops_(context.kernels, context.term_table, context.other_scorer) {
    if (!context.is_classic()) extra_ = std::make_unique<Extra>(context, drops_);
}

void ChoiceRanker::rank(BoardList boards, std::span<const PieceSet> pieces, int ply, int keep) {
    boards_ = boards;
    is_classic_ = context_.is_classic(boards, ply);
    if (is_classic_) return drops_.rank(boards, pieces, keep);
    if (context_.has_only_drops(ply)) return rank_drops(pieces, keep);

    Extra& extra = *extra_;
    const int size = static_cast<int>(boards.size());
    PerPiece<std::uint16_t> drawn_on;
    std::array<std::size_t, kPieceCount> counts{};
    for (int i = 0; i < size; ++i) {
        for (const Piece piece : pieces[i])
            drawn_on[index_of(piece)][counts[index_of(piece)]++] = static_cast<std::uint16_t>(i);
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
    for (const Piece piece : PieceSet::all()) {
        for (const int i : std::span(drawn_on[index_of(piece)].data(), counts[index_of(piece)]))
            weigh_choices(i, piece, keep);
    }
    for (int i = 0; i < size; ++i) {
        int scored = extra.skip_scores[i] != kIllegal ? 1 : 0;
        for (const Piece piece : extra.placed[i]) scored += extra.placements.legal(i, piece);
        extra.spared[i] = extra.legal[i] - scored;
    }
}

void ChoiceRanker::list(BoardList boards, std::span<const PieceSet> pieces, int ply) {
    if (!context_.is_classic()) return rank(boards, pieces, ply, kKeepAll);
    boards_ = boards;
    drops_.list(context_.bare_table, boards, pieces);
}

/// One call of the drop kernel does it, and its results stand as they are unless a board has a skip.
void ChoiceRanker::rank_drops(std::span<const PieceSet> pieces, int keep) {
    const std::span counters(extra_->counters.data(), boards_.size());
    drops_.rank(boards_, pieces, keep, extra_->placements.bar_drops(boards_, pieces, counters));
    is_classic_ = std::ranges::none_of(counters, [](const Counters& one) { return one.skips > 0; });
    if (!is_classic_) add_skips_to_drops(pieces, keep);
}

void ChoiceRanker::add_skips_to_drops(std::span<const PieceSet> pieces, int keep) {
    Extra& extra = *extra_;
    score_skips();
    extra.best = drops_.best();
    extra.kept.assign(drops_.kept().begin(), drops_.kept().end());
    extra.choices.resize(extra.kept.size());
    std::vector<std::pair<int, std::size_t>> rivals;  // a key for the board and piece, and an index into `kept`
    const auto key_of = [](int board, Piece piece) { return board * kPieceCount + index_of(piece); };
    for (std::size_t i = 0; const Candidate& drop : extra.kept) {
        if (extra.skip_scores[drop.parent] != kIllegal) rivals.emplace_back(key_of(drop.parent, drop.move.piece()), i);
        extra.choices[i++] = {drop.move.piece()};
    }
    std::ranges::sort(rivals);

    for (int board = 0; board < std::ssize(boards_); ++board) {
        extra.legal[board] = drops_.legal(board);
        extra.spared[board] = 0;
        const Candidate skip{extra.skip_scores[board], {}, static_cast<std::uint16_t>(board)};
        for (const Piece piece : skip.score == kIllegal ? PieceSet{} : pieces[board]) {
            Score& best = extra.best[index_of(piece)][board];
            if (best == kIllegal && !can_spawn(board, piece)) continue;
            best = std::max(best, skip.score);
            ++extra.legal[board];
            if (keep == 0) continue;

            const Choice choice{piece, {.use = Use::Skip}, false};
            const auto first = std::ranges::lower_bound(rivals, std::pair(key_of(board, piece), std::size_t{0}));
            const auto end = std::ranges::lower_bound(rivals, std::pair(key_of(board, piece) + 1, std::size_t{0}));
            if (end - first < keep) {
                extra.kept.push_back(skip);
                extra.choices.push_back(choice);
                continue;
            }
            // In a full beam it takes the place of the worst drop, the last of equals, if it is better.
            const std::size_t worst =
                std::ranges::min_element(first, end, {}, [&](const auto& rival) {
                    return std::pair(extra.kept[rival.second].score, -extra.kept[rival.second].move.code);
                })->second;
            if (skip.score <= extra.kept[worst].score) continue;
            extra.kept[worst] = skip;
            extra.choices[worst] = choice;
        }
    }
}

bool ChoiceRanker::can_spawn(int board, Piece piece) const {
    return FallingPiece::spawn(context_.rules, *boards_[board], piece, extra_->counters[board]).has_value();
}

void ChoiceRanker::score_skips() {
    Extra& extra = *extra_;
    const auto can_skip = [&](std::size_t i) {
        return extra.counters[i].skips > 0 && boards_[i]->height() <= context_.rules.height_left(extra.counters[i]);
    };
    for (std::size_t i = 0; i < boards_.size(); ++i) {
        if (can_skip(i)) extra.scorer.add(*boards_[i], extra.counters[i], {}, {.use = Use::Skip});
    }
    const Score* next = extra.scorer.score_in_full().data();
    for (std::size_t i = 0; i < boards_.size(); ++i) extra.skip_scores[i] = can_skip(i) ? *next++ : kIllegal;
}

void ChoiceRanker::weigh_choices(int board, Piece drawn, int keep) {
    Extra& extra = *extra_;
    const PlacementRanker& placements = extra.placements;
    Score& best = extra.best[index_of(drawn)][board] = kIllegal;
    // A piece that cannot spawn ends the game before it can be held or skipped.
    if (placements.legal(board, drawn) == 0 && !can_spawn(board, drawn)) return;

    std::vector<Option>& options = extra.options;
    std::vector<std::int64_t>& ranks = extra.ranks;
    options.clear();
    ranks.clear();
    const auto offer = [&](Score score, Move move, MoveFlags flags, bool is_drop) {
        if (keep == 0) return;
        options.push_back({{score, move, static_cast<std::uint16_t>(board)}, {drawn, flags, is_drop}});
        ranks.push_back(score * (std::int64_t{1} << 32U) - generation_order(move, flags, is_drop));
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

    // Counting the better options takes no branch, where a selection by comparisons mispredicts.
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (keep < std::ssize(options) &&
            std::ranges::count_if(ranks, [&](std::int64_t rank) { return rank > ranks[i]; }) >= keep)
            continue;
        extra.kept.push_back(options[i].candidate);
        extra.choices.push_back(options[i].choice);
    }
}

void ChoiceRanker::play(const ChoiceRanker& above, std::size_t first, std::size_t count, Board* children,
                        Score* move_scores) {
    const std::span<const Candidate> kept = above.kept().subspan(first, count);
    for (std::size_t i = 0; const Candidate& candidate : kept) {
        parents_[i] = above.boards_[candidate.parent];
        moves_[i++] = std::max(candidate.move, Move{0});  // a skip's lane needs some move, whose child is not used
    }
    context_.kernels.place(context_.term_table, {parents_.data(), count}, moves_.data(), children, move_scores);
    if (!extra_) return;

    PerBoard<std::uint16_t> telling;
    std::size_t telling_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Choice choice = above.choice(first + i);
        extra_->holds[i].held = choice.flags.use == Use::Hold ? choice.drawn : above.extra_->holds[kept[i].parent].held;
        const Counters& before = above.extra_->counters[kept[i].parent];
        extra_->counters[i] = before;
        context_.rules.count_round(extra_->counters[i]);
        extra_->counters[i].next_orientation();
        telling[telling_count] = static_cast<std::uint16_t>(i);
        const bool is_plain = kept[i].move.exists() && choice.flags.spin == Spin::None && before.pending == 0;
        telling_count += is_plain && kShapeHeights[kept[i].move.shape_index()] < context_.fewest_telling_rows() ? 0 : 1;
    }
    follow_counters(above, first, {telling.data(), telling_count}, children, move_scores);
}

/// Moves the counters on, and adds the move terms that need facts. Skips are scored apart, as boards that stand.
void ChoiceRanker::follow_counters(const ChoiceRanker& above, std::size_t first, std::span<std::uint16_t> indexes,
                                   Board* children, Score* move_scores) {
    const TermTable& term_table = context_.term_table;
    const int width = term_table.field().width;
    const bool needs_facts = !term_table.fact_move_terms().empty();
    MoveScorer& scorer = extra_->scorer;
    const std::span<const Candidate> kept = above.kept().subspan(first);
    const auto follow = [&](std::size_t i) {
        const Move move = kept[i].move;
        const MoveFlags flags = above.choice(first + i).flags;
        if (!move.exists()) children[i] = *parents_[i];
        const Outcome outcome = foresee(*parents_[i], move, flags, width);
        const FactsMemo::Entry& known = scorer.after(above.extra_->counters[kept[i].parent], outcome);
        Counters& counters = extra_->counters[i] = known.after;
        counters.next_orientation();
        if (needs_facts) scorer.add(*parents_[i], move, known.facts);
        if (counters.pending > 0) guess_garbage(context_.rules, children[i], counters, outcome.rows);
    };
    const auto add_scores = [&](std::span<const std::uint16_t> of, std::span<const Term> terms) {
        for (std::size_t at = 0; const Score score : scorer.score(terms)) move_scores[of[at++]] += score;
    };

    const auto first_skip =
        std::partition(indexes.begin(), indexes.end(), [&](int i) { return kept[i].move.exists(); });
    const std::span skips(first_skip, indexes.end());
    for (const int i : skips) move_scores[i] = 0;
    for (const std::span<std::uint16_t> alike : {std::span(indexes.begin(), first_skip), skips}) {
        for (const int i : alike) follow(i);
        add_scores(alike, term_table.fact_move_terms());
    }
    for (const int i : skips) scorer.add(*parents_[i], {}, Facts{});
    add_scores(skips, term_table.move_terms());
}

}  // namespace minolab
