#include "search/searcher/options.hpp"

namespace minolab {
namespace {

int drops_of(Piece piece, int width) {
    int drops = 0;
    for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) drops += width - kShapes[shape].width + 1;
    return drops;
}

int with_hold(const Rules& rules) { return rules.hold ? 2 : 1; }

TreeSize tree_with(double drops, const SearchOptions& options, int depth, const Rules& rules, int known) {
    TreeSize size;
    double parents = 1;
    for (int ply = 0; ply < depth; ++ply) {
        const PieceSet possible = rules.odds.possible();
        const int sampled = ply < known ? 1 : options.sample(possible, {}, 1, ply - known).size();
        const bool scores_all = ply >= known && options.sampling == Sampling::Corrected;
        size.leaves = parents * (scores_all ? possible.size() : sampled) * drops;
        size.evaluations += size.leaves;
        parents *= sampled;
        parents *= std::min<double>(options.width_at(ply), drops);
    }
    return size;
}

}  // namespace

TreeSize expected_tree(const SearchOptions& options, int depth, const Rules& rules, int known) {
    double drops = 0;
    for (const Piece piece : rules.odds.possible()) drops += drops_of(piece, rules.field.width);
    return tree_with(with_hold(rules) * drops / rules.odds.possible().size(), options, depth, rules, known);
}

TreeSize largest_tree(const SearchOptions& options, int depth, const Rules& rules, int known) {
    int placements = drops_of(Piece::T, rules.field.width);
    // A shape can rest in every other row of a column, with each spin.
    if (options.scope().moves_under(rules) != MoveSet::Drop) placements *= (rules.field.height / 2 + 1) * kSpins.size();
    // The first hold uses up a known piece.
    return tree_with(with_hold(rules) * placements + (rules.has_skips() ? 1 : 0), options, depth, rules,
                     std::max(known - (rules.hold ? 1 : 0), 1));
}

}  // namespace minolab
