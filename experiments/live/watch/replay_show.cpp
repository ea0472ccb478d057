#include "experiments/live/watch/replay_show.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/rules_file.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "reports/data/death.hpp"

namespace minolab::watch {
namespace {

reports::Json find_game(const reports::Json& games, std::optional<std::uint64_t> wanted) {
    std::vector<std::string> numbers;
    for (const reports::Json& game : games.items()) {
        if (!wanted || game["game"].number() == static_cast<double>(*wanted)) return game;
        numbers.push_back(printable(game["game"].text()));
    }
    throw InputError(fmt::format("it does not hold that game; --game takes {}", join(numbers)));
}

}  // namespace

ReplayShow::ReplayShow(const std::string& path, std::optional<std::uint64_t> game, std::uint64_t first_move)
    : ReplayShow(path, read_json_file(path, "recorded game"), game, first_move) {}

ReplayShow::ReplayShow(const std::string& path, const Json& result, std::optional<std::uint64_t> game,
                       std::uint64_t first_move) {
    at_place(printable(path), [&] {
        const bool has_moves = result.contains("record") || result.contains("death_records");
        if (!has_moves || !result.contains("config") || !result["config"].contains("rules")) {
            throw InputError(
                "it holds no moves; `play --record FILE` and `arena --record FILE` save them, and `endure` and a "
                "direct `survival` keep their deaths");
        }
        rules_ = read_rules(Node::from_json(result["config"]["rules"], "config.rules"));
        title_ = "replay of " + path.substr(path.rfind('/') + 1);
        try {
            read(reports::Json::parse(result.dump()), game);
        } catch (const reports::UnusableFile& error) {
            throw InputError(error.what());
        }
    });
    go_to(static_cast<std::int64_t>(first_move) - 1);
}

void ReplayShow::read(const reports::Json& result, std::optional<std::uint64_t> game) {
    const auto add = [&](const std::string& name, reports::Record record, const std::string& ending) {
        if (record.width != rules_.field.width || record.height != rules_.field.height) {
            throw InputError("its record is damaged: its field is not that of its rules");
        }
        const Tape& tape = tracks_.emplace_back(Track{name, Tape(std::move(record)), ending}).tape;
        first_ = std::max<std::int64_t>(first_, tape.first());
        end_ = std::max<std::int64_t>(end_, tape.end());
    };
    if (const reports::Json deaths = result["death_records"]; deaths.exists()) {
        reports::Death death = reports::Death::read(result, game.value_or(1) - 1);
        title_ += fmt::format(", death {} of {}", game.value_or(1), deaths.items().size());
        if (death.worst) worst_ = death.move_number(*death.worst) - 1;
        return add(result["config"]["bot"]["name"].text(), std::move(death.record), "GAME OVER");
    }
    if (!result["record"]["games"].at(0).exists()) {
        if (game.value_or(1) != 1) throw InputError("it holds one game; leave out --game");
        return add(result["config"]["bot"]["name"].text(), reports::Record::read(result["record"]),
                   result["died"].is_true() ? "GAME OVER" : "END");
    }
    const reports::Json match = find_game(result["record"]["games"], game);
    const std::vector<reports::Json> seats = match["seats"].items();
    if (seats.empty() || seats.size() > kMaxPlayers) throw InputError("its record is damaged: a game has 1 to 6 seats");
    title_ += ", game " + match["game"].text();
    for (const reports::Json& seat : seats) {
        const char* const alive = match["winner"].is_number() ? "WINNER" : "DRAW";
        add(seat["name"].text(), reports::Record::read(seat["record"]),
            seat["ended_by"].exists() ? seat["ended_by"].text() : alive);
    }
}

void ReplayShow::go_to(std::int64_t moves) {
    moves_ = std::clamp(moves, first_, end_);
    inputs_made_ = 0;
    frames_waited_ = 0;
    frames_to_next_move_.reset();
    for (Track& track : tracks_) {
        track.tape.wind_to(moves_);
        track.well = track.tape.frame().well;
        trace_path(track);
    }
}

/// A placement that no inputs reach, as in a file that was edited, simply appears.
void ReplayShow::trace_path(Track& track) const {
    const Action action = track.tape.frame().action;
    track.inputs.clear();
    track.places.clear();
    if (!action.move.exists()) return;
    Position position;
    position.board = track.well.board();
    position.pieces.push_back(action.move.piece());
    position.counters.solid_rows = track.well.solid_rows;
    const std::optional<Path> path = shortest_path(rules_, position, action.move, {action.flags.spin});
    if (!path) return track.places.push_back(action.move);

    TimedPiece piece = piece_in_play(rules_, position).value();
    if (std::ranges::count(*path, Input::Down) == 0) lower_into_sight(piece, rules_, track.well.solid_rows);
    track.inputs = *path;
    track.places.push_back(piece.piece().placement().move);
    for (const Input input : *path) {
        piece.press(input);
        track.places.push_back(piece.piece().placement().move);
    }
}

Beat ReplayShow::pass_frame(int lag, Clock::time_point /*deadline*/) {
    if (moves_ == end_) return Beat::Stalled;
    if (frames_to_next_move_) {
        if (--*frames_to_next_move_ > 0) return Beat::Quiet;
        go_to(moves_ + 1);
        return Beat::Moved;
    }
    if (++frames_waited_ < lag) return Beat::Quiet;
    frames_waited_ = 0;
    ++inputs_made_;
    if (std::ranges::all_of(tracks_, [&](const Track& track) { return track.inputs.size() <= inputs_made_; })) {
        for (Track& track : tracks_) {
            track.well.lock(track.tape.frame().action.move);
            frames_to_next_move_ = std::max(frames_to_next_move_.value_or(0), frames_after_lock(track.well));
        }
    }
    return Beat::Moved;
}

std::optional<std::int64_t> ReplayShow::sought_by(Key key) const {
    constexpr int kLeap = 100;
    switch (key) {
        case kLeftKey: return moves_ - 1;
        case kRightKey: return moves_ + 1;
        case kUpKey: return moves_ - kLeap;
        case kDownKey: return moves_ + kLeap;
        case kHomeKey: return first_;
        case kEndKey: return end_;
        case 'w': return worst_;
        default: return std::nullopt;
    }
}

void ReplayShow::press(Key key) {
    if (const std::optional<std::int64_t> moves = sought_by(key)) go_to(*moves);
}

Scene ReplayShow::scene() const {
    Scene scene{
        .title = title_,
        .rows = rules_.movement.skyline(rules_.field),
        .has_hold = rules_.hold,
        .hint = "arrows seek",
        .keys = {{"← →", "a move back, on"}, {"↑ ↓", "100 moves back, on"}, {"home end", "the first move, the end"}}};
    if (worst_) {
        scene.hint += ", w worst move";
        scene.keys.emplace_back("w", "the move that lost most");
    }
    for (const Track& track : tracks_) {
        const Tape::Frame& frame = track.tape.frame();
        const std::size_t made = std::min(inputs_made_, track.inputs.size());
        SeatScene& seat = scene.seats.emplace_back(
            SeatScene{.name = track.name,
                      .well = track.well,
                      .previews = track.tape.previews(rules_.preview),
                      .held = track.tape.held(),
                      .inputs = {track.inputs.begin(), track.inputs.begin() + static_cast<std::ptrdiff_t>(made)},
                      .figures = {{"pieces", with_commas(std::min<std::uint64_t>(moves_, track.tape.end()))},
                                  {"of", with_commas(track.tape.end())},
                                  {"lines", with_commas(frame.lines)}},
                      .shares = frame.shares,
                      .note = frame.note});
        if (frame.attack) seat.figures.emplace_back("attack", with_commas(*frame.attack));
        if (!frame.piece) seat.banner = track.ending;
        if (track.places.empty() || frames_to_next_move_) continue;
        seat.piece = track.places[made];
        seat.goal = frame.action.move;
    }
    return scene;
}

std::string ReplayShow::summary() const {
    return fmt::format("{}: {} of {} moves", printable(title_), with_commas(moves_), with_commas(end_));
}

}  // namespace minolab::watch
