#include "search/moves/search_context.hpp"

#include <algorithm>
#include <utility>

namespace minolab {

std::vector<ReachTable> list_reach_tables(const Rules& rules, int most_solid_rows) {
    std::vector<ReachTable> reach_tables;
    for (int solid_rows = 0; solid_rows <= most_solid_rows; ++solid_rows) {
        Movement movement = rules.movement;
        for (int state = 0; state < (rules.random_orientation ? kStateCount : 1); ++state) {
            for (const Piece piece : PieceSet::all())
                reach_tables.emplace_back(movement, rules.field, piece, solid_rows);
            // A reach table spawns in its first state, and turns lead from each state to the next.
            for (States& states : movement.pieces) std::rotate(states.begin(), states.begin() + 1, states.end());
        }
    }
    return reach_tables;
}

int open_height_under(const Rules& rules) {
    int height = rules.field.height;
    for (const ReachTable& reach_table : list_reach_tables(rules, 0))
        height = std::min({height, reach_table.open_height, reach_table.lock_out_row - 1});
    return height;
}

SearchContext::SearchContext(const Kernels& kernels_to_use, const TermTable& table_to_use, Rules rules_to_use,
                             MoveScope scope, const Scorer* other)
    : kernels(kernels_to_use),
      term_table(table_to_use),
      bare_table(table_to_use.field(), {}),
      other_scorer(other),
      rules(std::move(rules_to_use)),
      moves_(scope.moves_under(rules)),
      reach_plies_(scope.plies_under(rules)) {
    drops_need_no_facts_ = !rules.hold && term_table.fact_terms().empty() && rules.field.overflow == Overflow::Before;
    reach_tables_ = list_reach_tables(rules, rules.solid_row_every > 0 ? rules.field.height : 0);
    carefree_heights_.fill(rules.field.height);
    for (const ReachTable& reach_table : list_reach_tables(rules, 0)) {
        int& height = carefree_heights_[index_of(reach_table.piece)];
        const int tallest =
            std::max(kShapes[first_shape(reach_table.piece)].height(), kShapes[first_shape(reach_table.piece)].width);
        height =
            std::min({height, reach_table.open_height, reach_table.lock_out_row - 1, rules.field.height - tallest});
    }
    if (term_table.fact_terms().empty() && rules.skips == Award{.clears = rules.skips.clears, .perfect_clear = {}}) {
        const std::array<int, 5>& plain = rules.skips.clears[0];
        fewest_telling_rows_ =
            static_cast<int>(std::ranges::find_if(plain, [](int skips) { return skips > 0; }) - plain.begin());
    }
    // The quiet drops on one board all have the same facts. Terms on facts alone therefore add the same to each.
    const auto varies_by_drop = [](Feature feature) { return !is_fact(feature) && feature != Feature::Constant; };
    if (!term_table.fact_terms().empty()) implied_ = Implied::QuietDrops;
    mixes_facts_ =
        std::ranges::any_of(term_table.fact_terms(), [&](const Term& term) { return mentions(term, varies_by_drop); });
    for (const Term& term : term_table.fact_terms()) {
        looks_for_i_ |= mentions(term, [](Feature feature) { return feature == Feature::ISoon; });
    }
    const bool follows_counters = !term_table.fact_terms().empty() || rules.has_skips() || rules.solid_row_every > 0;
    if (!rules.hold && !follows_counters) classic_height_ = open_height_under(rules);
    // A board that garbage has topped out has a cell in the top row, and only its counters tell that it has lost.
    if (rules.versus.entering_rows > 0) classic_height_ = std::min(classic_height_, rules.field.height - 1);
    is_classic_ = reach_plies_ == 0 && classic_height_ == rules.field.height;
}

bool SearchContext::is_classic(BoardList boards, int ply) const {
    if (is_classic_ || classic_height_ < 0) return is_classic_;
    if (ply < reach_plies_) {
        // Without a hole there is nothing to tuck under. Among many boards some have one, so only a lone one is asked.
        if (boards.size() != 1 || moves_ != MoveSet::Auto || rules.movement.spins != SpinRule::None) return false;
        Column over_holes = 0;
        for (const Column column : boards[0]->columns) over_holes |= column & (column + 1);
        if (over_holes != 0) return false;
    }
    Column rows = 0;
    for (const Board* board : boards) rows |= board->used_rows();
    return rows >> classic_height_ == 0;
}

LandingQuery SearchContext::query_at(int ply) const {
    if (ply >= reach_plies_) return {true, implied_};
    if (moves_ == MoveSet::Reach) return {false, Implied::None};
    return {false, implied_};
}

Facts facts_of(const Counters& before, const Outcome& outcome, const Counters& after) {
    const auto capped = [](std::int64_t count) {
        return static_cast<std::int16_t>(std::min<std::int64_t>(count, kLargestFact));
    };
    Facts facts;
    facts[Feature::Attack] = capped(after.attack - before.attack);
    facts[Feature::Points] = capped(after.points - before.points);
    facts[Feature::TSpin] = static_cast<std::int16_t>(outcome.spin);
    facts[Feature::PerfectClear] = outcome.leaves_board_empty ? 1 : 0;
    facts[Feature::ISoon] = before.i_soon ? 1 : 0;
    facts[Feature::ClearRun] = before.clear_run;
    facts[Feature::TetrisStreak] = before.tetris_streak;
    facts[Feature::Combo] = capped(after.combo);
    facts[Feature::BackToBack] = after.back_to_back ? 1 : 0;
    facts[Feature::Skips] = capped(after.skips);
    facts[Feature::PendingRows] = capped(after.pending);
    facts[Feature::TotalPoints] = static_cast<std::int16_t>(std::min<std::int64_t>(after.points, kLargestTotal));
    facts[Feature::SolidRows] = capped(after.solid_rows);
    return facts;
}

Facts facts_of(const Rules& rules, Board board, const Counters& counters, Action action) {
    const Outcome outcome = play(board, action.move, action.flags, rules.field.width);
    return facts_of(counters, outcome, rules.after(counters, outcome));
}

Facts facts_of(const Rules& rules, const Position& position, Action action) {
    Counters counters = position.counters;
    counters.i_soon = is_i_soon(position.held, position.pieces);
    return facts_of(rules, position.board, counters, action);
}

void MoveScorer::add(const Board& board, const Counters& counters, Move move, MoveFlags flags) {
    if (context_.term_table.fact_terms().empty()) return add(board, move, Facts{});
    add(board, move, after(counters, foresee(board, move, flags, context_.rules.field.width)).facts);
}

void MoveScorer::grow() {
    const std::size_t room = 2 * size_ + kMaxDrops;
    boards_.resize(room);
    moves_.resize(room);
    facts_.resize(room);
}

std::span<const Score> MoveScorer::score(std::span<const Term> terms) {
    const ScoreBatch added = batch();
    scores_.assign(std::exchange(size_, 0), 0);
    if (!scores_.empty() && !terms.empty()) {
        context_.kernels.score_with_facts(context_.term_table, terms, added.parents, added.moves, facts_.data(),
                                          scores_.data());
    }
    return scores_;
}

std::span<const Score> MoveScorer::score_moves() {
    const std::size_t size = size_;
    const std::span<const Score> of_facts = score(context_.term_table.fact_move_terms());
    const std::vector<Score> first(of_facts.begin(), of_facts.end());
    size_ = size;
    score(context_.term_table.move_terms());
    std::ranges::transform(scores_, first, scores_.begin(), std::plus{});
    return scores_;
}

std::span<const Score> MoveScorer::score_in_full() {
    const ScoreBatch added = batch();
    score(context_.term_table.all_terms());
    if (context_.other_scorer != nullptr) context_.other_scorer->add_scores(added, buffers_, scores_.data());
    return scores_;
}

}  // namespace minolab
