#include "experiments/regret/tally.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"

namespace minolab {
namespace {

/// A small board comes up again and again, and is kept once.
void note_mistake(std::vector<JudgedPosition>& mistakes, const JudgedPosition& position, const JudgedMove& move) {
    constexpr std::size_t kKeptMistakes = 3;
    const auto place =
        std::ranges::find_if(mistakes, [&](const JudgedPosition& one) { return one.moves[0].loss < move.loss; });
    const auto is_same = [&](const JudgedPosition& one) {
        return std::tie(one.board, one.queue, one.held) == std::tie(position.board, position.queue, position.held);
    };
    if (place - mistakes.begin() == kKeptMistakes || std::ranges::any_of(mistakes, is_same)) return;
    mistakes.insert(place, position)->moves = {move};
    if (mistakes.size() > kKeptMistakes) mistakes.pop_back();
}

Json judged_action_json(Action action) {
    return {{"cells", cells_json(action.move)},
            {"hold", action.flags.use == Use::Hold},
            {"skip", action.flags.use == Use::Skip}};
}

}  // namespace

MINOLAB_JSON_MEMBERS(ClusterMean, clusters, sum, weight, sum_squares, products, weight_squares)
MINOLAB_JSON_MEMBERS(RowTally, loss, erring, over_first, over_previous, seconds, evaluations, mistakes)
MINOLAB_JSON_MEMBERS(RegretTally, games, positions, stakes, rows)

void RegretTally::add(std::span<const JudgedPosition> game) {
    ++games;
    positions += game.size();
    for (const JudgedPosition& position : game) stakes += position.weight * position.stake;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        RowTally& row = rows[i];
        const auto add_to = [&](ClusterMean& mean, auto value_of) {
            ClusterMean::Cluster cluster;
            for (const JudgedPosition& position : game) cluster.add(value_of(position.moves), position.weight);
            mean.add(cluster);
        };
        add_to(row.loss, [&](const auto& moves) { return moves[i].loss; });
        add_to(row.erring, [&](const auto& moves) { return moves[i].loss > 0 ? 1 : 0; });
        add_to(row.over_first, [&](const auto& moves) { return moves[i].loss - moves[0].loss; });
        add_to(row.over_previous, [&](const auto& moves) { return moves[i].loss - moves[i == 0 ? 0 : i - 1].loss; });
        add_to(row.seconds, [&](const auto& moves) { return moves[i].seconds; });
        for (const JudgedPosition& position : game) {
            const JudgedMove& move = position.moves[i];
            row.evaluations += position.weight * static_cast<double>(move.evaluations);
            if (move.loss > 0) note_mistake(row.mistakes, position, move);
        }
    }
}

void check_judged(const JudgedPosition& position, std::size_t moves, const Rules& rules) {
    expect_sound(position.moves.size() == moves && position.weight >= 1, "positions");
    check_action(position.best, rules);
    for (const JudgedMove& move : position.moves) check_action(move.action, rules);
}

void RegretTally::check(const PanelPlan& plan) const {
    expect_sound(rows.size() == plan.rows.size() && games <= positions, "rows");
    for (const RowTally& row : rows) {
        for (const ClusterMean* mean : {&row.loss, &row.erring, &row.over_first, &row.over_previous, &row.seconds}) {
            expect_sound(mean->clusters == static_cast<double>(games) && mean->weight >= mean->clusters, "sums");
        }
        for (const JudgedPosition& mistake : row.mistakes) check_judged(mistake, 1, plan.judge.rules);
    }
}

Json RegretTally::row_json(std::size_t row, std::span<const std::size_t> numbers) const {
    const RowTally& tally = rows[row];
    const double stake = stakes / tally.loss.weight;
    const Estimate regret = tally.loss.positive_estimate(stake);
    const Estimate erring = tally.erring.positive_estimate(1);
    Estimate agreement{std::nullopt, std::max(1 - erring.high, 0.0), 1 - erring.low};
    if (erring.value) agreement.value = 1 - *erring.value;
    const Estimate seconds = tally.seconds.positive_estimate(0);
    const auto over = [&](std::size_t other, const ClusterMean& mean) {
        const Estimate gap = row == 0 ? Estimate{} : mean.estimate(stake);
        return Json{{"row", row == 0 ? Json() : Json(numbers[other])},
                    {"value", gap.value_json()},
                    {"interval", gap.interval_json()}};
    };
    return {{"regret", regret.value_json()},
            {"interval", regret.interval_json()},
            {"agreement", agreement.value_json()},
            {"agreement_interval", agreement.interval_json()},
            {"over_first", over(0, tally.over_first)},
            {"over_previous", over(row - 1, tally.over_previous)},
            {"ms_per_move", games == 0 ? Json() : Json(1e3 * tally.seconds.mean())},
            {"ms_per_move_interval", Estimate{{}, 1e3 * seconds.low, 1e3 * seconds.high}.interval_json()},
            {"evaluations_per_move", games == 0 ? Json() : rounded_json(tally.evaluations / tally.loss.weight)},
            {"positions", positions},
            {"games", games},
            {"moves_per_game", games == 0 ? Json() : rounded_json(tally.loss.weight / static_cast<double>(games))}};
}

Json RegretTally::mistakes_json(std::size_t row) const {
    Json list = Json::array();
    for (const JudgedPosition& position : rows[row].mistakes) {
        list.push_back({{"loss", rounded_json(position.moves[0].loss)},
                        {"board", position.board},
                        {"queue", position.queue},
                        {"held", position.held.empty() ? Json() : Json(position.held)},
                        {"played", judged_action_json(position.moves[0].action)},
                        {"best", judged_action_json(position.best)}});
    }
    return list;
}

}  // namespace minolab
