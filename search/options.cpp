#include "search/options.hpp"

namespace minolab {
namespace {

int drops_of(Piece piece, int width) {
    int drops = 0;
    for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) drops += width - kShapes[shape].width + 1;
    return drops;
}

TreeSize tree_with(double drops, const SearchOptions& options, int depth, const Rules& rules, int known) {
    TreeSize size;
    double parents = 1;
    for (int ply = 0; ply < depth; ++ply) {
        if (ply >= known) parents *= std::min(options.samples_at(ply - known), rules.odds.possible().size());
        size.leaves = parents * drops;
        size.evaluations += size.leaves;
        parents *= std::min<double>(options.width_at(ply), drops);
    }
    return size;
}

}  // namespace

TreeSize expected_tree(const SearchOptions& options, int depth, const Rules& rules, int known) {
    double drops = 0;
    for (const Piece piece : rules.odds.possible()) drops += drops_of(piece, rules.field.width);
    return tree_with(drops / rules.odds.possible().size(), options, depth, rules, known);
}

TreeSize largest_tree(const SearchOptions& options, int depth, const Rules& rules, int known) {
    return tree_with(drops_of(Piece::T, rules.field.width), options, depth, rules, known);
}

}  // namespace minolab
