// Finds the boards that play can reach, and links them into a Graph.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>

#include "search/exact/graph.hpp"
#include "search/exact/key_set.hpp"
#include "search/exact/memory.hpp"

namespace minolab::exact {

/// The drops from a list of keys, key by key. In place of a board, each has the key that it leads to.
struct DropList {
    std::vector<PackedDrop> drops;
    std::vector<std::uint8_t> counts;
};

/// Which drops a graph is made of.
struct DropSource {
    /// Several threads may call it at once.
    std::function<DropList(std::span<const Key>)> list;
    /// Whether a key stands for its mirror image too.
    bool mirrors = false;
    /// Whether each key has the carried piece in its lowest three bits, so that its node needs only one value.
    bool has_piece = false;
    /// What it remembers of each key that it has listed.
    int bytes_a_key = 0;
};

/// Every legal drop, for a player who is free to choose.
DropSource every_drop(const SmallGame& game, Isa isa);

/// From keys to nodes.
struct NodeIndex {
    NodeIndex(int key_bits, int page_bits) : reached(key_bits, page_bits), live(key_bits, page_bits) {}

    KeySet reached;
    KeySet live;  ///< Those from which a row can be cleared, numbered by their nodes.
};

/// A page of keys is all the boards with the same upper rows, and a wave all the pages with as many cells in those
/// rows. A drop that clears nothing leads to a larger key in its own page or to a fuller wave, mirrored or not. So the
/// pages of a wave can be worked on at once.
class GraphBuilder {
public:
    /// With no roots, play starts from the empty board.
    GraphBuilder(const SmallGame& game, DropSource source, std::span<const Key> roots = {});

    bool is_finished() const { return stage_ == Stage::Finished; }
    /// Does one wave. Throws InputError if the graph outgrows the memory.
    void advance();

    /// The keys reached so far, mirror images included.
    std::uint64_t reached() const { return images_; }
    Footprint footprint() const;

    /// These two are whole once it is finished.
    Graph take_graph() { return std::move(graph_); }
    std::unique_ptr<NodeIndex> take_index() { return std::move(index_); }

private:
    enum class Stage : std::uint8_t { Exploring, Linking, Finished };

    Key start_key(Piece piece) const { return source_.has_piece ? index_of(piece) : 0; }
    void reach(Key key);
    void explore_wave();
    void explore(std::size_t page);
    void number_clears();
    void link_wave();
    Block link(std::size_t page);
    void link_clears();

    SmallGame game_;
    DropSource source_;
    int key_bits_;
    int page_bits_;
    std::vector<std::vector<std::size_t>> waves_;  ///< Their pages, from the emptiest wave up.
    Stage stage_ = Stage::Exploring;
    std::size_t wave_ = 0;

    std::unique_ptr<NodeIndex> index_;
    std::unique_ptr<KeySet> explored_;
    std::vector<std::atomic<bool>> has_news_;  ///< For each page, whether it may have keys yet to explore.
    std::deque<KeySet> left_by_clears_;        ///< By the lines cleared, from 1.
    Graph graph_;

    std::atomic<std::uint64_t> keys_ = 0;
    std::atomic<std::uint64_t> images_ = 0;
    std::atomic<std::uint64_t> drops_ = 0;
    std::atomic<std::uint64_t> clears_ = 0;
    std::atomic<std::uint64_t> nodes_ = 0;
    std::atomic<std::uint64_t> edges_ = 0;
};

}  // namespace minolab::exact
