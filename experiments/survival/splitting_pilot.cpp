#include "experiments/survival/splitting_pilot.hpp"

#include <cmath>
#include <numeric>

namespace minolab {
namespace {

/// Enough for the stack to forget that it started empty.
constexpr std::uint64_t kWarmUp = 200;
constexpr std::uint64_t kFewestSurveyDeaths = 3;
/// In pieces.
constexpr double kLongestWholeGame = 2000;
/// The part of ordinary play that should stand at the entry level or above.
constexpr double kEntryTail = 0.03;
/// A level is worth its own trials only if it is passed at most this often.
constexpr double kEasiestLevel = 0.5;
/// The relative variance that a replication would have if its trials shared no ancestors.
constexpr double kNominalVariance = 0.004;

/// Small replications are skewed and flatter the bot, so a level gets as many trials as a move's cost allows.
double most_trials(const Setup& setup) { return std::clamp(4e6 / setup.evaluations_per_move(), 400.0, 5000.0); }

/// A window after a warm-up is a fair sample only if the game has no seasons. Where games are short enough to play
/// whole, that is done instead, which is exact whatever they are like.
void set_ordinary_play(SplittingPlan& plan, const Setup& setup, double moves, const Tally& survey) {
    const double game_length = static_cast<double>(survey.pieces) / static_cast<double>(survey.deaths);
    const bool plays_whole_games = survey.deaths >= kFewestSurveyDeaths && game_length <= kLongestWholeGame;
    const double each = plays_whole_games ? 4 * game_length : 5 * kWarmUp;
    plan.streams = static_cast<std::uint64_t>(std::clamp<double>(moves / each, 1, setup.games_at_once()));
    const double share = moves / static_cast<double>(plan.streams);
    plan.warm_up = plays_whole_games ? 0 : kWarmUp;
    plan.limit = plays_whole_games ? Limit{.deaths = static_cast<std::uint64_t>(std::ceil(share / game_length))}
                                   : Limit{.pieces = static_cast<std::uint64_t>(std::ceil(share))};
}

SplittingPlan survey_plan(const Setup& setup) {
    SplittingPlan plan;
    set_ordinary_play(plan, setup, 5 * most_trials(setup), {});
    return plan;
}

/// Calm is the median height, which trials soon return to. The entry is rare, but was seen.
SplittingPlan rehearsal_plan(const Setup& setup, const Tally& survey) {
    const int top = setup.rules.field.height;
    const auto part_from = [&](int height) {
        const std::uint64_t moves =
            std::accumulate(survey.heights.begin() + height, survey.heights.end(), survey.deaths);
        return static_cast<double>(moves) / static_cast<double>(survey.pieces);
    };
    SplittingPlan plan = survey_plan(setup);
    int& calm = plan.rungs.calm;
    while (calm + 1 < top && part_from(calm + 1) > 0.5) ++calm;
    plan.entry = calm + 1;
    while (plan.entry < top && part_from(plan.entry) > kEntryTail && part_from(plan.entry + 1) > kEntryTail / 10)
        ++plan.entry;

    for (int level = plan.entry + 1; level <= top; ++level) plan.rungs.levels.push_back(level);
    plan.rungs.levels.push_back(kDeathLevel);
    plan.rungs.trials = static_cast<std::uint64_t>(most_trials(setup) / 4);
    return plan;
}

SplittingPlan final_plan(const Setup& setup, SplittingPlan plan, const Tally& survey,
                         const ReplicationResult& rehearsal) {
    const Rungs tried = plan.rungs;
    plan.rungs.levels.clear();
    double variance = 0;  // relative, of one trial a level
    double chance = 1;    // since the last level that was kept
    for (std::size_t i = 0; i < tried.levels.size(); ++i) {
        // Where the rehearsal died out, take it that one trial got through.
        const std::uint64_t successes =
            std::max<std::uint64_t>(i < rehearsal.successes.size() ? rehearsal.successes[i] : 0, 1);
        chance *= static_cast<double>(successes) / static_cast<double>(tried.trials);
        if (chance > kEasiestLevel && tried.levels[i] != kDeathLevel) continue;
        plan.rungs.levels.push_back(tried.levels[i]);
        variance += (1 - chance) / chance;
        chance = 1;
    }
    const double trials = std::min(std::max(variance / kNominalVariance, 400.0), most_trials(setup));
    plan.rungs.trials = static_cast<std::uint64_t>(trials);

    const double moves_an_entry = static_cast<double>(rehearsal.ordinary.pieces) /
                                  static_cast<double>(std::max<std::uint64_t>(rehearsal.entries, 1));
    set_ordinary_play(plan, setup, trials / 4 * std::clamp(moves_an_entry, 10.0, 400.0), survey);
    return plan;
}

}  // namespace

SplittingPlan plan_after(const Setup& setup, std::span<const ReplicationResult> pilots) {
    if (pilots.empty()) return survey_plan(setup);
    const SplittingPlan rehearsal = rehearsal_plan(setup, pilots[0].ordinary);
    return pilots.size() == 1 ? rehearsal : final_plan(setup, rehearsal, pilots[0].ordinary, pilots[1]);
}

}  // namespace minolab
