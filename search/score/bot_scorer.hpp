// All that a bot scores a board by, made ready for one field and one instruction set.
#pragma once

#include "search/score/scoring.hpp"

namespace minolab {

/// The sum of a bot's terms and its other scorer.
class BotScorer final : public Scorer {
public:
    BotScorer(std::vector<TermSpec> terms, Field field, Moment moment, const ScorerSpec* other, Isa isa);

    const Kernels& kernels() const { return kernels_; }
    const Scoring& scoring() const { return scoring_; }
    /// A search reaches the terms through the drop kernels, which share work between siblings, and adds this. It is
    /// null for a bot of terms alone.
    const Scorer* other() const { return other_.get(); }

    void add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const override;

    /// Of one move or, with none, of the board as it stands: the whole score, one term's part, and the other scorer's.
    Score score(const Board& board, Move move, const Facts& facts) const { return lone(*this, board, move, facts); }
    Score term_score(const Term& term, const Board& board, Move move, const Facts& facts = {}) const;
    Score other_score(const Board& board, Move move) const { return other_ ? lone(*other_, board, move, {}) : 0; }
    /// Without the terms that belong to a move.
    Score board_score(const Board& board, const Facts& facts = {}) const;

private:
    static Score lone(const Scorer& scorer, const Board& board, Move move, const Facts& facts);

    const Kernels& kernels_;
    Scoring scoring_;
    std::unique_ptr<const Scorer> other_;
};

}  // namespace minolab
