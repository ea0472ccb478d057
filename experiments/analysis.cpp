#include "experiments/analysis.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/runner/progress.hpp"

namespace minolab {
namespace {

Json move_json(Move move) {
    if (!move.exists()) return nullptr;
    return {{"piece", std::string(1, letter_of(move.piece()))}, {"cells", cells_json(move)}};
}

}  // namespace

Json features_json(const Player& player, const Board& board) {
    Json features;
    for (const FeatureInfo& info : feature_catalogue()) {
        if (info.subject == Subject::Move) continue;
        const int values = info.values(player.setup().rules.field.width);
        for (int column = 0; column < values; ++column) {
            const Probe probe{info.feature, column};
            features[name_of(probe)] = static_cast<int>(player.measure(probe, board));
        }
    }
    return features;
}

Json shares_json(const Player& player, const Board& board, Move move) {
    Json terms = Json::array();
    for (const Share& term : player.shares(board, move)) {
        terms.push_back({{"name", term.name}, {"value", term.value}, {"share", term.share}});
    }
    return terms;
}

Json analyse(const Player& player, const Position& position) {
    const Setup& setup = player.setup();
    const ValueScale& scale = player.bot().scale();
    double expected = 0;
    for (int depth = 1; depth <= setup.bot.search.depth; ++depth) {
        expected += expected_tree(setup.bot.search, depth, setup.rules, position.pieces.size()).evaluations;
    }

    const Clock::time_point started = Clock::now();
    ProgressLine line;
    Json depths = Json::array();
    const Analysis last = player.bot().analyse(position, [&](const Analysis& analysis) {
        depths.push_back({{"depth", analysis.depth},
                          {"value", scale.in_weight_units(analysis.best.value)},
                          {"evaluations", analysis.evaluations},
                          {"seconds", seconds_since(started)},
                          {"move", move_json(analysis.best.move)}});
        const auto done = static_cast<double>(analysis.evaluations);
        const auto fraction =
            setup.bot.search.has_budget() ? std::nullopt : std::optional(std::min(done / expected, 1.0));
        line.update({done, "evaluations", fraction, fmt::format("depth {} done", analysis.depth)});
    });

    Json candidates = Json::array();
    for (const RatedMove& candidate : last.candidates) {
        Json& json = candidates.emplace_back(move_json(candidate.move));
        json["value"] = scale.in_weight_units(candidate.value);
        json["terms"] = shares_json(player, position.board, candidate.move);
    }
    return {{"value", scale.in_weight_units(last.best.value)},
            {"move", move_json(last.best.move)},
            {"evaluations", last.evaluations},
            {"candidates", std::move(candidates)},
            {"depths", std::move(depths)}};
}

}  // namespace minolab
