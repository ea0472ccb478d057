#include "search/focused/grove.hpp"

#include <algorithm>

#include "search/base/parallel.hpp"

namespace minolab::focused {
namespace {

/// The buds of one task, and the most that are grown between two looks at the clock.
constexpr std::size_t kBudsAPart = 256;
constexpr std::size_t kBudsAWave = 16 * kBudsAPart;

/// The rarest bud that a pass grows. The second, which makes ply 2, takes shares of 3%, and each later one a tenth
/// less. Passes that only a budget brings go faster.
Rarity rarity_limit(int pass) {
    return kNat * 7 / 2 + (pass - 2) * kNat / 10 + std::max(pass - kMaxDepth, 0) * kNat / 5;
}

}  // namespace

void Grove::search(PositionList positions, Budget& clock, const std::function<void(int)>& on_depth) {
    const SearchOptions& options = plan_.options;
    while (trees_.size() < positions.size()) trees_.push_back({Tree(plan_.outlook)});
    const std::span growing(trees_.data(), positions.size());
    int deepest = 1;
    for (std::size_t i = 0; Growing & one : growing) {
        one.depth = options.depth_on(positions[i]->board);
        one.is_done = one.depth == 1;
        deepest = std::max(deepest, one.depth);
        requests_.push_back({&one.tree, one.tree.start(*positions[i++])});
    }
    Budget unlimited;
    grow_requested(unlimited);
    if (on_depth) on_depth(1);

    const auto is_over = [&] { return clock.is_exhausted() || std::ranges::all_of(growing, &Growing::is_done); };
    for (int pass = 2; deepest > 1 && !is_over(); ++pass) {
        const int depth = std::min(pass, deepest);
        for (Growing& one : growing) {
            if (one.is_done) continue;
            const bool has_more = request_buds(one, depth, rarity_limit(pass));
            one.is_done = one.is_done || (depth == deepest && !(has_more && options.has_budget()));
        }
        grow_requested(clock);
        if (on_depth && (pass < deepest || is_over())) on_depth(depth);
    }
}

/// Returns whether a later pass could find more.
bool Grove::request_buds(Growing& growing, int depth, Rarity limit) {
    Tree& tree = growing.tree;
    buds_.clear();
    const bool has_more = tree.find_buds(depth, limit, buds_) || !buds_.empty();
    const std::uint64_t allowed = std::min(plan_.options.nodes.value_or(kMostEvaluations), kMostEvaluations);
    const auto most_of = [&](Tree::Bud bud) {
        return std::min(width_for({&tree, bud}), plan_.terms.drops(bud.piece).count);
    };
    // A budget may end anywhere among them, so the largest shares go first.
    std::uint64_t spent = tree.evaluations();
    if (plan_.options.move_seconds || spent + buds_.size() * kMaxDrops > allowed) std::ranges::sort(buds_);
    for (const Tree::Bud bud : buds_) {
        growing.is_done = (spent += most_of(bud)) > allowed;
        if (growing.is_done) break;
        requests_.push_back({&tree, bud});
    }
    return has_more;
}

/// With a preview, each next piece has its own best drop, so more of them are worth a look.
int Grove::width_at(int ply) const { return plan_.options.width_at(ply) * (plan_.outlook.has_preview ? 2 : 1); }

void Grove::grow_requested(Budget& clock) {
    const auto width_of = [&](const Request& one) { return width_for(one); };
    std::vector<Tree*> grown;
    for (const Request& request : requests_) {
        if (grown.empty() || grown.back() != request.tree) grown.push_back(request.tree);
    }
    for (std::span left(requests_); !left.empty() && !clock.is_exhausted(); clock.spend(0)) {
        // Under a clock, a wave is a small part of the work so far.
        const std::size_t most = plan_.options.move_seconds ? 32 + left[0].tree->evaluations() / 64 : kBudsAWave;
        const std::span wave = left.first(std::min({left.size(), most, kBudsAWave}));
        left = left.subspan(wave.size());
        if (!std::ranges::is_sorted(wave, {}, width_of)) std::ranges::stable_sort(wave, {}, width_of);
        for (auto first = wave.begin(), end = first; first != wave.end(); first = end) {
            const int width = width_of(*first);
            end = std::ranges::upper_bound(first, wave.end(), width, {}, width_of);
            grow_alike({first, end}, width);
        }
    }
    requests_.clear();
    for (Tree* tree : grown) tree->back_up();
}

void Grove::grow_alike(std::span<const Request> requests, int width) {
    const std::size_t parts = (requests.size() + kBudsAPart - 1) / kBudsAPart;
    const std::size_t each = (requests.size() + parts - 1) / parts;
    shortlist(parts - 1);
    const auto list_part = [&](std::size_t part) {
        std::array<const Board*, kBudsAPart> boards;
        std::array<PieceSet, kBudsAPart> pieces;
        std::size_t count = 0;
        for (const auto& [tree, bud] : requests.subspan(part * each, std::min(each, requests.size() - part * each))) {
            boards[count] = &tree->board_of(bud);
            pieces[count++] = PieceSet::of(bud.piece);
        }
        shortlists_[part].list(plan_.net->integers.view(), {boards.data(), count}, {pieces.data(), count}, width);
        shortlists_[part].heed_terms(plan_.safety_per_point);
    };
    for_each_in_parallel(parts, std::cref(list_part));
    for (std::size_t i = 0; i < requests.size(); ++i)
        requests[i].tree->grow(requests[i].bud, shortlists_[i / each], static_cast<int>(i % each));
}

void Grove::choose_greedily(PositionList positions, std::span<Decision> decisions) {
    PerBoard<const Board*> boards;
    PerBoard<PieceSet> pieces;
    const std::size_t count = positions.size();
    for (std::size_t i = 0; i < count; ++i) {
        boards[i] = &positions[i]->board;
        pieces[i] = PieceSet::of(positions[i]->pieces[0]);
    }
    Shortlist& listed = shortlist(0);
    listed.list(plan_.net->integers.view(), {boards.data(), count}, {pieces.data(), count}, width_at(0));
    listed.heed_terms(plan_.safety_per_point);
    for (std::size_t i = 0; i < count; ++i) {
        const KnownPieces& known = positions[i]->pieces;
        const Shortlist::Siblings drops = listed.siblings(static_cast<int>(i), known[0]);
        const int next = known.size() > 1 ? index_of(known[1]) : kUndealt;
        decisions[i].set(drops.empty() ? Move{} : listed.move(listed.safest(drops, next)), {}, drops.end - drops.first);
    }
}

Shortlist& Grove::shortlist(std::size_t number) {
    while (shortlists_.size() <= number) shortlists_.emplace_back(plan_.kernels, plan_.terms, plan_.rules.odds);
    return shortlists_[number];
}

}  // namespace minolab::focused
