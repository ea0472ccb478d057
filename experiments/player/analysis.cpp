#include "experiments/player/analysis.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/game_fumen.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"
#include "search/game/path.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {
namespace {

Json move_json(const Rules& rules, const Position& position, const RatedMove& rated) {
    if (!rated.exists()) return nullptr;
    const Move move = rated.move;
    Json path = Json::array();
    const std::optional<Path> inputs = shortest_path(rules, position, move, rated.flags);
    for (const Input input : inputs.value_or(Path{})) path.push_back(name_of(input));
    return {{"piece", std::string(1, letter_of(move.exists() ? move.piece() : position.pieces[0]))},
            {"cells", move.exists() ? cells_json(move) : Json::array()},
            {"spin", name_of(rated.flags.spin)},
            {"hold", rated.flags.use == Use::Hold},
            {"skip", rated.flags.use == Use::Skip},
            {"path", std::move(path)}};
}

Position position_after(Position position, const RatedMove& rated, const Rules& rules) {
    if (rated.flags.use == Use::Hold) position.swap_hold();
    position.counters =
        rules.after(position.counters, play(position.board, rated.move, rated.flags, rules.field.width));
    position.counters.next_orientation();
    position.pieces.pop_front();
    return position;
}

/// The moves planned for the known pieces. A search that does not keep them is asked again after each, for the plies
/// that are left.
Json line_json(const Player& player, Position position, const Analysis& analysis) {
    Setup setup = player.setup();
    SearchOptions& search = setup.bot.search;
    search.nodes.reset();
    search.move_seconds.reset();
    search.calm_height.reset();
    search.depth = analysis.is_whole ? analysis.depth : analysis.depth - 1;
    const bool asks_again = analysis.line.empty();
    Json line = Json::array();
    for (RatedMove move = analysis.best; move.exists();) {
        line.push_back(move_json(setup.rules, position, move));
        position = position_after(position, move, setup.rules);
        if (position.pieces.size() == 0 || --search.depth < 1) break;
        if (search.widths.size() > 1) search.widths.erase(search.widths.begin());
        search.reach_plies = std::max(search.reach_plies - 1, 0);
        if (asks_again) {
            const Analysis rest = Player(setup, player.scorer().kernels().isa).bot().analyse(position);
            move = cancel_flag() ? RatedMove{} : rest.best;
        } else {
            move = line.size() < analysis.line.size() ? analysis.line[line.size()] : RatedMove{};
        }
    }
    return line;
}

}  // namespace

Json features_json(const Player& player, const Board& board) {
    Json features;
    for (const FeatureInfo& info : feature_catalogue()) {
        if (info.subject == Subject::Move || is_fact(info.feature)) continue;
        const int values = info.values(player.setup().rules.field.width);
        for (int column = 0; column < values; ++column) {
            const Probe probe{info.feature, column};
            features[name_of(probe)] = static_cast<int>(player.measure(probe, board));
        }
    }
    return features;
}

Json shares_json(const Player& player, const Board& board, Move move, const Facts& facts) {
    Json terms = Json::array();
    for (const Share& term : player.shares(board, move, facts)) {
        terms.push_back({{"name", term.name}, {"value", term.value}, {"share", term.share}});
    }
    return terms;
}

Json analyse(const Player& player, const Position& position) {
    const Setup& setup = player.setup();
    const ValueScale& scale = player.bot().scale();
    const SearcherKind& kind = kind_of(setup.bot);
    double expected = 0;
    for (int depth = 1; depth <= setup.bot.search.depth; ++depth) {
        expected += kind.cost(setup.bot.search, depth, setup.rules, position.pieces.size()).evaluations;
    }

    const Clock::time_point started = Clock::now();
    ProgressLine line;
    Json depths = Json::array();
    const Analysis last = player.bot().analyse(position, [&](const Analysis& analysis) {
        depths.push_back({{"depth", analysis.depth},
                          {"value", scale.in_weight_units(analysis.best.value)},
                          {"evaluations", analysis.evaluations},
                          {"seconds", seconds_since(started)},
                          {"move", move_json(setup.rules, position, analysis.best)}});
        if (kind.log != nullptr) {
            Json& pass = depths.back();
            pass["whole"] = analysis.is_whole;
            pass["log"] = kind.log(setup.rules, position, analysis, scale, pass["seconds"]);
        }
        const auto done = static_cast<double>(analysis.evaluations);
        const auto fraction =
            setup.bot.search.has_budget() ? std::nullopt : std::optional(std::min(done / expected, 1.0));
        line.update({done, "evaluations", fraction, fmt::format("depth {} done", analysis.depth)});
    });

    Json candidates = Json::array();
    for (const RatedMove& candidate : last.candidates) {
        Json& json = candidates.emplace_back(move_json(setup.rules, position, candidate));
        json["value"] = scale.in_weight_units(candidate.value);
        const Facts facts = facts_of(setup.rules, position, {candidate.move, candidate.flags});
        json["terms"] = shares_json(player, position.board, candidate.move, facts);
    }
    return {{"value", scale.in_weight_units(last.best.value)},
            {"move", move_json(setup.rules, position, last.best)},
            {"line", line_json(player, position, last)},
            {"fumen", fumen_json(position.board, setup.rules.field.width, last.best.move)},
            {"evaluations", last.evaluations},
            {"stopped", last.stopped.empty() ? Json() : Json(last.stopped)},
            {"candidates", std::move(candidates)},
            {"depths", std::move(depths)}};
}

}  // namespace minolab
