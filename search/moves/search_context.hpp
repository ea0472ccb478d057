// The rules as a search meets them, worked out once.
#pragma once

#include <memory>
#include <vector>

#include "kernels/reach.hpp"
#include "search/game/position.hpp"
#include "search/moves/facts_memo.hpp"
#include "search/moves/scope.hpp"
#include "search/score/bot_scorer.hpp"

namespace minolab {

/// For each number of solid rows up to this, each state that a piece can spawn in and each piece.
std::vector<ReachTable> list_reach_tables(const Rules& rules, int most_solid_rows);
inline std::size_t reach_index(const Rules& rules, Piece piece, int solid_rows, int orientation) {
    return (solid_rows * (rules.random_orientation ? kStateCount : 1) + orientation) * kPieceCount + index_of(piece);
}
/// Up to this height, solid rows included, a stack is in no piece's way.
int open_height_under(const Rules& rules);

class SearchContext {
public:
    /// The kernels, the term table and the scorer must outlive it.
    SearchContext(const Kernels& kernels_to_use, const TermTable& table_to_use, Rules rules_to_use, MoveScope scope,
                  const Scorer* other = nullptr);
    SearchContext(const BotScorer& scorer, const Rules& rules_to_use, MoveScope scope)
        : SearchContext(scorer.kernels(), scorer.scoring().term_table(), rules_to_use, scope, scorer.other()) {}

    const ReachTable& reach_table(Piece piece, int solid_rows, int orientation = 0) const {
        return reach_tables_[reach_index(rules, piece, solid_rows, orientation)];
    }
    /// Plies count from 0.
    LandingQuery query_at(int ply) const;

    /// Whether the game is the classic one as far as a search can tell: every move is a drop of the current piece.
    bool is_classic() const { return is_classic_; }
    /// Whether it is so on these boards at this ply, though perhaps not on higher stacks or at other plies.
    bool is_classic(BoardList boards, int ply) const;
    /// Whether the drop kernel can score every placement at this ply, once it is told which drops are barred.
    bool has_only_drops(int ply) const { return ply >= reach_plies_ && drops_need_no_facts_; }
    /// Up to this height, solid rows included, no drop of the piece is barred.
    int carefree_height(Piece piece) const { return carefree_heights_[index_of(piece)]; }
    /// A placement without a spin, of a shape with fewer rows than this, can do nothing to the counters that a search
    /// would notice, but for counting the round.
    int fewest_telling_rows() const { return fewest_telling_rows_; }
    /// Whether a term mixes facts with other features, and so must be weighed for each drop.
    bool mixes_facts() const { return mixes_facts_; }
    /// Whether a term reads Counters::i_soon.
    bool looks_for_i() const { return looks_for_i_; }

    const Kernels& kernels;
    const TermTable& term_table;
    const TermTable bare_table;        ///< The same field without terms, for listing drops.
    const Scorer* const other_scorer;  ///< As BotScorer::other.
    const Rules rules;

private:
    std::vector<ReachTable> reach_tables_;
    MoveSet moves_;
    int reach_plies_;
    Implied implied_ = Implied::Drops;
    bool drops_need_no_facts_;
    std::array<int, kPieceCount> carefree_heights_{};
    int fewest_telling_rows_ = 0;
    bool mixes_facts_ = false;
    bool looks_for_i_ = false;
    /// On a stack up to this height, the drops are all that the current piece can do below the reach plies.
    int classic_height_ = -1;
    bool is_classic_;
};

Facts facts_of(const Rules& rules, Board board, const Counters& counters, Action action);
Facts facts_of(const Rules& rules, const Position& position, Action action);

/// Collects moves, or boards as they stand, and scores them with their facts in one call of a kernel.
class MoveScorer {
public:
    explicit MoveScorer(const SearchContext& context) : context_(context) {}

    /// Works out the facts only if a term needs them.
    void add(const Board& board, const Counters& counters, Move move, MoveFlags flags);
    void add(const Board& board, Move move, const Facts& facts) {
        if (size_ == boards_.size()) grow();
        const std::size_t at = size_++;
        boards_[at] = &board;
        moves_[at] = move;
        facts_[at] = facts;
    }

    /// Valid until the next call, or the next move that is added.
    [[gnu::always_inline]] const FactsMemo::Entry& after(const Counters& before, const Outcome& outcome) {
        if (!memo_) memo_ = std::make_unique<FactsMemo>(context_.rules);
        return memo_->of(before, outcome);
    }

    /// Scores what has been added, in that order, and forgets it. Either every move exists or none does.
    std::span<const Score> score(std::span<const Term> terms);
    /// The same by all the terms that are summed along a path.
    std::span<const Score> score_moves();
    /// The same by all the terms and the other scorer.
    std::span<const Score> score_in_full();

private:
    void grow();
    ScoreBatch batch() const {
        return {{boards_.data(), size_}, size_ > 0 && moves_[0].exists() ? moves_.data() : nullptr};
    }

    const SearchContext& context_;
    std::size_t size_ = 0;
    std::unique_ptr<FactsMemo> memo_;
    std::vector<const Board*> boards_;
    std::vector<Move> moves_;
    std::vector<Facts> facts_;
    std::vector<Score> scores_;
    ScoreBuffers buffers_;
};

}  // namespace minolab
