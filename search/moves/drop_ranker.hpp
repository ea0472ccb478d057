// Sorts boards by the pieces that they are to be tried with, so that every call of a kernel fills its lanes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "search/score/scorer.hpp"

namespace minolab {

/// The boards of one call. Larger batches fill more lanes when pieces are mixed; smaller ones stay in the cache.
inline constexpr int kBatchBoards = 512;

template <class T>
using PerBoard = std::array<T, kBatchBoards>;

/// For each piece and board.
template <class T>
using PerPiece = std::array<PerBoard<T>, kPieceCount>;

/// As in Ranking::barred.
using BarredDrops = PerPiece<std::uint64_t>;

/// Scratch space for one batch at a time.
class DropRanker {
public:
    /// `other` scores each drop's board too, if it is given.
    DropRanker(const Kernels& kernels, const TermTable& term_table, const Scorer* other = nullptr)
        : kernels_(kernels), term_table_(&term_table), other_(other) {}

    /// Scores every drop of pieces[i] on boards[i], and keeps the best `keep` for each board and piece.
    /// `facts` has an entry for each board, as in Ranking::facts.
    void rank(BoardList boards, std::span<const PieceSet> pieces, int keep, const BarredDrops* barred = nullptr,
              const Facts* facts = nullptr);

    /// Keeps every legal drop, with a score of 0. The table has no terms.
    void list(const TermTable& bare_table, BoardList boards, std::span<const PieceSet> pieces);

    /// kIllegal where the piece has no legal drop.
    Score best(int board, Piece piece) const { return best_[index_of(piece)][board]; }
    const PerPiece<Score>& best() const { return best_; }
    /// The board's legal drops, over all its pieces.
    int legal(int board) const { return legal_[board]; }
    /// Their `parent` is an index into the boards.
    std::span<const Candidate> kept() const { return {kept_.data(), kept_count_}; }

private:
    void rank_run(BoardList boards, int first, PieceSet pieces, int keep);
    void rank_scattered(BoardList boards, std::span<const std::uint16_t> indexes, Piece piece, int keep);
    std::span<Candidate> call_kernel(BoardList boards, PieceSet pieces, int keep, const Facts* facts);

    std::size_t rank_again(BoardList boards, PieceSet pieces, int keep, std::span<Candidate> drops);

    const Kernels& kernels_;
    const TermTable* term_table_;
    const Scorer* other_;
    PerPiece<Score> best_{};
    PerBoard<std::uint16_t> legal_{};
    std::vector<Candidate> kept_;
    std::size_t kept_count_ = 0;

    PerPiece<std::uint16_t> leftovers_{};
    PerBoard<const Board*> gathered_{};
    std::array<Score, std::size_t{kPieceCount} * kBatchBoards> kernel_best_{};
    std::array<std::uint8_t, std::size_t{kPieceCount} * kBatchBoards> kernel_legal_{};
    const BarredDrops* barred_ = nullptr;
    std::vector<std::uint64_t> kernel_barred_;
    const Facts* facts_ = nullptr;
    std::vector<Facts> kernel_facts_;

    // Every drop, as the other scorer takes them.
    std::vector<const Board*> parents_;
    std::vector<Move> moves_;
    std::vector<Score> scores_;
    ScoreBuffers buffers_;
};

}  // namespace minolab
