#include "experiments/tuning/tuning.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

/// For each point of the learning curve.
constexpr std::uint64_t kFewestLeaderGames = 100;

std::unique_ptr<Optimiser> make_optimiser(const TuningPlan& plan, const Genome& genome) {
    const auto make = std::array{make_cross_entropy, make_genetic, make_swarm}[static_cast<int>(plan.method)];
    return make(genome, plan.options, Draws(plan.start.seed.for_purpose(Purpose::Breeding)));
}

}  // namespace

Tuning::Tuning(TuningPlan plan, const Node& file, Isa isa)
    : plan_(std::move(plan)),
      isa_(isa),
      genome_(file),
      optimiser_(make_optimiser(plan_, genome_)),
      generations_(std::make_unique<Json>(Json::array())) {
    begin_stage();
}

Tuning::~Tuning() = default;

std::uint64_t Tuning::generations_done() const { return generations_->size(); }

bool Tuning::plays_itself() const {
    return plan_.method == TuningPlan::Method::Genetic && plan_.objective.kind == Objective::Kind::Wins &&
           !plan_.opponent;
}

Genes Tuning::winner() const {
    if (generations_done() == 0) return genome_.start();
    Genes genes = optimiser_->leader();
    if (plan_.method != TuningPlan::Method::Swarm || !genome_.is_linear() || plan_.start.bot.search.death) return genes;
    // A swarm's scale drifts. Like Dee's own weights, these are given with magnitudes that sum to 1.
    double sum = 0;
    for (const double gene : genes) sum += std::abs(gene);
    for (double& gene : genes) gene = sum == 0 ? 0 : rounded_to(gene / sum, 6) + 0.0;
    return genes;
}

Json Tuning::winner_file() const { return genome_.file_with(winner()); }

Trial Tuning::trial_of(const Genes& genes, std::uint64_t games, Seed seed) const {
    Trial trial{{plan_.start.bot, plan_.start.rules, seed}, games};
    if (plan_.objective.kind == Objective::Kind::Wins) trial.opponent = plan_.opponent.value_or(plan_.start.bot);
    if (genes == genome_.start()) return trial;
    BotSpec& bot = trial.setup.bot;
    try {
        BotSpec changed = bot;
        changed.terms =
            read_bot(Node::from_json(genome_.file_with(genes), ""), "", plan_.start.rules.field.width).terms;
        const Scoring scoring = changed.scoring(plan_.start.rules);
        [[maybe_unused]] const ValueScale checks_the_death_score(scoring, bot.search);
        bot.terms = scoring.specs();
    } catch (const InputError&) {
        bot.resigns = true;  // a curve has left the range of the scores
    }
    return trial;
}

std::vector<Trial> Tuning::candidates_trials() const {
    const Seed seed =
        plan_.start.seed.for_purpose(Purpose::Training, optimiser_->keeps_its_games() ? 0 : generations_done());
    const std::vector<Pairing> pairings = optimiser_->pairings();
    std::vector<Trial> own;
    for (const Genes& genes : optimiser_->candidates()) {
        own.push_back(trial_of(genes, pairings.empty() ? plan_.games : 0, seed));
    }
    if (!plays_itself()) {
        // Each plays once, with games enough for all its pairings.
        for (const auto& [first, second] : pairings) {
            for (const int one : {first, second}) own[one].games += plan_.games;
        }
        return own;
    }
    std::vector<Trial> matches;
    for (const auto& [first, second] : pairings) {
        Trial& match = matches.emplace_back(Trial{own[first].setup, plan_.games, own[second].setup.bot});
        match.setup.seed = seed.stream(matches.size()).for_purpose(Purpose::Training);
    }
    return matches;
}

void Tuning::begin_stage() {
    const Seed seed = plan_.start.seed;
    validation_.reset();
    if (generations_done() >= plan_.generations) {
        validation_.emplace(trial_of(winner(), plan_.validation_games, seed.for_purpose(Purpose::Validation)),
                            plan_.start.bot, plan_.ablates);
        trials_.emplace(validation_->trials(), plan_.objective, isa_);
        return;
    }
    std::vector<Trial> trials = candidates_trials();
    trials.insert(trials.begin(), trial_of(winner(), std::max(plan_.games, kFewestLeaderGames),
                                           seed.for_purpose(Purpose::Progress, generations_done())));
    trials_.emplace(std::move(trials), plan_.objective, isa_);
}

