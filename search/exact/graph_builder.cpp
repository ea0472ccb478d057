#include "search/exact/graph_builder.hpp"

#include <algorithm>

#include "search/base/parallel.hpp"

namespace minolab::exact {

DropSource every_drop(const SmallGame& game, Isa isa) {
    const auto list = [game, kernel = &packed_drops_for(isa)](std::span<const Key> boards) {
        constexpr std::size_t kBatch = 256;
        thread_local std::vector<PackedDrop> room;
        room.resize(kBatch * game.field.most_drops());
        DropList listed{{}, std::vector<std::uint8_t>(boards.size())};
        for (std::size_t first = 0; first < boards.size(); first += kBatch) {
            const auto batch = boards.subspan(first, std::min(kBatch, boards.size() - first));
            const std::size_t count = kernel(game.field, game.odds.possible(), game.is_symmetric(), batch, room.data(),
                                             &listed.counts[first]);
            listed.drops.insert(listed.drops.end(), room.data(), room.data() + count);
        }
        return listed;
    };
    return {list, game.is_symmetric()};
}

GraphBuilder::GraphBuilder(const SmallGame& game, DropSource source, std::span<const Key> roots)
    : game_(game),
      source_(std::move(source)),
      key_bits_(game.field.cells() + (source_.has_piece ? 3 : 0)),
      page_bits_(key_bits_ - game.field.height / 2 * game.field.width),
      waves_(key_bits_ - page_bits_ + 1),
      index_(std::make_unique<NodeIndex>(key_bits_, page_bits_)),
      explored_(std::make_unique<KeySet>(key_bits_, page_bits_)),
      has_news_(explored_->page_count()),
      graph_{source_.has_piece ? Carry::Nothing : game.carry, game.chances(), game.field.cells() / 4 + 1} {
    for (std::size_t page = 0; page < has_news_.size(); ++page) waves_[std::popcount(page)].push_back(page);
    for (int lines = 1; lines <= 4; ++lines) left_by_clears_.emplace_back(key_bits_, page_bits_);
    for (const Key root : roots) reach(root);
    if (!roots.empty()) return;
    for (const Piece piece : game.odds.possible()) reach(start_key(piece));
}

void GraphBuilder::advance() {
    stage_ == Stage::Exploring ? explore_wave() : link_wave();
    footprint().check(game_.field, is_finished() ? "about" : "more than");
}

Footprint GraphBuilder::footprint() const {
    // Until the boards are linked, it is not known how many are worthless. It is about half.
    const auto at_least = [&](std::uint64_t linked, std::uint64_t reached) {
        return static_cast<double>(is_finished() ? linked : std::max(linked, reached / 3));
    };
    double index_bytes = index_->reached.bytes() + index_->live.bytes() + (explored_ ? explored_->bytes() : 0);
    index_bytes += static_cast<double>(keys_) * source_.bytes_a_key;
    for (const KeySet& left : left_by_clears_) index_bytes += left.bytes();
    return {at_least(nodes_, keys_), at_least(edges_, drops_), static_cast<double>(clears_), index_bytes,
            graph_.lanes()};
}

inline void GraphBuilder::reach(Key key) {
    if (!index_->reached.insert(key)) return;
    if (std::atomic<bool>& has_news = has_news_[index_->reached.page_of(key)]; !has_news) has_news = true;
}

/// Clears lead back to emptier waves, so it goes round until nothing is new.
void GraphBuilder::explore_wave() {
    std::vector<std::size_t> pages;
    for (std::size_t tried = 0; pages.empty() && tried < waves_.size(); ++tried) {
        std::ranges::copy_if(waves_[wave_], std::back_inserter(pages),
                             [&](auto page) { return has_news_[page].load(); });
        wave_ = (wave_ + 1) % waves_.size();
    }
    if (!pages.empty()) return for_each_in_parallel(pages.size(), [&](std::size_t i) { explore(pages[i]); });
    explored_.reset();
    number_clears();
    stage_ = Stage::Linking;
    wave_ = waves_.size();
}

void GraphBuilder::explore(std::size_t page) {
    while (footprint().fits() && has_news_[page].exchange(false)) {
        const std::vector<Key> keys = index_->reached.keys_in(page, explored_.get());
        std::uint64_t images = 0;
        for (const Key key : keys) {
            explored_->insert_alone(key);
            images += source_.mirrors && game_.field.mirrored(key) != key ? 2 : 1;
        }
        const DropList listed = source_.list(keys);
        std::uint64_t clears = 0;
        for (const PackedDrop drop : listed.drops) {
            if (drop.lines() > 0 && left_by_clears_[drop.lines() - 1].insert(drop.board())) ++clears;
            reach(drop.board());
        }
        keys_ += keys.size();
        images_ += images;
        drops_ += listed.drops.size();
        clears_ += clears;
    }
}

/// In the order of their keys, which no thread can change. The boards' own numbers differ from run to run.
void GraphBuilder::number_clears() {
    for (KeySet& left : left_by_clears_) {
        for (std::size_t page = 0; page < left.page_count(); ++page) {
            if (!left.has_page(page)) continue;
            left.number(page, graph_.nodes);
            graph_.nodes += left.keys_in(page).size();
        }
    }
}

void GraphBuilder::link_wave() {
    std::vector<std::size_t>& pages = waves_[--wave_];
    std::erase_if(pages, [&](std::size_t page) { return !index_->reached.has_page(page); });
    std::vector<Block> blocks(pages.size());
    for_each_in_parallel(pages.size(), [&](std::size_t i) { blocks[i] = link(pages[i]); });
    std::erase_if(blocks, [](const Block& block) { return block.degrees.empty(); });
    if (!blocks.empty()) graph_.waves.push_back(std::move(blocks));
    if (wave_ > 0) return;

    graph_.nodes += nodes_;
    link_clears();
    for (const Piece piece : PieceSet::all()) graph_.starts[index_of(piece)] = index_->live.number_of(start_key(piece));
    stage_ = Stage::Finished;
}

Block GraphBuilder::link(std::size_t page) {
    if (!footprint().fits()) return {};
    KeySet& live = index_->live;
    const std::vector<Key> keys = index_->reached.keys_in(page);
    const DropList listed = source_.list(keys);

    std::size_t live_keys = 0;
    const PackedDrop* next = listed.drops.data();
    for (std::size_t i = 0; i < keys.size(); next += listed.counts[i++]) {
        const auto leads_to_a_clear = [&](PackedDrop drop) { return drop.lines() > 0 || live.contains(drop.board()); };
        if (std::none_of(next, next + listed.counts[i], leads_to_a_clear)) continue;
        live.insert_alone(keys[i]);
        ++live_keys;
    }
    if (live_keys == 0) return {};

    Block block;
    block.first = static_cast<Node>(graph_.nodes + nodes_.fetch_add(live_keys));
    live.number(page, block.first);
    block.degrees.reserve(live_keys);
    std::vector<Edge> edges(listed.drops.size());
    Edge* end = edges.data();
    next = listed.drops.data();
    for (const std::uint8_t count : listed.counts) {
        const Edge* const first = end;
        for (const PackedDrop* const last = next + count; next != last; ++next) {
            const Node node = (next->lines() > 0 ? left_by_clears_[next->lines() - 1] : live).number_of(next->board());
            *end = Edge::of(*next, node);
            end += node != 0 ? 1 : 0;
        }
        if (end != first) block.degrees.push_back(static_cast<std::uint8_t>(end - first));
    }
    block.edges.assign(edges.data(), end);
    edges_ += block.edges.size();
    return block;
}

void GraphBuilder::link_clears() {
    graph_.clears.reserve(clears_);
    for (std::uint32_t lines = 1; const KeySet& left : left_by_clears_) {
        for (std::size_t page = 0; page < left.page_count(); ++page) {
            for (const Key key : left.keys_in(page)) graph_.clears.push_back({index_->live.number_of(key), lines});
        }
        ++lines;
    }
    left_by_clears_.clear();
}

}  // namespace minolab::exact
