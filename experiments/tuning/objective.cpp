#include "experiments/tuning/objective.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

namespace minolab {
namespace {

Lifetimes lifetimes_of(GameScores games) {
    Lifetimes sums;
    for (const GameScore& game : games) {
        const auto lines = static_cast<double>(game.score);
        sums.lines += lines;
        sums.deaths += game.died ? 1 : 0;
        sums.finished_lines += game.died ? lines : 0;
        sums.unfinished += game.died ? 0 : 1;
        (game.died ? sums.finished_squares : sums.unfinished_squares) += lines * lines;
    }
    return sums;
}

}  // namespace

void to_json(Json& json, const GameScore& value) { json = Json::array({value.score, value.pieces, value.died}); }
void from_json(const Json& json, GameScore& value) { value = {json.at(0), json.at(1), json.at(2)}; }

std::vector<std::string> Objective::names() { return {"lines", "attack", "wins", "cheese"}; }

std::string Objective::quantity() const {
    return std::array{"lines a death", "attack a piece", "points a game",
                      "garbage rows a piece"}[static_cast<int>(kind)];
}

std::vector<double> Objective::samples(GameScores games) const {
    const std::size_t set = kind == Kind::Wins ? 2 : 1;
    const double whole = kind == Kind::Wins ? 4 : static_cast<double>(most_pieces);
    std::vector<double> values(games.size() / set);
    for (std::size_t i = 0; i < values.size() * set; ++i)
        values[i / set] += static_cast<double>(games[i].score) / whole;
    return values;
}

Merit Objective::merit(GameScores games) const {
    double pieces = 0;
    for (const GameScore& game : games) pieces += static_cast<double>(game.pieces);
    if (kind == Kind::Lines) {
        const Lifetimes sums = lifetimes_of(games);
        return {sums.lines / std::max(static_cast<double>(sums.deaths), 0.5), pieces};
    }
    const std::vector<double> values = samples(games);
    return {std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()), pieces};
}

Estimate Objective::estimate(GameScores games) const {
    if (kind == Kind::Lines) return direct_estimate(lifetimes_of(games));
    Estimate mean = mean_estimate(samples(games));
    if (kind == Kind::Wins && mean.low == mean.high && (mean.low == 0 || mean.low == 1)) {
        return proportion_estimate(mean.low == 0 ? 0 : games.size() / 2, games.size() / 2);
    }
    mean.low = std::max(mean.low, 0.0);
    if (kind == Kind::Wins) mean.high = std::min(mean.high, 1.0);
    return mean;
}

Estimate Objective::gain(GameScores first, GameScores second) const {
    if (kind == Kind::Lines) return ratio(estimate(first), estimate(second));
    std::vector<double> differences = samples(first);
    std::ranges::transform(differences, samples(second), differences.begin(), std::minus{});
    return mean_estimate(differences);
}

}  // namespace minolab
