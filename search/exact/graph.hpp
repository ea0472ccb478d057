// A game as value iteration sees it.
//
// A board only gains cells until it clears a row. So the graph is cut at the clears: a drop that clears leads to a node
// of its own, whose value is given. What is left has no cycle, and one sweep over it, from the fullest boards to the
// empty one, is exact up to the next clear. Only the clears are unknowns, and they are few.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/exact/small_game.hpp"

namespace minolab::exact {

/// Node 0 stands for every board from which no row can be cleared. The clears follow it, and then the other boards.
using Node = std::uint32_t;

/// A drop, by what it leaves.
///
///     bit   31..4   3          2..0
///           node    mirrored   piece
struct Edge {
    static constexpr Node kMostNodes = Node{1} << 28U;

    std::uint32_t bits;

    static constexpr Edge of(PackedDrop drop, Node node) {
        return {node << 4U | (drop.is_mirrored() ? 8U : 0U) | index_of(drop.piece())};
    }
    constexpr std::size_t node() const { return bits >> 4U; }
    constexpr bool is_mirrored() const { return (bits & 8U) != 0; }
    constexpr unsigned piece() const { return bits & 7U; }
};

/// Is worth its lines and the board that it leaves.
struct Clear {
    Node left;
    std::uint32_t lines;
};

/// Boards with consecutive nodes. An edge leads to a clear, to an earlier wave, or to an earlier board of its block.
struct Block {
    Node first = 0;
    std::vector<std::uint8_t> degrees;
    std::vector<Edge> edges;  ///< Board by board, and piece by piece. None leads to node 0.
};

struct Graph {
    /// Unless it is Nothing, a node has a value for each piece that the player may carry.
    Carry carry = Carry::Nothing;
    std::array<double, kPieceCount> chances{};
    /// No game makes more moves between two clears.
    int longest_path = 0;

    Node nodes = 1;
    std::vector<Clear> clears{};
    std::vector<std::vector<Block>> waves{};
    /// Where a game starts, by the first piece dealt.
    std::array<Node, kPieceCount> starts{};

    int lanes() const { return carry == Carry::Nothing ? 1 : kPieceCount; }
};

}  // namespace minolab::exact
