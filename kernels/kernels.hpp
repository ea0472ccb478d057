// The kernels of one instruction set. The caller owns every buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/isa.hpp"
#include "kernels/term_table.hpp"

namespace minolab {

/// Kernels gather these into lanes, a vector at a time, each vector in the narrowest lanes that hold its boards.
using BoardList = std::span<const Board* const>;

/// Stacks up to these heights, and any piece on them, fit lanes of 16 and of 32 bits. Taller ones take 64.
inline constexpr int kTallest16 = 11;
inline constexpr int kTallest32 = 27;

/// A legal placement, with its one-ply score: move terms plus board terms.
struct Candidate {
    Score score = kIllegal;
    Move move;
    std::uint16_t parent = 0;  ///< An index into the BoardList.
    constexpr bool operator==(const Candidate&) const = default;
};

/// A lone board's best drop, and how many legal drops it had.
struct BestDrop {
    Move move;
    std::int16_t legal = 0;
};

/// The same, and what it left. Without a legal drop the board stays as it was.
struct alignas(8) PlayedDrop {
    BestDrop drop;
    Stack stack;
};

/// Where `rank_drops` writes. `best` and `legal` have an entry for each piece and parent: the set's first piece on
/// every parent, then its second, and so on.
struct Ranking {
    Score* best;          ///< kIllegal where the piece has no legal drop.
    std::uint8_t* legal;  ///< The number of legal drops.
    Candidate* kept;      ///< Siblings stand together. Needs room for min(keep, drops) for each piece and parent.
    /// If given, laid out like `best`. Bit i makes the piece's i-th drop illegal on that parent.
    const std::uint64_t* barred = nullptr;
    /// If given, the facts that each parent's drops have if they clear nothing, and the fact terms are weighed too. The
    /// drops that clear rows must then be barred.
    const Facts* facts = nullptr;
};

struct LaneKernels;   // kernels/lanes.hpp
struct ReachKernels;  // kernels/reach.hpp

struct Kernels {
    Isa isa;
    /// Boards in one vector of the narrowest lanes. Lists that are a multiple of this waste none.
    int lanes;

    /// Scores every drop of each piece on each parent, and keeps the best `keep` for each piece and parent, the
    /// earlier of equals first. Returns how many it kept.
    std::size_t (*rank_drops)(const TermTable&, BoardList parents, PieceSet pieces, int keep, Ranking out);

    /// The same for one board and one piece, keeping one. Its lanes hold columns or drops, not parents.
    BestDrop (*best_drop)(const TermTable&, const Board& board, Piece piece);

    /// Plays each board's best drop of the piece on that board itself. No stack is higher than `tallest`.
    void (*play_best)(const TermTable&, std::span<Board* const> boards, int tallest, Piece piece, PlayedDrop* played);

    /// Plays moves[i] on boards[i] itself, as a game does.
    void (*play)(const Field&, std::span<Board* const> boards, const Move* moves, Stack* stacks);

    /// Plays moves[i], of any piece, on parents[i]. Gives the board that is left and the sum of the move terms.
    /// A child's columns beyond the field must be empty already.
    void (*place)(const TermTable&, BoardList parents, const Move* moves, Board* children, Score* move_scores);

    /// The sum of `terms` for moves[i] on parents[i]. With no moves, it scores the boards as they stand.
    void (*score)(const TermTable&, std::span<const Term> terms, BoardList parents, const Move* moves, Score* scores);

    /// The same, with facts[i] for moves[i]. Every other kernel takes the facts to be 0.
    void (*score_with_facts)(const TermTable&, std::span<const Term> terms, BoardList parents, const Move* moves,
                             const Facts* facts, Score* scores);

    /// Plays the moves, if any, as `place` does, and weighs each term apart once rows have cleared. `scores` has a row
    /// for each term, with an entry for each parent.
    void (*score_apart)(const TermTable&, std::span<const Term> terms, BoardList parents, const Move* moves,
                        const Facts* facts, Board* children, Score* scores);

    const ReachKernels& reach;
    const LaneKernels& in_lanes;
};

/// The ISA must be available.
const Kernels& kernels_for(Isa isa);

struct NetKernels;  // kernels/net.hpp

/// While it lives, this thread gets these kernels whatever ISA it asks for. A profiler puts its own in between.
class StandIn {
public:
    StandIn(const Kernels& kernels, const NetKernels& net_kernels);
    ~StandIn();
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
};

}  // namespace minolab
