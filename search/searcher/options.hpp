// The shape of the tree that a bot searches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "search/base/random.hpp"
#include "search/moves/scope.hpp"

namespace minolab {

/// Whether the order that pieces are sampled from depends on the pieces drawn above, or on the ply alone. Corrected
/// sampling goes by path, and the pieces that it leaves out still count, by their one-ply values.
enum class Sampling : std::uint8_t { ByPath, ByPly, Corrected };

/// Which of equally good moves is played: the first in generation order, or the first by the guideline's states 0, R,
/// 2 and L, and then from the left. The beam always goes by generation order.
enum class Ties : std::uint8_t { Generation, Scan };

struct SearchOptions {
    /// Plies, the current piece included. With a budget, the most that it may deepen to.
    int depth = 1;
    /// Children kept at ply 1, 2, 3...; the last number repeats.
    std::vector<int> widths = {8, 4, 2, 2, 1};
    /// Pieces averaged at the first, second... chance ply; the last number repeats.
    std::vector<int> samples = {7, 3};
    Sampling sampling = Sampling::ByPath;
    /// How much of a board made at a chance ply is worth the search below it, and not its own board terms.
    double blend = 1;
    std::optional<std::uint64_t> nodes;
    std::optional<double> move_seconds;
    /// The value of having no placement, in the weights' units. By default, less than any living path's.
    std::optional<double> death;
    /// By default, the rules' own.
    std::optional<MoveSet> moves;
    /// Plies below this one consider only drops.
    int reach_plies = kMaxDepth;
    /// In a match, a forced win in up to this many moves is played, whatever its score.
    int win_plies = 2;
    /// Names a row of the searchers' table.
    std::string searcher = "expectimax";
    /// The pieces of the first, second... chance ply, in place of random ones.
    std::vector<PieceSet> sample_pieces{};
    Ties ties = Ties::Generation;
    /// If given, each piece is steered along a move map, with this many frames after each input.
    std::optional<int> lag;
    /// On a stack up to this height, it looks no further than the current piece.
    std::optional<int> calm_height{};
    /// The states that the beam searcher keeps at each ply.
    std::optional<int> beam_width{};

    MoveScope scope() const { return {moves, reach_plies}; }
    bool is_calm(const Board& board) const { return calm_height && board.height() <= *calm_height; }
    int depth_on(const Board& board) const { return is_calm(board) ? 1 : depth; }
    bool has_budget() const { return nodes || move_seconds; }
    /// Both count from 0.
    int width_at(int ply) const { return widths[std::min<std::size_t>(ply, widths.size() - 1)]; }
    int samples_at(int chance_ply) const { return samples[std::min<std::size_t>(chance_ply, samples.size() - 1)]; }

    /// The pieces to average at a chance ply. `path` is a leading 1, then three bits for each piece drawn above.
    PieceSet sample(PieceSet possible, Seed of_move, std::uint64_t path, int chance_ply) const {
        int count = samples_at(chance_ply);
        if (chance_ply < std::ssize(sample_pieces)) {
            const PieceSet listed{static_cast<std::uint8_t>(sample_pieces[chance_ply].bits & possible.bits)};
            if (listed.size() > 0) return listed;
            count = sample_pieces[chance_ply].size();  // none of them can come, so others stand in
        }
        const std::uint64_t key = sampling == Sampling::ByPly ? std::bit_floor(path) : path;
        return sample_of(possible, of_move.output(key), count);
    }

    bool operator==(const SearchOptions&) const = default;
};

/// The size of a tree in which every drop is legal.
struct TreeSize {
    double leaves = 0;
    double evaluations = 0;
};

/// For pieces with the mean number of drops, of which `known` are known.
TreeSize expected_tree(const SearchOptions& options, int depth, const Rules& rules, int known);

/// What no tree exceeds, whatever the pieces.
TreeSize largest_tree(const SearchOptions& options, int depth, const Rules& rules, int known);

}  // namespace minolab
