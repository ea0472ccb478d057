#include "search/focused/tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace minolab::focused {

namespace {

/// A drop's share falls with this power of its risk over the best drop's. Where the next piece will be seen, drops are
/// compared piece by piece, which tells them apart better. Both gave the least regret for the evaluations.
constexpr int kFocus = 3;
constexpr int kFocusByPiece = 5;

std::uint64_t hash_of(const Board& board, int ply) {
    std::uint64_t hash = ply;
    for (const Column column : board.columns) hash = std::rotl(hash, 7) + column;
    return Seed{hash}.output(1);
}

}  // namespace

Outlook::Outlook(const Rules& rules, const SearchOptions& options, const Schooling& schooling)
    : width(rules.field.width),
      chances(chances_of(rules.odds)),
      rarities{},
      has_preview(rules.preview > 0),
      delay(schooling.delay()),
      blend(static_cast<int>(std::lround(256 * options.blend))) {
    constexpr Rarity kNever = 1 << 29;
    std::ranges::transform(chances, rarities.begin(),
                           [](float chance) { return chance > 0 ? safety_of(chance) : kNever; });
}

Tree::Bud Tree::start(const Position& position) {
    pieces_ = position.pieces;
    nodes_.assign(1, {position.board});
    nodes_[0].rarities.fill(kUnreached);
    drops_.clear();
    for (auto& ply : plies_) ply.clear();
    plies_[0].push_back(0);
    table_.assign(64, kNone);
    return {0, 0, pieces_[0]};
}

bool Tree::find_buds(int depth, Rarity limit, std::vector<Bud>& buds) {
    bool has_more = false;
    nodes_[0].rarities[index_of(pieces_[0])] = 0;
    for (int ply = 0; ply < depth; ++ply) {
        for (const std::uint32_t node : plies_[ply]) {
            for (const Piece piece : PieceSet::all()) {
                const Rarity rarity = std::exchange(nodes_[node].rarities[index_of(piece)], kUnreached);
                if (rarity == kUnreached) continue;
                const Range range = nodes_[node].below[index_of(piece)];
                if (range.first == kNone) {
                    buds.push_back({rarity, node, piece});
                } else if (ply + 1 < depth && range.end - range.first > (ply == 0 ? 1U : 0U)) {
                    has_more = pass_down(node, range, rarity, limit) || has_more;
                }
            }
        }
    }
    return has_more;
}

/// Shares a piece's risk out among its drops and the pieces after them. Returns whether the limit cut any off.
bool Tree::pass_down(std::uint32_t parent, Range range, Rarity rarity, Rarity limit) {
    const int ply = nodes_[parent].ply;
    const int known = known_after(ply);
    const bool will_see = will_see_after(ply);
    const Safeties best = best_of(range);
    const Safety expected = will_see ? mix(best.of, outlook_.chances) : 0;
    // Only the choice at the root matters, so the best drop there is worth no more search than its nearest rival.
    Safety least_gap = 0;
    if (ply == 0) {
        const Drop* leader = best_drop(0, pieces_[0]);
        least_gap = 2 * kSafest;
        for (const Drop& drop : drops_in(range)) {
            if (&drop != leader)
                least_gap = std::min(least_gap, safety_before(best, known) - safety_before(drop.safeties, known));
        }
    }

    bool has_cut = false;
    for (Drop& drop : std::span(drops_).subspan(range.first, range.end - range.first)) {
        const Safeties& own = drop.safeties;
        const Safety gap = std::max(safety_before(best, known) - safety_before(own, known), least_gap);
        if (!will_see && rarity + kFocus * gap > limit) {
            has_cut = true;
            continue;
        }
        for (int next = 0; next < kPieceCount; ++next) {
            if (known != kUndealt ? next != known : outlook_.chances[next] == 0) continue;
            const Rarity of_piece = known != kUndealt ? 0
                                    : will_see        ? outlook_.rarities[next] + best.of[next] - expected
                                                      : outlook_.rarities[next] + own.of[next] - own.undealt;
            const Rarity reached =
                rarity + of_piece + (will_see ? kFocusByPiece * (best.of[next] - own.of[next]) : kFocus * gap);
            has_cut = has_cut || reached > limit;
            if (reached > limit) continue;
            if (drop.node == kNone) drop.node = node_after(parent, drop);
            Rarity& least = nodes_[drop.node].rarities[next];
            least = std::min(least, reached);
        }
    }
    return has_cut;
}

