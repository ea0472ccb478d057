#include "experiments/tuning/trials.hpp"

#include <nlohmann/json.hpp>

#include "experiments/arena/game_group.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {
namespace {

/// Enough that a worker seldom runs out within a slice.
constexpr int kPartsAWorker = 48;

bool has_begun(const Task& task) {
    if (const auto* matches = dynamic_cast<const GameGroup*>(&task)) return matches->has_begun();
    return dynamic_cast<const StreamGroup&>(task).streams.front().tally.pieces > 0;
}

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

GameScores Trials::scores(std::size_t trial) const { return scores_[trial]; }

std::span<GameScore> Trials::scores_of(const Part& part) {
    return std::span(scores_[part.trial]).subspan(part.first, part.games);
}

std::unique_ptr<Task> Trials::task_for(const Part& part) const {
    const auto& [setup, games, opponent] = trials_[part.trial];
    if (opponent) {
        Tournament match{setup.rules, {{"candidate", setup.bot}, {"opponent", *opponent}}, setup.seed};
        match.most_pieces = static_cast<int>(objective_.most_pieces);
        return std::make_unique<GameGroup>(std::make_shared<Lineup>(match, isa_), part.first, part.first + part.games);
    }
    auto group = std::make_unique<StreamGroup>(std::make_shared<Player>(setup, isa_));
    group->streams.reserve(part.games);
    for (std::uint64_t number = part.first; number < part.first + part.games; ++number) {
        group->streams.emplace_back(Stream::start(setup, number)).limit = {.pieces = objective_.most_pieces,
                                                                           .deaths = 1};
    }
    return group;
}

void Trials::step(const Workers& workers, double seconds) {
    std::vector<Task*> tasks;
    for (Part& part : parts_) {
        if (part.is_played || std::ssize(tasks) == kPartsAWorker * workers.count()) continue;
        if (!part.task) part.task = task_for(part);
        tasks.push_back(part.task.get());
    }
    workers.advance(tasks, seconds);
    for (Part& part : parts_) {
        if (part.task) collect(part);
    }
}

/// Does nothing unless all its games are over.
void Trials::collect(Part& part) {
    if (auto* matches = dynamic_cast<GameGroup*>(part.task.get())) {
        if (!matches->is_played()) return;
        std::ranges::transform(matches->take_results(), scores_of(part).begin(), [](const GameResult& game) {
            const SeatResult& own = *std::ranges::find(game.seats, 0, &SeatResult::entrant);
            return GameScore{game.winner < 0 ? 1U : game.winner == 0 ? 2U : 0U, own.pieces, game.winner > 0};
        });
    } else {
        const std::vector<Stream>& streams = dynamic_cast<StreamGroup&>(*part.task).streams;
        if (!std::ranges::all_of(streams, &Stream::is_finished)) return;
        std::ranges::transform(streams, scores_of(part).begin(), [&](const Stream& stream) {
            const Tally& tally = stream.tally;
            return GameScore{objective_.kind == Objective::Kind::Lines ? tally.lines : tally.attack, tally.pieces,
                             tally.deaths > 0};
        });
    }
    part.task.reset();
    part.is_played = true;
    games_played_ += part.games;
}

/// For each part: its scores, the state of its task, or null.
Json Trials::save() const {
    Json state = Json::array();
    for (const Part& part : parts_) {
        Json& saved = state.emplace_back();
        if (part.is_played) {
            const GameScores played = scores(part.trial).subspan(part.first, part.games);
            saved["scores"] = std::vector(played.begin(), played.end());
        } else if (part.task && has_begun(*part.task)) {
            saved["task"] = part.task->save();
        }
    }
    return state;
}

void Trials::load(const Json& state) {
    expect_sound(state.size() == parts_.size(), "trials");
    for (std::size_t i = 0; Part & part : parts_) {
        const Json& saved = state.at(i++);
        if (saved.is_null()) continue;
        if (saved.contains("scores")) {
            const auto played = saved["scores"].get<std::vector<GameScore>>();
            expect_sound(played.size() == part.games, "trials");
            std::ranges::copy(played, scores_of(part).begin());
            part.is_played = true;
            games_played_ += part.games;
            continue;
        }
        part.task = task_for(part);
        part.task->load(saved.at("task"));
        if (const auto* matches = dynamic_cast<const GameGroup*>(part.task.get())) {
            expect_sound(matches->first() == part.first && matches->end() == part.first + part.games, "trials");
        } else {
            const std::vector<Stream>& streams = dynamic_cast<StreamGroup&>(*part.task).streams;
            expect_sound(streams.size() == part.games, "trials");
            for (const Stream& stream : streams) stream.check(trials_[part.trial].setup.rules);
        }
    }
}

}  // namespace minolab
