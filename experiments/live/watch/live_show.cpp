#include "experiments/live/watch/live_show.hpp"

#include <fmt/format.h>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/formats/match_json.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"

namespace minolab::watch {
namespace {

std::optional<Input> input_for(Key key, const Rules& rules) {
    switch (key) {
        case kLeftKey: return Input::Left;
        case kRightKey: return Input::Right;
        case kDownKey: return Input::Down;
        case kUpKey:
        case 'x': return Input::Clockwise;
        case 'z': return Input::Anticlockwise;
        case 'a': return Input::Half;
        case 's': return Input::SoftDrop;
        case ' ': return Input::HardDrop;
        case 'c': return rules.hold ? Input::Hold : Input::Skip;
        default: return std::nullopt;
    }
}

/// Such as "T-spin double, sends 4". Empty for a move that earned nothing.
std::string earnings_of(const Turn& turn, bool has_opponent) {
    if (turn.flags.use == Use::Skip) return "skip";
    if (turn.cleared == 0) return {};
    const std::string rows = std::array{"", "single", "double", "triple", "tetris"}[turn.cleared];
    const std::string spin = note_on({turn.flags.spin});
    return (spin.empty() ? "" : spin + " ") + rows +
           (has_opponent && turn.attack > 0 ? fmt::format(", sends {}", turn.attack) : "");
}

}  // namespace

LiveShow::LiveShow(Cast cast, Isa isa, int threads) : cast_(std::move(cast)), loop_(cast_.rules, cast_.most_pieces) {
    if (cast_.opening.pieces.size() > KnownPieces::kCapacity) {
        throw InputError(fmt::format("--queue: watch takes at most {} pieces", KnownPieces::kCapacity));
    }
    for (const Cast::Member& member : cast_.members) drivers_.emplace_back(cast_.rules, member.bot, isa, threads);
    stands_.resize(drivers_.size());
    begin_game();
}

void LiveShow::begin_game() {
    const Rules& rules = cast_.rules;
    match_ = loop_.start(cast_.seed, std::vector<int>(drivers_.size()));
    for (std::size_t i = 0; Seat & seat : match_.seats) {
        seat.game = GameLoop(rules, cast_.opening.pieces).start(seat.game.seed, cast_.opening.board);
        seat.game.dealt -= cast_.opening.pieces.size();  // the match's loop counts only the seed's pieces
        if (rules.versus.specials)
            seat.stock.tiles = Tiles::of(cast_.opening.board, rules.field.width, rules.field.height);
        Stand& stand = stands_[i++];
        stand = {Well(rules.field.width), {}, stand.wins};
        stand.well.become(board_text(cast_.opening.board, rules.field.width));
    }
    begin_round();
}

Position LiveShow::position_in(const MatchView& view) const {
    Position position = match_.seats[view.seat].game.position;
    if (drivers_.size() > 1 || cast_.rules.versus.specials) position.match = &view;
    return position;
}

void LiveShow::begin_round() {
    frames_to_next_round_.reset();
    for (int i = 0; Driver & driver : drivers_) driver.take_turn(position_in(match_.view(i++, cast_.rules)));
}

Beat LiveShow::pass_frame(int lag, Clock::time_point deadline) {
    lag_ = lag;
    if (match_.is_over) return Beat::Stalled;
    if (Clock::now() > idle_at_) drivers_.front().hand_back();
    if (frames_to_next_round_) {
        if (--*frames_to_next_round_ > 0) return Beat::Quiet;
        end_round();
        return Beat::Moved;
    }
    // A person's piece does not wait for the other seat's thinking.
    const bool person_plays = is_manned() && !drivers_.front().decision();
    Beat beat = Beat::Stalled;
    for (Driver& driver : drivers_) {
        if (!driver.decision()) beat = std::max(beat, driver.pass_frame(lag, person_plays ? Clock::now() : deadline));
    }
    if (!std::ranges::all_of(drivers_, [](const Driver& driver) { return driver.decision().has_value(); })) return beat;
    lock_pieces();
    return Beat::Moved;
}

void LiveShow::lock_pieces() {
    const std::optional<Timing>& timing = cast_.rules.timing;
    int frames = 0;
    for (std::size_t i = 0; Stand & stand : stands_) {
        stand.well.lock(drivers_[i].decision()->move);
        const int level = match_.seats[i++].game.position.counters.level;
        frames =
            std::max(frames, frames_after_lock(stand.well, timing ? std::optional(timing->at(level)) : std::nullopt));
    }
    frames_to_next_round_ = frames;
}

void LiveShow::end_round() {
    const Rules& rules = cast_.rules;
    std::vector<Answer> answers;
    for (int i = 0; const Driver& driver : drivers_) {
        Answer& answer = answers.emplace_back(Answer{*driver.decision()});
        const MatchView view = match_.view(i, rules);
        const std::vector<Special>& specials = match_.seats[i++].stock.queue;
        if (specials.empty()) continue;
        answer.special =
            driver.is_manned() ? persons_special_ : driver.bot()->use_special(position_in(view), specials.front());
    }
    persons_special_ = {};
    loop_.apply(match_, answers);

    for (std::size_t i = 0; const Seat& seat : match_.seats) {
        Stand& stand = stands_[i++];
        const Position& position = seat.game.position;
        stand.well.clear_full_rows();
        for (int row = 0; row < seat.last.received + seat.last.turn.garbage; ++row) stand.well.push_up(0);
        stand.well.become(rules.versus.specials ? tiles_text(seat.stock.tiles)
                                                : board_text(position.board, rules.field.width));
        stand.well.solid_rows = position.counters.solid_rows;
        if (std::string note = earnings_of(seat.last.turn, stands_.size() > 1); !note.empty())
            stand.note = std::move(note);
    }
    if (!match_.is_over) return begin_round();
    if (match_.winner) ++stands_[*match_.winner].wins;
}

void LiveShow::press(Key key) {
    if (key == 'n') {
        ++cast_.seed.value;
        return begin_game();
    }
    if (match_.is_over) return;
    if (key >= '0' && key <= '2') persons_special_ = key == '0' ? SpecialUse::discard() : SpecialUse::aim_at(key - '1');
    const std::optional<Input> input = input_for(key, cast_.rules);
    if (!input) return;
    if (is_manned() && drivers_.front().decision()) hurry_round();
    drivers_.front().press(*input);
    idle_at_ = seconds_from_now(cast_.idle_seconds);
}

/// A key that follows a drop is meant for the next piece, so it waits for nothing but a bot's thinking.
void LiveShow::hurry_round() {
    for (Driver& driver : drivers_) {
        while (!driver.decision()) {
            if (driver.pass_frame(lag_, Clock::now()) == Beat::Stalled) return;
        }
    }
    if (!frames_to_next_round_) lock_pieces();
    end_round();
}

SeatScene LiveShow::seat_scene(int i) const {
    const Rules& rules = cast_.rules;
    const Seat& seat = match_.seats[i];
    const Counters& counters = seat.game.position.counters;
    const bool is_solo = drivers_.size() == 1;
    SeatScene scene{
        .name = cast_.members[i].name, .well = stands_[i].well, .pending = counters.pending, .note = stands_[i].note};
    const auto add = [&](const char* name, std::uint64_t count) {
        scene.figures.emplace_back(name, with_commas(count));
    };
    add("pieces", match_.rounds);
    add("lines", seat.lines);
    if (rules.points != Award{}) add("points", counters.points);
    if (!is_solo) add("sent", seat.sent);
    if (rules.has_skips()) add("skips", counters.skips);
    if (rules.timing) add("level", counters.level);
    if (!is_solo) add("wins", stands_[i].wins);
    if (rules.versus.specials) {
        std::string& letters = scene.figures.emplace_back("specials", "").second;
        for (const Special special : seat.stock.queue) letters += letter_of(special);
    }
    drivers_[i].describe(scene);
    if (frames_to_next_round_) scene.piece = {};
    if (!match_.is_over) return scene;
    if (match_.winner == i) {
        scene.banner = "WINNER";
    } else if (seat.is_alive()) {
        scene.banner = is_solo ? "DONE" : "DRAW";
    } else {
        scene.banner = is_solo ? "GAME OVER" : name_of(seat.loss);
    }
    return scene;
}

std::vector<Labelled> LiveShow::keys() const {
    const Rules& rules = cast_.rules;
    std::vector<Labelled> keys = {{"← →", "shift"}, {"↑ x, z", "turn right, left"}};
    if (rules.movement.half_turns) keys.emplace_back("a", "half turn");
    keys.emplace_back("↓", "down a row");
    if (rules.soft_drop) keys.emplace_back("s", "soft drop");
    keys.emplace_back("space", "drop and lock");
    if (rules.hold || rules.has_skips()) keys.emplace_back("c", rules.hold ? "hold" : "skip");
    if (rules.versus.specials) keys.emplace_back("1 2, 0", "aim a special, discard it");
    keys.emplace_back("n", "new game, with the next seed");
    return keys;
}

Scene LiveShow::scene() const {
    const Rules& rules = cast_.rules;
    Scene scene{
        .title = fmt::format("{} {}x{}, seed {}", rules.name, rules.field.width, rules.field.height, cast_.seed.value),
        .rows = rules.movement.skyline(rules.field),
        .has_hold = rules.hold,
        .keys = keys()};
    for (int i = 0; i < std::ssize(drivers_); ++i) scene.seats.push_back(seat_scene(i));
    if (match_.is_over) {
        scene.hint = "n new game";
    } else if (drivers_.front().bot() == nullptr) {
        scene.hint = "arrows and space play";
    } else if (is_manned()) {
        scene.hint = fmt::format("yours for {:.0f} s", std::ceil(std::max(-seconds_since(idle_at_), 0.01)));
    } else {
        scene.hint = "arrows take over";
    }
    return scene;
}

std::string LiveShow::summary() const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; const Seat& seat : match_.seats) {
        std::string& part =
            parts.emplace_back(fmt::format("{}: {} lines", printable(cast_.members[i].name), with_commas(seat.lines)));
        if (stands_.size() > 1) part += fmt::format(", {} sent, {} won", seat.sent, stands_[i].wins);
        if (!seat.is_alive()) part += fmt::format(", {}", name_of(seat.loss));
        ++i;
    }
    return fmt::format("{} pieces with seed {}; {}", with_commas(match_.rounds), cast_.seed.value, join(parts, "; "));
}

}  // namespace minolab::watch