std::uint32_t Tree::node_after(std::uint32_t parent, const Drop& drop) {
    Board board = nodes_[parent].board;
    board.play(drop.move, outlook_.width);
    const int ply = nodes_[parent].ply + 1;
    const auto place_of = [&](const Board& wanted, int at_ply) -> std::uint32_t& {
        for (std::uint64_t at = hash_of(wanted, at_ply);; ++at) {
            std::uint32_t& place = table_[at & (table_.size() - 1)];
            if (place == kNone || (nodes_[place].ply == at_ply && nodes_[place].board == wanted)) return place;
        }
    };
    if (2 * nodes_.size() > table_.size()) {
        table_.assign(4 * table_.size(), kNone);
        for (std::uint32_t i = 1; i < nodes_.size(); ++i) place_of(nodes_[i].board, nodes_[i].ply) = i;
    }
    std::uint32_t& place = place_of(board, ply);
    if (place == kNone) {
        place = plies_[ply].emplace_back(nodes_.size());
        nodes_.push_back({board, ply, drop.safeties});
        nodes_.back().rarities.fill(kUnreached);
    }
    return place;
}

void Tree::grow(Bud bud, const Shortlist& shortlist, int index) {
    const auto [first, end] = shortlist.siblings(index, bud.piece);
    const auto start = static_cast<std::uint32_t>(drops_.size());
    nodes_[bud.node].below[index_of(bud.piece)] = {start, start + end - first};
    drops_.resize(start + end - first);
    // In generation order, so that nodes are numbered alike on every ISA.
    for (std::uint32_t i = first; i < end; ++i) {
        std::uint32_t place = start;
        for (std::uint32_t other = first; other < end; ++other)
            place += shortlist.move(other) < shortlist.move(i) ? 1 : 0;
        drops_[place] = {shortlist.safeties(i), kNone, shortlist.move(i)};
    }
}

void Tree::back_up() {
    for (int ply = kMaxDepth - 1; ply >= 0; --ply) {
        const int known = known_after(ply);
        for (const std::uint32_t index : plies_[ply]) {
            Node& node = nodes_[index];
            for (int piece = 0; piece < kPieceCount; ++piece) {
                const Range range = node.below[piece];
                if (range.first == kNone) continue;
                for (Drop& drop : std::span(drops_).subspan(range.first, range.end - range.first)) {
                    if (drop.node != kNone) drop.safeties = nodes_[drop.node].searched;
                }
                Safety& safety = node.searched.of[piece] = 0;  // if it has no drop
                if (range.first == range.end) continue;
                const Safeties best = best_of(range);
                const Safety found = will_see_after(ply) ? mix(best.of, outlook_.chances) : safety_before(best, known);
                const Safety own = node.own.of[piece];
                safety =
                    own + (std::clamp(found + outlook_.delay, outlook_.delay, kSafest) - own) * outlook_.blend / 256;
            }
            node.searched.undealt = mix(node.searched.of, outlook_.chances);
        }
    }
}

Safeties Tree::best_of(Range range) const {
    Safeties best = drops_[range.first].safeties;
    for (const Drop& drop : drops_in(range)) best.raise_to(drop.safeties);
    return best;
}

/// Null if the piece has no drop there, or has not been tried.
const Tree::Drop* Tree::best_drop(std::uint32_t node, Piece piece) const {
    const Range range = nodes_[node].below[index_of(piece)];
    if (range.first == range.end) return nullptr;
    const int known = known_after(nodes_[node].ply);
    return &*std::ranges::max_element(drops_in(range), {},
                                      [&](const Drop& drop) { return safety_before(drop.safeties, known); });
}

RatedMove Tree::rated(const Drop* drop, int ply) const {
    return drop == nullptr ? RatedMove{} : RatedMove{drop->move, safety_before(drop->safeties, known_after(ply))};
}

std::vector<RatedMove> Tree::candidates() const {
    std::vector<RatedMove> moves;
    for (const Drop& drop : drops_in(nodes_[0].below[index_of(pieces_[0])])) moves.push_back(rated(&drop, 0));
    std::ranges::stable_sort(moves, std::greater(), &RatedMove::value);
    return moves;
}

std::vector<RatedMove> Tree::line() const {
    std::vector<RatedMove> moves;
    for (std::uint32_t node = 0; node != kNone && nodes_[node].ply < pieces_.size();) {
        const Drop* drop = best_drop(node, pieces_[nodes_[node].ply]);
        if (drop == nullptr) break;
        moves.push_back(rated(drop, nodes_[node].ply));
        node = drop->node;
    }
    return moves;
}

}  // namespace minolab::focused
