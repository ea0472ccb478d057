#include "search/expectimax/tail.hpp"

namespace minolab {

Tail::Tail(const SearchContext& context, const SearchOptions& options, const ValueScale& scale, int last_ply,
           Budget& budget)
    : context_(context), options_(options), scale_(scale), first_ply_(last_ply), last_ply_(last_ply), budget_(budget) {
    const Rules& rules = context.rules;
    const bool takes_plain_means =
        rules.odds.is_uniform() && rules.bag_copies <= 1 && !scale.blends() && options.sampling != Sampling::Corrected;
    while (first_ply_ > 0 && options.width_at(first_ply_ - 1) == 1) --first_ply_;
    if (!context.is_classic() || context.other_scorer != nullptr || !takes_plain_means) first_ply_ = kMaxDepth;
}

bool Tail::search(const LaneBoards& boards, const Position& root, Lineage lineage, int ply, Worths& worths) const {
    // Outside the recursion, so that the kernel's own scratch space stays at one place in the cache.
    std::array<Drops, kMaxDepth> room;
    return descend(boards, root, lineage, ply, room.data(), worths);
}

bool Tail::descend(const LaneBoards& boards, const Position& root, Lineage lineage, int ply, Drops* room,
                   Worths& worths) const {
    const int copies = context_.rules.bag_copies;
    const PieceSet pieces =
        lineage.pieces(root, options_, copies > 0 ? lineage.bag(root, copies).kinds() : PieceSet::all());
    Drops& drops = *room;
    if (!context_.kernels.in_lanes.rank(context_.term_table, boards, pieces, ply < last_ply_, drops.data()))
        return false;

    const int count = boards.count;
    const ValueScale scale = scale_;  // a copy, which no store can alias
    with_size_of(pieces, [&](auto size) {
        for (int lane = 0; lane < count; ++lane) {
            Value sum = 0;
            std::int32_t legal = 0;
            for (const LaneDrops& of_piece : std::span(drops).first(size)) {
                legal += of_piece.legal[lane];
                if (ply == last_ply_)
                    sum += of_piece.best[lane] == kIllegal ? scale.death() : scale.of(of_piece.best[lane]);
            }
            worths.values[lane] = floor_divide<Value>(sum, size);
            worths.evaluations[lane] = legal;
        }
    });
    if (ply == last_ply_) return true;

    budget_.spend(0);
    for (const LaneDrops* of_piece = drops.data(); const Piece piece : pieces) {
        Worths below;
        if (budget_.is_exhausted()) break;
        if (!descend(of_piece->children, root, lineage.then(piece), ply + 1, room + 1, below)) return false;
        for (int lane = 0; lane < count; ++lane) {
            const bool lives = of_piece->best[lane] != kIllegal;
            worths.values[lane] += lives ? scale.of(of_piece->move_scores[lane]) + below.values[lane] : scale.death();
            worths.evaluations[lane] += lives ? below.evaluations[lane] : 0;
        }
        ++of_piece;
    }
    with_size_of(pieces, [&](auto size) {
        for (Value& value : std::span(worths.values).first(count)) value = floor_divide<Value>(value, size);
    });
    return true;
}

}  // namespace minolab
