#include "experiments/arena/arena.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/match_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/statistics/statistics.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

constexpr std::uint64_t kMostListedForfeits = 1000;

std::uint64_t rounded_up(std::uint64_t count, std::uint64_t step) { return (count + step - 1) / step * step; }

bool is_forfeit(const SeatResult& seat) { return seat.loss >= Loss::Crashed; }

Json game_row(const GameResult& game) {
    Json json;
    json["game"] = game.number + 1;
    json["rounds"] = game.rounds;
    json["winner"] = game.winner < 0 ? Json() : Json(game.winner);
    for (const SeatResult& seat : game.seats) json["seats"].push_back(seat.entrant);
    for (const SeatResult& seat : game.seats)
        json["ended_by"].push_back(seat.loss == Loss::None ? Json() : Json(name_of(seat.loss)));
    return json;
}

}  // namespace

Arena::Arena(SharedLineup lineup, ArenaGoal goal, std::function<void(const GameResult&)> on_game)
    : lineup_(std::move(lineup)), goal_(std::move(goal)), on_game_(std::move(on_game)), standings_(*lineup_) {
    goal_.games = rounded_up(goal_.games, lineup_->tournament().seats);
    if (goal_.sprt && standings_.entrants.size() != 2) {
        throw InputError(fmt::format("--sprt tests one bot against another, and there are {}; give two",
                                     standings_.entrants.size()));
    }
}

const MatchLog* Arena::log_of(std::uint64_t game) const {
    const auto found = std::ranges::find(kept_, game, &GameResult::number);
    return found == kept_.end() || found->log.empty() ? nullptr : &found->log;
}

/// Long groups keep their lanes full. They begin short, since a run may be stopped at any time, and end short, so that
/// the workers finish together.
std::uint64_t Arena::group_size(std::uint64_t first, int workers) const {
    const std::uint64_t at_once = lineup_->games_at_once();
    const std::uint64_t left = goal_.games - first;
    const std::uint64_t size = std::min({8 * at_once, std::max(first / workers / 2, at_once / 8), left / workers / 2});
    const std::uint64_t least = std::clamp<std::uint64_t>(goal_.games / workers / 2, 1, at_once / 8 + 1);
    return std::min(rounded_up(std::max(size, least), lineup_->tournament().seats), left);
}

void Arena::step(const Workers& workers, double seconds) {
    std::vector<Task*> tasks;
    for (GameGroup& group : groups_) {
        if (!group.is_played() && group.first() < goal_.games) tasks.push_back(&group);
    }
    const auto next = [&] { return groups_.empty() ? standings_.games : groups_.back().end(); };
    while (std::ssize(tasks) < 8L * workers.count() && next() < goal_.games) {
        tasks.push_back(
            &groups_.emplace_back(lineup_, next(), next() + group_size(next(), workers.count()), goal_.logged));
    }
    workers.advance(tasks, seconds);

    const std::size_t seats = lineup_->tournament().seats;
    for (; !groups_.empty(); groups_.pop_front()) {
        const std::vector<GameResult> results = groups_.front().take_results();
        for (std::size_t at = 0; at < results.size() && !is_finished(); at += seats) count({&results[at], seats});
        if (is_finished()) return groups_.clear();
        if (!groups_.front().is_played()) return;
    }
}

void Arena::count(std::span<const GameResult> set) {
    standings_.add(set, lineup_->fixture_of(set.front().number));
    for (const GameResult& game : set) {
        const bool keeps_forfeit = forfeits_kept_ < kMostListedForfeits && std::ranges::any_of(game.seats, is_forfeit);
        forfeits_kept_ += keeps_forfeit ? 1 : 0;
        if (keeps_forfeit || game.number < goal_.listed_games || !game.log.empty()) kept_.push_back(game);
        if (on_game_) on_game_(game);
    }
    test();
}

void Arena::test() {
    if (goal_.sprt) verdict_ = goal_.sprt->verdict(standings_.cross[0][1]);
}

Progress Arena::progress() const {
    Progress progress{static_cast<double>(standings_.games), "games"};
    if (!goal_.sprt && goal_.games > 0 && goal_.games < kLargestCount)
        progress.fraction = progress.done / static_cast<double>(goal_.games);
    const EntrantTotals& first = standings_.entrants[0];
    progress.note = fmt::format("the first bot +{} -{} ={}", first.wins, first.losses, first.draws);
    if (goal_.sprt) progress.note += fmt::format(", LLR {:.2f}", goal_.sprt->llr(standings_.cross[0][1]));
    return progress;
}

Json Arena::sprt_json() const {
    Json json;
    if (!goal_.sprt) return json;
    json["verdict"] = std::array{"undecided", "H0", "H1"}[static_cast<int>(verdict_)];
    json["elo0"] = goal_.sprt->elo0;
    json["elo1"] = goal_.sprt->elo1;
    json["llr"] = rounded_json(goal_.sprt->llr(standings_.cross[0][1]));
    json["bounds"] = Json::array({rounded_json(goal_.sprt->lower_bound()), rounded_json(goal_.sprt->upper_bound())});
    json["pentanomial"] = standings_.cross[0][1];
    json["forfeits"] = standings_.entrants[0].forfeits() + standings_.entrants[1].forfeits();
    return json;
}

Json Arena::result() const {
    Json listed = Json::array();
    Json forfeits = Json::array();
    for (const GameResult& game : kept_) {
        if (game.number < goal_.listed_games) listed.push_back(game_row(game));
        for (const SeatResult& seat : game.seats) {
            if (!is_forfeit(seat) || forfeits.size() == kMostListedForfeits) continue;
            Json& json = forfeits.emplace_back();
            json["game"] = game.number + 1;
            json["round"] = seat.pieces + 1;
            json["player"] = seat.entrant;
            json["reason"] = name_of(seat.loss);
        }
    }
    Json json;
    json["games"] = standings_.games;
    json["capped"] = standings_.capped;
    json["players"] = standings_.players_json(lineup_->tournament());
    json["pairings"] = standings_.pairings_json();
    json["lead"] = standings_.lead_json();
    json["sprt"] = sprt_json();
    json["forfeits"] = std::move(forfeits);
    json["results"] = std::move(listed);
    return json;
}

Json Arena::save() const {
    Json json;
    json["standings"] = standings_;
    json["kept"] = kept_;
    json["forfeits_kept"] = forfeits_kept_;
    Json& groups = json["groups"] = Json::array();
    for (const GameGroup& group : groups_) groups.push_back(group.save());
    return json;
}

void Arena::load(const Json& state) {
    state.at("standings").get_to(standings_);
    expect_sound(standings_.has_shape_of(Standings(*lineup_)), "standings");
    if (standings_.games > goal_.games) {
        throw InputError(
            fmt::format("it already has {} games; give --games that many or more", with_commas(standings_.games)));
    }
    state.at("kept").get_to(kept_);
    state.at("forfeits_kept").get_to(forfeits_kept_);
    for (const GameResult& game : kept_) check_result(game, *lineup_);
    for (const Json& group : state.at("groups")) groups_.emplace_back(lineup_).load(group);
    test();
}

Json Arena::work() const { return {{"games", standings_.games}}; }

void Arena::limit_to(const Json& work) {
    goal_.games = rounded_up(parse_count(work.at("games").dump(), 0), lineup_->tournament().seats);
}

}  // namespace minolab
