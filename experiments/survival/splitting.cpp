#include "experiments/survival/splitting.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/survival/splitting_pilot.hpp"

namespace minolab {
namespace {

/// With fewer, the spread among replications says too little to stop on.
constexpr std::size_t kFewestReplications = 20;
/// If this many give nothing to estimate from, more would not either.
constexpr std::size_t kMostFruitless = 100;
constexpr std::size_t kFewestToGuess = 5;
constexpr int kSparesAWorker = 10;

}  // namespace

std::span<const ReplicationResult> Splitting::replications() const {
    return std::span(finished_).first(counted_).subspan(std::min(counted_, kPilotStages));
}

std::uint64_t Splitting::pieces() const {
    std::uint64_t pieces = 0;
    for (const ReplicationResult& one : std::span(finished_).first(counted_)) pieces += one.pieces;
    return pieces;
}

SplittingPlan Splitting::plan() const {
    return plan_after(player_->setup(), std::span(finished_).first(std::min(finished_.size(), kPilotStages)));
}

Estimate Splitting::estimate() const {
    std::vector<Replicate> replicates;
    for (const ReplicationResult& one : replications()) {
        replicates.push_back({static_cast<double>(one.ordinary.lines), one.deaths});
    }
    const Estimate estimate = splitting_estimate(replicates);
    if (estimate.value) return estimate;
    // No trial died, so all that is known is the bound from ordinary play.
    const Tally ordinary = tally();
    return poisson_estimate(static_cast<double>(ordinary.lines), ordinary.deaths);
}

Tally Splitting::tally() const {
    Tally sum;
    for (const ReplicationResult& one : replications()) sum.add(one.ordinary);
    return sum;
}

std::uint64_t Splitting::deaths_seen() const {
    std::uint64_t deaths = 0;
    for (const ReplicationResult& one : replications())
        deaths += one.deaths > 0 && !one.successes.empty() ? one.successes.back() : 0;
    return deaths;
}

bool Splitting::meets_goal() const {
    if (exact_count_) return counted_ >= *exact_count_;
    const std::size_t count = replications().size();
    if (count >= 2 && goal_.total.pieces != kUnlimited && pieces() >= goal_.total.pieces) return true;
    if (count < kFewestReplications || !goal_.precision) return false;
    const Estimate now = estimate();
    return now.relative_half_width() <= *goal_.precision || (count >= kMostFruitless && now.value.value_or(0) == 0);
}

/// In all, as far as can be told yet; infinite if only time will end the run.
double Splitting::replications_needed() const {
    const auto count = static_cast<double>(replications().size());
    double needed = exact_count_ ? static_cast<double>(*exact_count_) - kPilotStages : INFINITY;
    if (goal_.total.pieces != kUnlimited) {
        needed = std::min(needed, count * static_cast<double>(goal_.total.pieces) / static_cast<double>(pieces() + 1));
    }
    if (!goal_.precision) return needed;
    const double by_spread =
        count < kFewestToGuess ? 0 : count * std::pow(estimate().relative_half_width() / *goal_.precision, 2);
    return std::min(needed, std::max<double>(by_spread, kFewestReplications));
}

void Splitting::count_finished() {
    while (!under_way_.empty() && under_way_.front().is_finished()) {
        finished_.push_back(under_way_.front().result());
        under_way_.pop_front();
    }
    while (!is_enough_ && counted_ < finished_.size()) {
        ++counted_;
        is_enough_ = meets_goal();
    }
}

void Splitting::step(const Workers& workers, double seconds) {
    // Spares keep a worker busy when its replication ends within the slice. Each pilot stage needs the one before.
    const bool in_pilot = finished_.size() < kPilotStages;
    const double left = replications_needed() - static_cast<double>(replications().size());
    const double wanted = in_pilot ? 1 : std::clamp<double>(left, workers.count(), kSparesAWorker * workers.count());
    std::vector<Task*> tasks;
    for (Replication& replication : under_way_) {
        if (!replication.is_finished()) tasks.push_back(&replication);
    }
    while (static_cast<double>(tasks.size()) < wanted) {
        const std::size_t number = finished_.size() + under_way_.size();
        const Seed seed = player_->setup().seed.for_purpose(in_pilot ? Purpose::Pilot : Purpose::Replication, number);
        tasks.push_back(&under_way_.emplace_back(player_, plan(), seed));
    }
    workers.advance(tasks, seconds);
    count_finished();
}

Progress Splitting::progress() const {
    Progress progress{static_cast<double>(pieces()), "pieces"};
    for (const Replication& replication : under_way_) progress.done += static_cast<double>(replication.result().pieces);
    const std::size_t count = replications().size();
    const Estimate now = estimate();
    const double half_width = now.relative_half_width();
    progress.note = counted_ < kPilotStages ? "pilot run" : fmt::format("{} replications", count);
    if (count < kFewestToGuess || !std::isfinite(half_width)) return progress;
    progress.note += fmt::format(", {} lines a death +-{:.0f}%", brief(*now.value), 100 * half_width);
    progress.fraction = std::min(static_cast<double>(count) / replications_needed(), 1.0);
    return progress;
}

/// How often each level is reached, a line, over all replications.
Json Splitting::ladder_json() const {
    const SplittingPlan used = plan();
    std::vector<double> reached(used.rungs.levels.size() + 1);
    for (const ReplicationResult& one : replications()) {
        auto times = static_cast<double>(one.entries);
        reached[0] += times;
        for (std::size_t i = 0; i < one.successes.size(); ++i) {
            times *= static_cast<double>(one.successes[i]) / static_cast<double>(used.rungs.trials);
            reached[i + 1] += times;
        }
    }
    const auto lines = static_cast<double>(tally().lines);
    Json ladder = Json::array();
    for (std::size_t i = 0; i < reached.size() && !replications().empty(); ++i) {
        const int level = i == 0 ? used.entry : used.rungs.levels[i - 1];
        ladder.push_back({{"level", level == kDeathLevel ? Json("death") : Json(level)},
                          {"chance", i == 0 ? Json() : Json(reached[i] / reached[i - 1])},
                          {"per_line", reached[i] / lines}});
    }
    return ladder;
}

Json Splitting::result() const {
    const Estimate lifetime = estimate();
    Json plan_json;
    if (counted_ >= kPilotStages) {
        const SplittingPlan used = plan();
        plan_json = {{"calm", used.rungs.calm},
                     {"entry", used.entry},
                     {"trials", used.rungs.trials},
                     {"whole_games", used.limit.deaths != kUnlimited}};
    }
    return {{"lines_per_death", lifetime.value_json()},
            {"interval", lifetime.interval_json()},
            {"pieces", pieces()},
            {"replications", replications().size()},
            {"plan", plan_json},
            {"ladder", ladder_json()}};
}

Json Splitting::save() const {
    Json under_way = Json::array();
    for (const Replication& replication : under_way_) under_way.push_back(replication.save());
    return {{"finished", finished_}, {"under_way", std::move(under_way)}};
}

void Splitting::load(const Json& state) {
    state.at("finished").get_to(finished_);
    for (std::size_t number = 0; const ReplicationResult& one : finished_) {
        const Rungs rungs =
            plan_after(player_->setup(), std::span(finished_).first(std::min(number++, kPilotStages))).rungs;
        expect_sound(one.ordinary.pieces > 0 && one.successes.size() <= rungs.levels.size() && one.deaths >= 0 &&
                         (one.deaths == 0 || one.successes.size() == rungs.levels.size()),
                     "replications");
    }
    for (const Json& replication : state.at("under_way")) {
        under_way_.emplace_back(player_).load(replication);
        expect_sound(under_way_.back().follows(plan()), "replications");
    }
    count_finished();
}

Json Splitting::work() const { return {{"replications_with_pilot", counted_}}; }

void Splitting::limit_to(const Json& work) {
    exact_count_ = work.at("replications_with_pilot").get<std::size_t>();
    is_enough_ = meets_goal();
}

}  // namespace minolab
