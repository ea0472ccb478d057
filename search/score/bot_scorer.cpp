#include "search/score/bot_scorer.hpp"

#include <array>

namespace minolab {

BotScorer::BotScorer(std::vector<TermSpec> terms, Field field, Moment moment, const ScorerSpec* other, Isa isa)
    : kernels_(kernels_for(isa)), scoring_(std::move(terms), field, moment, other) {
    if (other != nullptr) other_ = other->make(kernels_, scoring_.term_table(), scoring_.points_per_unit());
}

void BotScorer::add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const {
    const TermTable& term_table = scoring_.term_table();
    TermScorer(kernels_, term_table, term_table.all_terms()).add_scores(batch, buffers, scores);
    if (other_) other_->add_scores(batch, buffers, scores);
}

Score BotScorer::term_score(const Term& term, const Board& board, Move move, const Facts& facts) const {
    return lone(TermScorer(kernels_, scoring_.term_table(), {&term, 1}), board, move, facts);
}

Score BotScorer::board_score(const Board& board, const Facts& facts) const {
    Score sum = other_score(board, {});
    for (const Term& term : scoring_.terms()) sum += is_move_term(term) ? 0 : term_score(term, board, {}, facts);
    return sum;
}

Score BotScorer::lone(const Scorer& scorer, const Board& board, Move move, const Facts& facts) {
    ScoreBuffers buffers;
    Score score = 0;
    scorer.add_scores({std::array{&board}, move.exists() ? &move : nullptr, &facts}, buffers, &score);
    return score;
}

}  // namespace minolab
