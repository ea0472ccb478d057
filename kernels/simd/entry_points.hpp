// The functions in one ISA's table. kernels.hpp says what each does.
#pragma once

#include "kernels/lanes.hpp"

namespace minolab::MINOLAB_ISA {

std::size_t rank_drops(const TermTable& term_table, BoardList parents, PieceSet pieces, int keep, Ranking out);
/// What `rank_drops` does for one of its parents, with a drop in each lane. Returns the end of what it kept.
Candidate* rank_lone_parent(const TermTable& term_table, BoardList parents, int parent, PieceSet pieces, int keep,
                            Ranking out);
BestDrop best_drop(const TermTable& term_table, const Board& board, Piece piece);
void play_best(const TermTable& term_table, std::span<Board* const> boards, int tallest, Piece piece,
               PlayedDrop* played);
/// What that does for one of its boards, with a drop in each lane.
PlayedDrop play_lone_best(const TermTable& term_table, Board& board, int tallest, Piece piece);
void play(const Field& field, std::span<Board* const> boards, const Move* moves, Stack* stacks);
void place(const TermTable& term_table, BoardList parents, const Move* moves, Board* children, Score* move_scores);
void score(const TermTable& term_table, std::span<const Term> terms, BoardList parents, const Move* moves,
           Score* scores);
void score_with_facts(const TermTable& term_table, std::span<const Term> terms, BoardList parents, const Move* moves,
                      const Facts* facts, Score* scores);
void score_apart(const TermTable& term_table, std::span<const Term> terms, BoardList parents, const Move* moves,
                 const Facts* facts, Board* children, Score* scores);

bool gather_lanes(const Field& field, BoardList boards, LaneBoards& lanes);
bool rank_lanes(const TermTable& term_table, const LaneBoards& parents, PieceSet pieces, bool plays, LaneDrops* out);
bool fan_out(const TermTable& term_table, const Board& board, Piece piece, int first, LaneDrops& out);

extern const ReachKernels kReachKernels;

}  // namespace minolab::MINOLAB_ISA
