#include "experiments/survival/guided.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

constexpr std::size_t kWarmUpStages = 4;
/// With fewer, the spread among batches says too little to stop on.
constexpr std::size_t kFewestStages = 12;
/// If this many give nothing to estimate from, more would not either.
constexpr std::size_t kMostFruitlessStages = 64;

}  // namespace

Guided::Guided(const SharedPlayer& player, const Goal& goal, const Guidance& guidance)
    : goal_(goal), height_(player->setup().rules.field.height) {
    const Setup& setup = player->setup();
    if (setup.rules.solid_row_every > 0) {
        throw InputError(
            "--method guided needs a steady rate of deaths, and solid rows end every game; give --method direct");
    }
    guide_ = std::make_shared<const Guide>(guidance.guide ? *guidance.guide : default_guide(setup), setup.rules,
                                           player->scorer().kernels());
    for (int number = 0; number < guidance.ensembles; ++number)
        ensembles_.emplace_back(player, guide_, setup.seed.for_purpose(Purpose::Replication, number));
}

/// The warm-up grows with the run, so what is left of the empty board that it began on fades away.
std::size_t Guided::first_counted() const { return std::min(std::max(kWarmUpStages, stages_ / 4), stages_); }

Stage Guided::sum(std::size_t first, std::size_t end) const {
    Stage total;
    for (const Ensemble& ensemble : ensembles_) {
        for (const Stage& stage : ensemble.stages().subspan(first, end - first)) total.add(stage);
    }
    return total;
}

/// Each ensemble's counted stages, in runs of about equal length. The runs are long enough to be all but independent.
std::vector<Replicate> Guided::batches() const {
    constexpr std::size_t kWanted = 16;
    const std::size_t first = first_counted();
    const std::size_t each = std::clamp<std::size_t>((stages_ - first) / 2, 1, (kWanted - 1) / ensembles_.size() + 1);
    const std::uint64_t steps = sum(first, stages_).steps / ensembles_.size();
    std::vector<Replicate> batches(steps > 0 ? each * ensembles_.size() : 0);
    for (std::size_t i = 0; i < ensembles_.size() && steps > 0; ++i) {
        std::uint64_t before = 0;
        for (const Stage& stage : ensembles_[i].stages().subspan(first, stages_ - first)) {
            Replicate& batch = batches[i * each + std::min((before + stage.steps / 2) * each / steps, each - 1)];
            batch = {batch.lines + stage.lines, batch.deaths + stage.deaths};
            before += stage.steps;
        }
    }
    return batches;
}

Estimate Guided::estimate() const {
    const Estimate estimate = splitting_estimate(batches());
    return estimate.value ? estimate : poisson_estimate(sum(first_counted(), stages_).lines, 0);
}

Tally Guided::tally() const {
    const Stage total = sum(first_counted(), stages_);
    const auto whole = [](double sum) { return static_cast<std::uint64_t>(std::llround(sum)); };
    Tally tally{.lines = whole(total.lines),
                .pieces = total.steps,
                .deaths = whole(total.deaths),
                .evaluations = whole(total.evaluations),
                .holes = whole(total.holes)};
    std::ranges::transform(total.heights, tally.heights.begin(), whole);
    return tally;
}

/// An ensemble is still growing at first, so this errs low.
std::optional<double> Guided::work_to_estimate() const {
    double steps = 0;
    for (const Ensemble& ensemble : ensembles_) steps += static_cast<double>(ensemble.steps());
    if (stages_ > kWarmUpStages || steps == 0) return std::nullopt;
    return static_cast<double>((kWarmUpStages + 1) * ensembles_[0].length_of_stage(0) * ensembles_.size()) / steps;
}

bool Guided::is_settled() const { return stages_ >= kFewestStages; }

bool Guided::meets_goal() const {
    if (exact_stages_) return stages_ >= *exact_stages_;
    if (stages_ > kWarmUpStages && sum(0, stages_).pieces >= goal_.total.pieces) return true;
    if (!is_settled() || !goal_.precision) return false;
    const Estimate now = estimate();
    return now.relative_half_width() <= *goal_.precision ||
           (stages_ >= kMostFruitlessStages && now.value.value_or(0) == 0);
}

void Guided::count_finished() {
    const auto has_more = [&](const Ensemble& ensemble) { return ensemble.finished_stages() > stages_; };
    while (!is_enough_ && std::ranges::all_of(ensembles_, has_more)) {
        ++stages_;
        is_enough_ = meets_goal();
    }
}

void Guided::step(const Workers& workers, double seconds) {
    // Those that are behind go first, since the last may get no turn.
    std::vector<Ensemble*> order;
    for (Ensemble& ensemble : ensembles_) order.push_back(&ensemble);
    std::ranges::stable_sort(order, {}, &Ensemble::steps);
    workers.advance(std::vector<Task*>(order.begin(), order.end()), seconds);
    count_finished();
}

Progress Guided::progress() const {
    Progress progress{0, "pieces", {}, "warming up"};
    for (const Ensemble& ensemble : ensembles_) {
        for (const Stage& stage : ensemble.stages()) progress.done += static_cast<double>(stage.pieces);
    }
    if (goal_.total.pieces != kUnlimited)
        progress.fraction = std::min(progress.done / static_cast<double>(goal_.total.pieces), 1.0);
    if (stages_ <= kWarmUpStages) return progress;
    const Estimate now = estimate();
    const double half_width = now.relative_half_width();
    progress.note = "no death yet";
    if (!std::isfinite(half_width)) return progress;
    progress.note = fmt::format("{} lines a death +-{:.0f}%", brief(*now.value), 100 * half_width);
    if (goal_.precision) {
        const double by_spread =
            std::min({std::pow(*goal_.precision / half_width, 2), static_cast<double>(stages_) / kFewestStages, 1.0});
        progress.fraction = std::max(progress.fraction.value_or(0), by_spread);
    }
    return progress;
}

Json Guided::result() const {
    const Estimate lifetime = estimate();
    const Stage counted = sum(first_counted(), stages_);
    Json shares = Json::array();
    for (int height = 0; height <= height_ && counted.steps > 0; ++height)
        shares.push_back(rounded_json(counted.heights[height] / static_cast<double>(counted.steps)));
    return {{"lines_per_death", lifetime.value_json()},
            {"interval", lifetime.interval_json()},
            {"pieces", sum(0, stages_).pieces},
            {"guide", guide_->bot().name},
            {"steps", counted.steps},
            {"batches", batches().size()},
            {"settled", is_settled()},
            {"fatal_pieces", counted.fatal_pieces},
            {"height_shares", std::move(shares)}};
}

Json Guided::save() const {
    Json ensembles = Json::array();
    for (const Ensemble& ensemble : ensembles_) ensembles.push_back(ensemble.save());
    return {{"ensembles", std::move(ensembles)}};
}

void Guided::load(const Json& state) {
    expect_sound(state.at("ensembles").size() == ensembles_.size(), "ensembles");
    for (std::size_t i = 0; Ensemble & ensemble : ensembles_) ensemble.load(state["ensembles"].at(i++));
    count_finished();
}

Json Guided::work() const { return {{"stages", stages_}}; }

void Guided::limit_to(const Json& work) {
    exact_stages_ = work.at("stages").get<std::size_t>();
    is_enough_ = meets_goal();
}

}  // namespace minolab