Marks Tuning::marks() const {
    Marks marks;
    std::vector<GameScores> unused;
    for (std::size_t i = 0, count = optimiser_->candidates().size(); i < count && !plays_itself(); ++i) {
        marks.merits.push_back(plan_.objective.merit(unused.emplace_back(trials_->scores(i + 1))));
    }
    const auto next_score = [&](int candidate) {
        return std::exchange(unused[candidate], unused[candidate].subspan(1)).front();
    };
    for (const auto& [first, second] : optimiser_->pairings()) {
        std::vector<int>& half_points = marks.half_points.emplace_back();
        for (std::uint64_t game = 0; game < plan_.games; ++game) {
            if (plays_itself()) {
                half_points.push_back(static_cast<int>(trials_->scores(marks.half_points.size())[game].score));
                continue;
            }
            // Bots that play alone meet by comparing a game of each.
            const GameScore a = next_score(first);
            const GameScore b = next_score(second);
            const auto order = std::pair(a.score, a.pieces) <=> std::pair(b.score, b.pieces);
            half_points.push_back(std::is_gt(order) ? 2 : std::is_eq(order) ? 1 : 0);
        }
    }
    return marks;
}

void Tuning::end_generation() {
    const Marks earned = marks();
    Json& row = generations_->emplace_back(Json{{"generation", generations_done() + 1},
                                                {"candidates", optimiser_->candidates().size()},
                                                {"games", trials_->games()},
                                                {"best", nullptr},
                                                {"median", nullptr},
                                                {"leader", figure_json(plan_.objective.estimate(trials_->scores(0)))}});
    std::vector<std::size_t> ranked(earned.merits.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::ranges::stable_sort(ranked, std::greater{}, [&](std::size_t candidate) { return earned.merits[candidate]; });
    const auto note = [&](const std::string& key, std::size_t candidate) {
        row[key] = rounded_json(earned.merits[candidate].value);
        if (plan_.objective.kind != Objective::Kind::Lines) return;
        // Without a death, its merit orders it but estimates nothing.
        const Estimate life = plan_.objective.estimate(trials_->scores(candidate + 1));
        if (!life.value) row[key + "_at_least"] = rounded_json(life.low);
    };
    if (!ranked.empty()) {
        note("best", ranked[0]);
        note("median", ranked[ranked.size() / 2]);
    }
    games_ += trials_->games();
    saved_validation_.reset();
    optimiser_->learn(earned, Draws(plan_.start.seed.for_purpose(Purpose::Breeding, generations_done())));
    begin_stage();
}

void Tuning::step(const Workers& workers, double seconds) {
    trials_->step(workers, seconds);
    if (trials_->is_finished() && !validation_) end_generation();
}

void Tuning::stop_searching() {
    if (validation_) return;
    plan_.generations = generations_done();
    begin_stage();
    if (saved_validation_) trials_->load(*saved_validation_);
}

Progress Tuning::progress() const {
    Progress progress{static_cast<double>(games_ + trials_->games_played()), "games"};
    const double part = static_cast<double>(trials_->games_played()) / static_cast<double>(trials_->games());
    if (plan_.generations != kLargestCount) {
        progress.fraction =
            (static_cast<double>(generations_done()) + part) / static_cast<double>(plan_.generations + 1);
    }
    progress.note = validation_ ? "validating" : fmt::format("generation {}", generations_done() + 1);
    if (generations_done() > 0 && generations_->back().at("leader").at("value").is_number()) {
        progress.note +=
            fmt::format(", {} {}", brief(generations_->back()["leader"]["value"]), plan_.objective.quantity());
    }
    return progress;
}

Json Tuning::result() const {
    const bool has_ablation = is_validated() && plan_.ablates;
    return {{"quantity", plan_.objective.quantity()},
            {"knobs", genome_.knobs().size()},
            {"games", games_ + (is_validated() ? trials_->games() : 0)},
            {"generations", *generations_},
            {"validation", is_validated() ? validation_->validation_json(*trials_, plan_.objective) : Json()},
            {"ablation", has_ablation ? validation_->ablation_json(*trials_, plan_.objective) : Json()}};
}

Json Tuning::save() const {
    return {{"generations", *generations_},
            {"optimiser", optimiser_->save()},
            {"is_validating", validation_.has_value()},
            {"trials", trials_->save()}};
}

void Tuning::load(const Json& state) {
    *generations_ = state.at("generations");
    expect_sound(generations_->is_array(), "generations");
    if (generations_done() > plan_.generations) {
        throw InputError(
            fmt::format("it already has {} generations; give --generations that many or more", generations_done()));
    }
    for (const Json& generation : *generations_) games_ += generation.at("games").get<std::uint64_t>();
    optimiser_->load(state.at("optimiser"));
    begin_stage();
    if (state.at("is_validating") == validation_.has_value()) {
        trials_->load(state.at("trials"));
    } else if (!validation_) {
        saved_validation_ = std::make_unique<Json>(state.at("trials"));
    }
    progress();  // which throws if a generation lacks what it shows
}

Json Tuning::work() const { return {{"generations", generations_done()}, {"validated", is_validated()}}; }

void Tuning::limit_to(const Json& work) {
    plan_.generations = parse_count(work.at("generations").dump(), 0);
    skips_validation_ = work.at("validated") == false;
    begin_stage();
}

}  // namespace minolab
