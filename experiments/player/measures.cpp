#include "experiments/player/measures.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "experiments/formats/game_json.hpp"

namespace minolab {

MINOLAB_JSON_MEMBERS(BlockSums, blocks, sum, squares, open)

void BlockSums::close_block() {
    ++blocks;
    sum += open;
    squares += open * open;
    open = 0;
}

void BlockSums::add(const BlockSums& other) {
    blocks += other.blocks;
    sum += other.sum;
    squares += other.squares;
}

Estimate BlockSums::rate(std::uint64_t total, std::uint64_t pieces) const {
    if (pieces == 0) return {};
    const double value = static_cast<double>(total) / static_cast<double>(pieces);
    if (blocks < 2) return {value};
    const auto count = static_cast<double>(blocks);
    const double mean = static_cast<double>(sum) / count;
    const double variance = std::max(static_cast<double>(squares) - count * mean * mean, 0.0) / (count - 1);
    const double margin = student_quantile(count - 1) * std::sqrt(variance / count) / kPieces;
    return {value, std::max(value - margin, 0.0), value + margin, value > 0 ? margin / value : Estimate::kOpen};
}

Estimate reciprocal(const Estimate& estimate) {
    if (estimate.value.value_or(0) == 0) return {};
    return {1 / *estimate.value, 1 / estimate.high, estimate.low > 0 ? 1 / estimate.low : Estimate::kOpen,
            estimate.log_margin};
}

Json feats_json(const Feats& feats, std::uint64_t pieces, const Rules& rules) {
    const auto over = [](std::uint64_t top, std::uint64_t bottom) {
        return bottom == 0 ? Json() : Json(static_cast<double>(top) / static_cast<double>(bottom));
    };
    Json json = {{"t_spins", std::reduce(feats.t_spins.begin(), feats.t_spins.end())},
                 {"t_spin_minis", feats.t_spins[0]},
                 {"t_spin_singles", feats.t_spins[1]},
                 {"t_spin_doubles", feats.t_spins[2]},
                 {"t_spin_triples", feats.t_spins[3]},
                 {"back_to_backs", feats.back_to_backs},
                 {"longest_back_to_back", feats.longest_chain},
                 {"combos", feats.combos},
                 {"longest_combo", feats.longest_combo},
                 {"perfect_clears", feats.perfect_clears},
                 {"keys", feats.keys},
                 {"keys_per_piece", over(feats.keys, pieces)}};
    if (rules.cheese > 0)
        json.update({{"garbage_rows", feats.dug}, {"pieces_per_garbage_row", over(pieces, feats.dug)}});
    if (feats.pieces != pieces) std::fill(json.begin(), json.end(), nullptr);
    return json;
}

}  // namespace minolab
