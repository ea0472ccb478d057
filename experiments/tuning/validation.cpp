#include "experiments/tuning/validation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/statistics/ratings.hpp"

namespace minolab {
namespace {

Json gain_json(const Objective& objective, GameScores first, GameScores second) {
    const Estimate gain = objective.gain(first, second);
    Json json = figure_json(gain);
    json["verdict"] = gain.low > objective.no_gain()    ? "better"
                      : gain.high < objective.no_gain() ? "worse"
                                                        : "undecided";
    return json;
}

Json elo_json(GameScores games) {
    std::array<std::uint64_t, 5> pairs{};
    for (std::size_t i = 0; i + 1 < games.size(); i += 2)
        ++pairs.at(std::min<std::uint64_t>(games[i].score + games[i + 1].score, 4));
    const Estimate elo = elo_of(pairs);
    // It comes of a logarithm, whose last digits differ between maths libraries.
    return {{"value", rounded_json(elo.number())}, {"interval", elo.interval_json()}};
}

}  // namespace

Json figure_json(const Estimate& estimate) {
    return {{"value", estimate.value_json()}, {"interval", estimate.interval_json()}};
}

Validation::Validation(const Trial& winner, const BotSpec& start, bool ablates) : trials_{winner} {
    for (const TermSpec& term : winner.setup.bot.terms) {
        const std::string name = describe(term);
        if (!ablates || std::ranges::count(dropped_, name) > 0) continue;
        dropped_.push_back(name);
        for (TermSpec& other : trials_.emplace_back(winner).setup.bot.terms) {
            if (describe(other) == name) other.weight = 0;
        }
    }
    if (start == winner.setup.bot) return;
    start_ = trials_.size();
    trials_.emplace_back(winner).setup.bot = start;
}

Json Validation::validation_json(const Trials& played, const Objective& objective) const {
    Json json = {{"games", trials_[0].games}, {"seed", trials_[0].setup.seed.value}};
    json.update(figure_json(objective.estimate(played.scores(0))));
    json["start"] = figure_json(objective.estimate(played.scores(start_)));
    json["gain"] = gain_json(objective, played.scores(0), played.scores(start_));
    if (objective.kind == Objective::Kind::Wins) json["elo"] = elo_json(played.scores(0));
    return json;
}

Json Validation::ablation_json(const Trials& played, const Objective& objective) const {
    Json rows = Json::array();
    for (std::size_t i = 1; const std::string& name : dropped_) {
        Json& row = rows.emplace_back(Json{{"term", name}});
        row.update(figure_json(objective.estimate(played.scores(i))));
        row["gain"] = gain_json(objective, played.scores(i++), played.scores(0));
    }
    return rows;
}

}  // namespace minolab
