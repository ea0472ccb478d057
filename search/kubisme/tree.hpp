// Kubisme's tree for one turn: an expectimax whose beams widen when a deepened child disappoints. It is kept and
// deepened pass by pass, and scores from different depths are compared as they are.
#pragma once

#include <deque>
#include <memory_resource>

#include "search/base/budget.hpp"
#include "search/kubisme/beliefs.hpp"
#include "search/kubisme/moves.hpp"
#include "search/searcher/options.hpp"

namespace minolab::kubisme {

/// The original's constants, in the points of a scoring.
struct Worths {
    std::int64_t unit;   ///< One of the weights' units.
    std::int64_t grain;  ///< What every score is a multiple of, and so what means are rounded to.
    std::int64_t loss;   ///< At the root. Each ply further down is a unit better.
    std::int64_t win;    ///< Each ply is a unit worse.

    std::int64_t win_in(int plies) const { return win - plies * unit; }
};

/// A move and the worth of what follows it. Boards are not stored, but played again on the way down.
struct Node {
    static constexpr std::uint32_t kUnexpanded = UINT32_MAX;

    std::int64_t score = 0;
    std::uint32_t first_list = kUnexpanded;
    Move move;  ///< Does not exist for a skip.
    bool is_drop = true;
    bool is_won = false;
};
static_assert(sizeof(Node) == 16, "the eighth pass holds ten million of these");

class Tree {
public:
    /// Everything given must outlive it. The root's children are limited to `legal`.
    Tree(const SearchContext& context, const SearchOptions& options, const Worths& worths, const Position& position,
         std::span<const Landing> legal);

    /// Passes count from 1. Once the budget is exhausted every visit returns, and the tree stays as far as it got.
    /// The last pass does not store the leaves that it makes, which are most of the tree.
    void deepen(int pass, bool is_last, Budget& budget);

    std::int64_t score() const { return root_.score; }
    /// Best first.
    std::span<const Node> root_children() const { return lists_.front(); }
    /// The static evaluations of all passes.
    std::uint64_t nodes() const { return nodes_; }

private:
    struct State {
        Side side;
        int ply = 0;
        std::uint64_t path = 1;       ///< A leading 1, then three bits for each piece above.
        std::int64_t move_terms = 0;  ///< Summed along the path.
        Seed luck;                    ///< For the holes of incoming rows.
        bool has_overflowed = false;
    };

    /// Most moves clear nothing, and all of those have the same facts.
    struct Quiet {
        bool is_usual;  ///< False if incoming rows would lift their boards, or might leave them no room.
        Facts facts;
        std::array<Column, 4> lacking;  ///< As `nearly_full_rows`.
    };

    /// Near the root a child may be won, and the root's own are the result.
    bool keeps_leaves(const State& state) const { return !is_last_pass_ || state.ply < Forecast::kSeenPlies; }
    void visit(Node& node, const State& state, int depth);
    void visit_list(std::span<Node> list, const State& state, Piece piece, int depth);
    PieceSet pieces_at(const State& state) const;
    int beam_width(int ply, Piece piece) const;
    std::int64_t loss_at(const State& state) const { return worths_.loss + state.ply * worths_.unit; }
    std::int64_t mean(std::int64_t sum, int count) const;

    State below(const State& state, Piece piece, Move move);
    bool has_room(const Side& side, const Incoming& incoming) const;
    void receive(Side& side, const Incoming& incoming, Seed luck) const;

    std::int64_t expand(Node& node, const State& state, PieceSet pieces);
    Quiet quiet_at(const State& state) const;
    void add_moves(const State& state, Piece piece, const Quiet& quiet);
    bool add_child(const State& state, Found found, MoveScorer& scorer);
    std::int64_t add_list(const State& state, std::span<const Node> children, std::span<const Score> scores,
                          const std::optional<Node>& skip);

    const SearchContext& context_;
    const SearchOptions& options_;
    const Worths& worths_;
    const Position& position_;
    std::span<const Landing> legal_;
    Forecast forecast_;
    Budget* budget_ = nullptr;
    bool is_last_pass_ = false;

    Node root_;
    std::uint64_t nodes_ = 0;
    std::pmr::monotonic_buffer_resource memory_;
    /// The children of one node and one piece. A node's lists stand together, in the order of its pieces.
    std::deque<std::span<Node>> lists_;

    // Scratch space of `expand`.
    std::vector<Found> found_;
    std::vector<Node> children_;
    std::deque<Board> lifted_;
    MoveScorer moves_;
    MoveScorer skip_;
};

}  // namespace minolab::kubisme
