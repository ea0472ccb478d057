// The tree of a focused search for one position. It keeps all seven pieces at every chance node, and grows only where
// a large share of the root's risk lies. Everywhere else the net's estimate stands, so there is no sampling noise.
//
// Shares are kept as rarities: -log of the share, in the units of safety. All the arithmetic is then on integers.
#pragma once

#include <vector>

#include "search/net/shortlist.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab::focused {

using Rarity = std::int32_t;

/// What is the same for every position.
struct Outlook {
    int width;
    Chances chances;
    std::array<Rarity, kPieceCount> rarities;  ///< Of the pieces.
    bool has_preview;
    Safety delay;
    /// How much of a searched safety is the search's and not the net's, in 256ths.
    int blend;

    Outlook(const Rules& rules, const SearchOptions& options, const Schooling& schooling);
};

class Tree {
public:
    /// A piece on a board, whose drops are wanted.
    struct Bud {
        Rarity rarity;
        std::uint32_t node;
        Piece piece;
        auto operator<=>(const Bud&) const = default;
    };

    explicit Tree(const Outlook& outlook) : outlook_(outlook) {}

    /// Forgets the last position. Returns the root's bud.
    Bud start(const Position& position);

    /// Adds the buds above this depth that are no rarer than the limit. Returns whether a higher limit could find more.
    bool find_buds(int depth, Rarity limit, std::vector<Bud>& buds);
    const Board& board_of(Bud bud) const { return nodes_[bud.node].board; }
    int ply_of(Bud bud) const { return nodes_[bud.node].ply; }

    /// Gives a bud the drops that the shortlist has for its `index`-th board.
    void grow(Bud bud, const Shortlist& shortlist, int index);
    /// Carries what has grown up to the root.
    void back_up();

    /// The boards that the net has seen.
    std::uint64_t evaluations() const { return drops_.size(); }
    /// The root's moves, best first.
    std::vector<RatedMove> candidates() const;
    RatedMove best() const { return rated(best_drop(0, pieces_[0]), 0); }
    /// The best moves for the known pieces, as far as it has looked.
    std::vector<RatedMove> line() const;

private:
    static constexpr std::uint32_t kNone = UINT32_MAX;
    static constexpr Rarity kUnreached = INT32_MAX;

    struct Drop {
        Safeties safeties;  ///< The net's, or its node's.
        std::uint32_t node = kNone;
        Move move;
    };
    struct Range {
        std::uint32_t first = kNone;  ///< Until it has grown.
        std::uint32_t end = kNone;
    };
    /// A board that is searched further. All the drops that leave it at one ply share it.
    struct Node {
        Board board;
        int ply = 0;
        Safeties own{};
        Safeties searched = own;
        std::array<Range, kPieceCount> below{};
        std::array<Rarity, kPieceCount> rarities{};  ///< While buds are looked for.
    };

    /// The piece that follows a drop at this ply: its index if it is known now, else kUndealt.
    int known_after(int ply) const { return ply + 1 < pieces_.size() ? index_of(pieces_[ply + 1]) : kUndealt; }
    /// Whether that piece, though not known now, will be by the time that the drop is chosen.
    bool will_see_after(int ply) const { return outlook_.has_preview && ply > 0 && ply + 1 >= pieces_.size(); }

    std::span<const Drop> drops_in(Range range) const { return {drops_.data() + range.first, range.end - range.first}; }
    Safeties best_of(Range range) const;
    const Drop* best_drop(std::uint32_t node, Piece piece) const;
    RatedMove rated(const Drop* drop, int ply) const;
    bool pass_down(std::uint32_t parent, Range range, Rarity rarity, Rarity limit);
    std::uint32_t node_after(std::uint32_t parent, const Drop& drop);

    const Outlook& outlook_;
    KnownPieces pieces_;
    std::vector<Node> nodes_;
    std::vector<Drop> drops_;
    std::array<std::vector<std::uint32_t>, kMaxDepth> plies_;  ///< The nodes at each.
    std::vector<std::uint32_t> table_;  ///< The nodes by the hash of their boards, with open addressing.
};

}  // namespace minolab::focused
