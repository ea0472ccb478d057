// All that a player can do with a piece: place it, hold it and place another, or skip it. One beam covers them all.
#pragma once

#include <memory>
#include <optional>

#include "search/moves/placement_ranker.hpp"

namespace minolab {

/// What a Candidate leaves unsaid.
struct Choice {
    Piece drawn;  ///< The piece that was current.
    MoveFlags flags{};
    bool is_drop = true;
};

/// Generation order, which decides between equal scores: drops, then other placements with the higher spin first; then
/// the same after a hold; then a skip.
constexpr int generation_order(Move move, MoveFlags flags, bool is_drop) {
    const int kind = 2 * static_cast<int>(flags.use) + (is_drop ? 0 : 1);
    return (kind << 16 | (move.code & 0x7FFF)) << 2 | (2 - static_cast<int>(flags.spin));
}

struct HoldState {
    std::optional<Piece> held;
    std::optional<Piece> spare;  ///< As `piece_from_hold`.
};

/// Scratch space for one batch at a time. In the classic game it is only the DropRanker.
class ChoiceRanker {
public:
    explicit ChoiceRanker(const SearchContext& context);

    /// Of each board. Unless the game is classic, `rank` needs them set, by the caller or by `play`.
    Counters& counters(int board) { return extra_->counters[board]; }
    HoldState& hold(int board) { return extra_->holds[board]; }

    /// Whether two boards have the same of both, and a way to give one those of another.
    bool have_same_state(int a, int b) const {
        return extra_->holds[a].held == extra_->holds[b].held && extra_->counters[a] == extra_->counters[b];
    }
    void copy_state(int from, int to) {
        extra_->holds[to] = extra_->holds[from];
        extra_->counters[to] = extra_->counters[from];
    }

    /// Scores every choice with each of pieces[i] as the current piece on boards[i], and keeps the best `keep` for
    /// each. The list of boards must stay valid until the next call.
    void rank(BoardList boards, std::span<const PieceSet> pieces, int ply, int keep);

    /// The same for a caller that wants every choice and no score, which the classic game then does not work out.
    void list(BoardList boards, std::span<const PieceSet> pieces, int ply);

    /// For each current piece and board; kIllegal where every choice loses.
    const PerPiece<Score>& best() const { return is_classic_ ? drops_.best() : extra_->best; }
    /// The board's legal choices, over all its pieces.
    int legal(int board) const { return is_classic_ ? drops_.legal(board) : extra_->legal[board]; }
    /// Those that were not scored anew: a piece from the hold is scored once for all that could be drawn beside it.
    int spared(int board) const { return is_classic_ ? 0 : extra_->spared[board]; }
    std::span<const Candidate> kept() const { return is_classic_ ? drops_.kept() : extra_->kept; }
    Choice choice(std::size_t candidate) const {
        return is_classic_ ? Choice{drops_.kept()[candidate].move.piece()} : extra_->choices[candidate];
    }

    /// Makes `count` of the choices that `above` kept. Gives the boards that they leave and the sums of their move
    /// terms, and takes on their counters and held pieces.
    void play(const ChoiceRanker& above, std::size_t first, std::size_t count, Board* children, Score* move_scores);

private:
    struct Option {
        Candidate candidate;
        Choice choice;
    };
    struct Extra {
        Extra(const SearchContext& context, DropRanker& drops) : placements(context, drops), scorer(context) {}

        PlacementRanker placements;
        MoveScorer scorer;
        PerBoard<Counters> counters{};
        PerBoard<HoldState> holds{};
        PerBoard<PieceSet> placed{};
        PerBoard<Score> skip_scores{};  ///< kIllegal without a skip in stock.

        std::array<PerBoard<Score>, kPieceCount> best{};
        PerBoard<int> legal{};
        PerBoard<int> spared{};
        std::vector<Candidate> kept;
        std::vector<Choice> choices;
        std::vector<Option> options;
        std::vector<std::int64_t> ranks;  ///< For each option: its score, and then its place in generation order.
    };

    void rank_drops(std::span<const PieceSet> pieces, int keep);
    void add_skips_to_drops(std::span<const PieceSet> pieces, int keep);
    bool can_spawn(int board, Piece piece) const;
    void score_skips();
    void weigh_choices(int board, Piece drawn, int keep);
    void follow_counters(const ChoiceRanker& above, std::size_t first, std::span<std::uint16_t> indexes,
                         Board* children, Score* move_scores);

    const SearchContext& context_;
    DropRanker drops_;
    BoardList boards_;
    bool is_classic_ = true;  ///< Whether the DropRanker alone has the results for those boards.
    std::unique_ptr<Extra> extra_;
    PerBoard<const Board*> parents_{};
    PerBoard<Move> moves_{};
};

}  // namespace minolab
