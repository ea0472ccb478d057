#include "experiments/arena/game_group.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/match_json.hpp"
#include "experiments/formats/saved_state.hpp"

namespace minolab {
namespace {

GameResult result_of(GameGroup::Running& game) {
    const Match& match = game.match;
    GameResult result{game.number, match.rounds, match.winner ? match.seats[*match.winner].bot : -1};
    result.log = std::move(game.log);
    for (int i = 0; const Seat& seat : match.seats) {
        int place = 0;
        for (int other = 0; other < std::ssize(match.seats); ++other) place += match.compare(other, i) > 0 ? 1 : 0;
        const Position& position = seat.game.position;
        result.seats.push_back({seat.bot, place, seat.loss, position.move_number, seat.lines, position.counters.attack,
                                position.counters.points, seat.evaluations, seat.feats});
        ++i;
    }
    return result;
}

}  // namespace

//     bits   35..32   31..28         27..24        23..20   19..16   15..0
//            loss     special's aim  special's use use      spin     move
void log_round(const Match& match, MatchLog& log) {
    for (const Seat& seat : match.seats) {
        const Turn& turn = seat.last.turn;
        const auto at = [](auto field, int shift) { return static_cast<std::int64_t>(field) << shift; };
        log.push_back(at(static_cast<std::uint16_t>(turn.move.code), 0) | at(turn.flags.spin, 16) |
                      at(turn.flags.use, 20) | at(seat.last.use.kind, 24) | at(seat.last.use.seat & 15, 28) |
                      at(seat.loss >= Loss::Resigned ? seat.loss : Loss::None, 32));
    }
}

Answer answer_in(std::int64_t entry) {
    const auto at = [&](int shift) { return static_cast<int>(entry >> shift & 15); };
    const MoveFlags flags{static_cast<Spin>(at(16)), static_cast<Use>(at(20))};
    return {{Move{static_cast<std::int16_t>(entry)}, 0, flags, static_cast<Loss>(at(32))},
            0,
            {static_cast<SpecialUse::Kind>(at(24)), at(28)}};
}

MINOLAB_JSON_MEMBERS(SeatResult, entrant, place, loss, pieces, lines, attack, points, evaluations, feats)
MINOLAB_JSON_MEMBERS(GameResult, number, rounds, winner, seats, log)
MINOLAB_JSON_MEMBERS(GameGroup::Running, number, match, log)
MINOLAB_JSON_MEMBERS(GameGroup::State, first, next, end, logged, running, results)

void check_log(const MatchLog& log, const Rules& rules) {
    for (const std::int64_t entry : log) {
        const Answer answer = answer_in(entry);
        check_action({answer.decision.move, answer.decision.flags}, rules);
        expect_sound(answer.decision.loss <= Loss::IllegalMove, "moves");
    }
}

void check_result(const GameResult& game, const Lineup& lineup) {
    const auto has_known_loss = [](const SeatResult& seat) { return seat.loss <= Loss::IllegalMove; };
    const std::vector<int>& entrants = lineup.fixtures()[lineup.fixture_of(game.number)];
    expect_sound(std::ranges::is_permutation(game.seats, entrants, {}, &SeatResult::entrant) &&
                     std::ranges::all_of(game.seats, has_known_loss),
                 "results");
    check_log(game.log, lineup.tournament().rules);
}

GameGroup::GameGroup(SharedLineup lineup, std::uint64_t first, std::uint64_t end, const std::set<std::uint64_t>& logged)
    : lineup_(std::move(lineup)), state_{first, first, end, {logged.lower_bound(first), logged.lower_bound(end)}} {}

std::vector<GameResult> GameGroup::take_results() {
    std::vector<GameResult>& results = state_.results;
    auto end = std::ranges::find_if(results, [](const GameResult& result) { return result.seats.empty(); });
    end -= (end - results.begin()) % lineup_->tournament().seats;
    std::vector<GameResult> taken(std::make_move_iterator(results.begin()), std::make_move_iterator(end));
    results.erase(results.begin(), end);
    state_.first += taken.size();
    return taken;
}

void GameGroup::advance(Clock::time_point deadline) {
    MatchLoop loop = lineup_->loop();
    loop.count_keys();
    std::vector<Running>& running = state_.running;
    std::vector<Match*> matches;
    while (!is_played()) {
        // Games begin in waves. Those of one age have as many solid rows, and so share the calls of a kernel.
        const bool is_ebb = std::ssize(running) <= lineup_->games_at_once() / 16;
        for (; is_ebb && std::ssize(running) < lineup_->games_at_once() && state_.next < state_.end; ++state_.next) {
            running.push_back({state_.next, lineup_->start(loop, state_.next)});
            state_.results.emplace_back();
        }
        matches.clear();
        for (Running& game : running) matches.push_back(&game.match);
        loop.play_round(lineup_->contenders(), matches);

        for (Running& game : running) {
            if (is_logged(game.number)) log_round(game.match, game.log);
            if (!game.match.is_over) continue;
            state_.results[game.number - state_.first] = result_of(game);
            lineup_->end_game();
        }
        std::erase_if(running, [](const Running& game) { return game.match.is_over; });
        if (Clock::now() >= deadline) return;
    }
}

Json GameGroup::recipe() const { return {{"task", "games"}, {"tournament", lineup_->tournament().to_config()}}; }
Json GameGroup::save() const { return state_; }

void GameGroup::load(const Json& state) {
    state.get_to(state_);
    const std::uint64_t seats = lineup_->tournament().seats;
    expect_sound(state_.first <= state_.next && state_.next <= state_.end && state_.first % seats == 0 &&
                     state_.end % seats == 0 && state_.results.size() == state_.next - state_.first,
                 "games");
    const MatchLoop loop = lineup_->loop();
    std::size_t running = 0;
    for (std::uint64_t number = state_.first; const GameResult& result : state_.results) {
        if (result.seats.empty()) {
            expect_sound(running < state_.running.size() && state_.running[running].number == number, "games");
            check_log(state_.running[running].log, loop.rules());
            check_match(state_.running[running++].match, lineup_->start(loop, number), loop.rules());
        } else {
            expect_sound(result.number == number, "games");
            check_result(result, *lineup_);
        }
        ++number;
    }
    expect_sound(running == state_.running.size(), "games");
}

}  // namespace minolab
