#include "experiments/regret/regret.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "search/base/error.hpp"

namespace minolab {

void Regret::Sitting::take_whole_games() {
    while (waiting.contains(tally.games) && waiting.at(tally.games).size() <= wanted - tally.positions) {
        tally.add(waiting.extract(tally.games).mapped());
    }
}

RegretTally Regret::Sitting::total() const {
    RegretTally all = tally;
    if (is_finished() && tally.positions < wanted)
        all.add(std::span(waiting.at(tally.games)).first(wanted - tally.positions));
    return all;
}

Regret::Regret(std::vector<PanelPlan> plans, const std::vector<Setup>& rows, Isa isa, std::uint64_t positions)
    : row_count_(rows.size()) {
    std::vector<std::vector<std::size_t>> numbers(plans.size());
    for (std::size_t number = 0; const Setup& row : rows) {
        const auto plan = std::ranges::find_if(plans, [&](const PanelPlan& one) {
            return one.judge.rules == row.rules && one.played_by.rules == row.rules && one.judge.seed == row.seed;
        });
        if (plan == plans.end()) throw InputError(fmt::format("row {} has no judge under its rules", number + 1));
        plan->rows.push_back(row);
        numbers[plan - plans.begin()].push_back(number++);
    }
    for (std::size_t i = 0; i < plans.size(); ++i) {
        sittings_.push_back({std::make_shared<const Panel>(std::move(plans[i]), isa), numbers[i], positions});
        sittings_.back().tally.rows.resize(numbers[i].size());
    }
}

bool Regret::is_finished() const { return std::ranges::all_of(sittings_, &Sitting::is_finished); }

void Regret::step(const Workers& workers, double seconds) {
    Sitting& sitting = *std::ranges::min_element(
        sittings_, {}, [](const Sitting& one) { return std::pair(one.is_finished(), one.tally.positions); });
    const RegretTally& tally = sitting.tally;

    // The first games that are missing, dealt round. They are about as many as are still needed, at the rate so far.
    constexpr double kMostGamesATask = 1000;
    const double positions_a_game = static_cast<double>(tally.positions + 16) / static_cast<double>(tally.games + 1);
    const double needed = static_cast<double>(sitting.wanted - tally.positions) / positions_a_game + 1;
    const auto span = static_cast<std::size_t>(std::min(needed, kMostGamesATask * workers.count()));
    std::vector<Judging> tasks(std::min<std::size_t>(workers.count(), span), Judging(sitting.panel));
    for (std::size_t ahead = 0, dealt = 0; ahead < span; ++ahead) {
        if (!sitting.waiting.contains(tally.games + ahead))
            tasks[dealt++ % tasks.size()].wanted.push_back(tally.games + ahead);
    }
    std::vector<Task*> list(tasks.size());
    std::ranges::transform(tasks, list.begin(), [](Judging& task) { return &task; });
    workers.advance(list, seconds);
    for (Judging& task : tasks) sitting.waiting.merge(task.judged);
    sitting.take_whole_games();
}

Progress Regret::progress() const {
    Progress progress{0, "positions"};
    double wanted = 0;
    for (const Sitting& sitting : sittings_) {
        progress.done += static_cast<double>(sitting.is_finished() ? sitting.wanted : sitting.tally.positions);
        wanted += static_cast<double>(sitting.wanted);
    }
    if (sittings_[0].wanted != UINT64_MAX) progress.fraction = progress.done / wanted;
    return progress;
}

Json Regret::result() const {
    std::vector<Json> rows(row_count_);
    std::vector<Json> mistakes;
    for (const Sitting& sitting : sittings_) {
        const RegretTally total = sitting.total();
        for (std::size_t i = 0; i < sitting.numbers.size(); ++i) {
            rows[sitting.numbers[i]] = total.row_json(i, sitting.numbers);
            for (const Json& mistake : total.mistakes_json(i))
                mistakes.emplace_back(Json{{"row", sitting.numbers[i]}}).update(mistake);
        }
    }
    std::ranges::stable_sort(mistakes, std::greater{},
                             [](const Json& mistake) { return mistake["loss"].get<double>(); });
    return {{"rows", rows}, {"mistakes", mistakes}};
}

Json Regret::save() const {
    Json state = Json::array();
    for (const Sitting& sitting : sittings_) state.push_back({{"tally", sitting.tally}, {"waiting", sitting.waiting}});
    return state;
}

void Regret::load(const Json& state) {
    for (std::size_t i = 0; Sitting & sitting : sittings_) {
        const Json& saved = state.at(i++);
        const PanelPlan& plan = sitting.panel->plan();
        saved.at("tally").get_to(sitting.tally);
        saved.at("waiting").get_to(sitting.waiting);
        sitting.tally.check(plan);
        for (const auto& [number, game] : sitting.waiting) {
            expect_sound(!game.empty(), "games");
            for (const JudgedPosition& position : game) check_judged(position, plan.rows.size(), plan.judge.rules);
        }
        if (sitting.tally.positions > sitting.wanted) {
            throw InputError(fmt::format("it has {} positions already; ask for at least that many",
                                         with_commas(sitting.tally.positions)));
        }
        sitting.take_whole_games();
    }
}

Json Regret::work() const {
    Json positions = Json::array();
    for (const Sitting& sitting : sittings_) positions.push_back(sitting.total().positions);
    return {{"positions", positions}};
}

void Regret::limit_to(const Json& work) {
    for (std::size_t i = 0; Sitting & sitting : sittings_) work.at("positions").at(i++).get_to(sitting.wanted);
}

}  // namespace minolab
