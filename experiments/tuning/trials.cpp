#include "experiments/tuning/trials.hpp"

#include <nlohmann/json.hpp>

#include "experiments/arena/game_group.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {
namespace {

/// Enough that a worker seldom runs out within a slice.
constexpr int kPartsAWorker = 48;

class SoloTrialGames final : public TrialGames {
public:
    SoloTrialGames(const SharedPlayer& player, const Objective& objective, std::uint64_t first, std::uint64_t count)
        : player_(player), group_(player), kind_(objective.kind) {
        for (std::uint64_t number = first; number < first + count; ++number) {
            Stream& stream = group_.streams.emplace_back(Stream::start(player->setup(), number));
            stream.limit = {.pieces = objective.most_pieces, .deaths = 1};
        }
    }

    Task& task() override { return group_; }
    bool has_begun() const override { return group_.streams.front().tally.pieces > 0; }

    std::vector<GameScore> take_scores() override {
        std::vector<GameScore> scores;
        for (const Stream& stream : group_.streams) {
            if (!stream.is_finished()) return {};
            const Tally& tally = stream.tally;
            const std::uint64_t score = kind_ == Objective::Kind::Lines    ? tally.lines
                                        : kind_ == Objective::Kind::Attack ? tally.attack
                                                                           : tally.feats.dug;
            scores.push_back({score, tally.pieces, tally.deaths > 0});
        }
        return scores;
    }

    void check(std::uint64_t /*first*/, std::uint64_t count) const override {
        expect_sound(group_.streams.size() == count, "trials");
        for (const Stream& stream : group_.streams) stream.check(player_->setup().rules);
    }

private:
    SharedPlayer player_;
    StreamGroup group_;
    Objective::Kind kind_;
};

class VersusTrialGames final : public TrialGames {
public:
    VersusTrialGames(SharedLineup lineup, std::uint64_t first, std::uint64_t count)
        : group_(std::move(lineup), first, first + count) {}

    Task& task() override { return group_; }
    bool has_begun() const override { return group_.has_begun(); }

    std::vector<GameScore> take_scores() override {
        std::vector<GameScore> scores;
        if (!group_.is_played()) return scores;
        for (const GameResult& game : group_.take_results()) {
            const SeatResult& own = *std::ranges::find(game.seats, 0, &SeatResult::entrant);
            scores.push_back({game.winner < 0 ? 1U : game.winner == 0 ? 2U : 0U, own.pieces, game.winner > 0});
        }
        return scores;
    }

    void check(std::uint64_t first, std::uint64_t count) const override {
        expect_sound(group_.first() == first && group_.end() == first + count, "trials");
    }

private:
    GameGroup group_;
};

}  // namespace

Trials::Trials(std::vector<Trial> trials, Objective objective, Isa isa)
    : trials_(std::move(trials)), objective_(objective), isa_(isa) {
    for (std::size_t number = 0; const Trial& trial : trials_) {
        const std::uint64_t each = std::clamp(trial.setup.games_at_once() / 2 * 2, 8, 512);
        for (std::uint64_t first = 0; first < trial.games; first += each) {
            parts_.push_back({number, first, std::min(each, trial.games - first)});
        }
        scores_.emplace_back(trial.games);
        games_ += trial.games;
        ++number;
    }
}

void Trials::begin(Part& part) const {
    const auto& [setup, games, opponent] = trials_[part.trial];
    if (!opponent) {
        part.running =
            std::make_unique<SoloTrialGames>(std::make_shared<Player>(setup, isa_), objective_, part.first, part.games);
        return;
    }
    Tournament match{setup.rules, {{"candidate", setup.bot}, {"opponent", *opponent}}, setup.seed};
    match.most_pieces = static_cast<int>(objective_.most_pieces);
    part.running = std::make_unique<VersusTrialGames>(std::make_shared<Lineup>(match, isa_), part.first, part.games);
}

void Trials::finish(Part& part, GameScores played) {
    expect_sound(played.size() == part.games, "trials");
    std::ranges::copy(played, &scores_[part.trial][part.first]);
    part.running.reset();
    part.is_played = true;
    games_played_ += part.games;
}

void Trials::step(const Workers& workers, double seconds) {
    std::vector<Task*> tasks;
    for (Part& part : parts_) {
        if (part.is_played || std::ssize(tasks) == kPartsAWorker * workers.count()) continue;
        if (!part.running) begin(part);
        tasks.push_back(&part.running->task());
    }
    workers.advance(tasks, seconds);
    for (Part& part : parts_) {
        if (!part.running) continue;
        if (const std::vector<GameScore> played = part.running->take_scores(); !played.empty()) finish(part, played);
    }
}

/// For each part: its scores, the state of its task, or null.
Json Trials::save() const {
    Json state = Json::array();
    for (const Part& part : parts_) {
        Json& saved = state.emplace_back();
        if (part.is_played) {
            const GameScores played = scores(part.trial).subspan(part.first, part.games);
            saved["scores"] = std::vector(played.begin(), played.end());
        } else if (part.running && part.running->has_begun()) {
            saved["task"] = part.running->task().save();
        }
    }
    return state;
}

void Trials::load(const Json& state) {
    expect_sound(state.size() == parts_.size(), "trials");
    for (std::size_t i = 0; Part & part : parts_) {
        const Json& saved = state.at(i++);
        if (saved.contains("scores")) {
            finish(part, saved["scores"].get<std::vector<GameScore>>());
        } else if (!saved.is_null()) {
            begin(part);
            part.running->task().load(saved.at("task"));
            part.running->check(part.first, part.games);
        }
    }
}

}  // namespace minolab
