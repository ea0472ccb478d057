#include "experiments/arena/match_record.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/match_json.hpp"
#include "experiments/io/text.hpp"
#include "experiments/player/recording.hpp"

namespace minolab {
namespace {

/// What passed between the seat and the others.
std::string remark_on(const Seat& seat) {
    std::vector<std::string> parts;
    const SeatRound& round = seat.last;
    if (round.turn.attack > 0) parts.push_back(fmt::format("attack {}", round.turn.attack));
    if (round.received > 0) parts.push_back(fmt::format("takes {}", round.received));
    if (const int pending = seat.game.position.counters.pending; pending > 0)
        parts.push_back(fmt::format("{} pending", pending));
    if (round.special) {
        const char letter = letter_of(*round.special);
        parts.push_back(round.use.kind == SpecialUse::Kind::Aim
                            ? fmt::format("{} at seat {}", letter, round.use.seat + 1)
                            : fmt::format("discards {}", letter));
    }
    return join(parts);
}

void record_round(const Rules& rules, const Seat& before, const Seat& after, Recording& recording) {
    const Turn& turn = after.last.turn;
    const Position& position = after.game.position;
    if (!recording.add_move(before.game.position, turn, remark_on(after))) return;
    recording.set_hand(position);
    if (position.counters.solid_rows > before.game.position.counters.solid_rows) recording.recorder().add_solid_row();
    if (rules.versus.specials) {
        Tiles placed = before.stock.tiles;
        if (turn.move.exists()) placed.lock(turn.move);
        if (placed != after.stock.tiles) recording.recorder().set_field(tiles_text(after.stock.tiles));
    } else if (!after.is_alive()) {
        recording.recorder().set_field(board_text(position.board, rules.field.width));
    } else {
        recording.add_garbage(position.board, after.last.received + turn.garbage);
    }
}

}  // namespace

Match play_match(const Lineup& lineup, std::uint64_t game, const MatchLog* log, const RoundObserver& observe) {
    MatchLoop loop = lineup.loop();
    Match match = lineup.start(loop, game);
    std::vector<Answer> answers(match.seats.size());
    for (std::size_t next = 0; !match.is_over;) {
        const Match before = match;
        if (log == nullptr) {
            loop.play_round(lineup.contenders(), std::array{&match});
        } else {
            for (Answer& answer : answers) answer = answer_in(log->at(next++));
            loop.apply(match, answers);
        }
        observe(before, match);
    }
    lineup.end_game();
    return match;
}

Json record_match(const Lineup& lineup, std::uint64_t game, const MatchLog* log) {
    const Tournament& tournament = lineup.tournament();
    std::vector<Recording> recordings;
    for (const Seat& seat : lineup.start(lineup.loop(), game).seats)
        recordings.emplace_back(tournament.rules, lineup.player(seat.bot));
    const Match match = play_match(lineup, game, log, [&](const Match& before, const Match& after) {
        for (std::size_t i = 0; i < recordings.size(); ++i) {
            if (before.seats[i].is_alive())
                record_round(tournament.rules, before.seats[i], after.seats[i], recordings[i]);
        }
    });

    Json json;
    json["game"] = game + 1;
    json["rounds"] = match.rounds;
    json["winner"] = or_null(match.winner);
    for (std::size_t i = 0; const Seat& seat : match.seats) {
        Json& entry = json["seats"].emplace_back();
        entry["name"] = tournament.entrants[seat.bot].name;
        entry["ended_by"] = seat.is_alive() ? Json() : Json(name_of(seat.loss));
        entry["board"] = board_text(seat.game.position.board, tournament.rules.field.width);
        entry["solid_rows"] = seat.game.position.counters.solid_rows;
        entry["record"] = recordings[i++].json();
    }
    return json;
}

}  // namespace minolab
