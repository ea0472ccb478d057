// What the client does about each message. One that is out of order throws InputError before it changes anything.
#include <fmt/format.h>

#include "experiments/io/text.hpp"
#include "experiments/live/tetrinet/client.hpp"

namespace minolab::tetrinet {
namespace {

/// The winner is named after the end of a game, or never.
constexpr double kSecondsToHearWinner = 2;

/// A breath between games, and after a player joins: three pieces' time, within reason.
double seconds_before_start(const ClientOptions& options) { return std::clamp(3 * options.pace, 0.25, 3.0); }

}  // namespace

void Client::receive(std::string_view bytes) {
    if (phase_ == Phase::Offline) return;
    reader_.feed(bytes);
    while (const std::optional<LineReader::Line> line = reader_.take()) {
        if (!parting_) handle(*line);
    }
}

void Client::handle(const LineReader::Line& line) {
    if (line.is_too_long) return complain("ignored a message that is too long");
    since_heard_ = 0;
    try {
        std::visit([this](const auto& message) { on(message); }, parse_message(line.text));
    } catch (const InputError& error) {
        constexpr std::size_t kShown = 40;
        complain(fmt::format("ignored \"{}{}\": {}", readable(line.text.substr(0, kShown)),
                             line.text.size() > kShown ? "..." : "", error.what()));
    }
}

void Client::complain(std::string text) {
    ++scorecard_.bad_messages;
    note("warning: " + std::move(text));
}

void Client::expect_slot() const {
    if (phase_ == Phase::LoggingIn) throw InputError("the server has not given this player a slot yet");
}

void Client::expect_game() const {
    if (phase_ != Phase::InGame) throw InputError("no game is under way");
}

void Client::expect_other(int slot) const {
    if (slot == slot_) throw InputError("that slot is this player's own");
}

/// Not each one is answered, or two programs that both did so would never stop.
void Client::on(const Heartbeat& /*message*/) {
    if (phase_ == Phase::LoggingIn || since_heartbeat_ < 1) return;
    since_heartbeat_ = 0;
    output_.messages.emplace_back();  // not through send(): tetrinetx does not take it for a sign of life
}

void Client::on(const AskedWhichClient& /*message*/) {
    expect_slot();
    send("clientinfo minolab " + options_.version);
}

void Client::on(const Welcome& message) {
    if (phase_ == Phase::LoggingIn) ++scorecard_.connections;
    cut_game_off();
    phase_ = Phase::Lobby;
    room_[slot_] = {};
    slot_ = message.slot;
    room_[slot_] = {true, options_.nick, options_.team};
    lobby_wait_ = std::max(seconds_before_start(options_), 1.0);  // time to hear of those who are there already
    send(fmt::format("team {} {}", slot_, options_.team));
    note(fmt::format("logged in as {}, in slot {}", options_.nick, slot_));
}

void Client::on(const Refusal& message) {
    parting_ = {Parting::Kind::Refused, "the server refused the login: " + message.reason};
}

void Client::on(const Joined& message) {
    expect_slot();
    if (message.slot == slot_) return;
    Member& member = room_[message.slot];
    member.is_present = true;
    member.nick = message.nick;
    lobby_wait_ = std::max(lobby_wait_, seconds_before_start(options_));
    note(room_.name_of(message.slot) + " joined");
}

void Client::on(const Left& message) {
    expect_slot();
    expect_other(message.slot);
    if (room_[message.slot].is_present) note(room_.name_of(message.slot) + " left");
    room_[message.slot] = {};
    game_.was_left_in_pause = game_.paused_for.has_value();
}

void Client::on(const Kicked& message) {
    expect_slot();
    if (message.slot == slot_) parting_ = {Parting::Kind::Kicked, "this player was kicked off the server"};
}

void Client::on(const Team& message) {
    expect_slot();
    if (message.slot != slot_) room_[message.slot].team = message.name;
}

void Client::on(const Chat& message) {
    const std::string_view text = trim(message.text);
    const bool is_ping = text == "* PONG" || (text.starts_with('<') && text.ends_with("> t"));
    if (text.empty() || is_ping) return;
    note(message.slot == 0 ? fmt::format("| {}", text) : fmt::format("| <{}> {}", room_.name_of(message.slot), text));
}

bool Client::begin_game() {
    expect_slot();
    if (phase_ == Phase::InGame) complain("a game began before the last one ended");
    cut_game_off();
    if (has_played_enough()) {
        parting_ = {Parting::Kind::Finished};
        return false;
    }
    phase_ = Phase::InGame;
    game_ = {.has_begun = true, .awaits_winner = true};
    room_.begin_game();
    return true;
}

void Client::leave_game() {
    phase_ = Phase::Lobby;
    own_.reset();
    question_.reset();
}

void Client::cut_game_off() {
    if (phase_ != Phase::InGame) return;
    scorecard_.cut_off += game_.is_entrant ? 1 : 0;
    game_ = {};
    leave_game();
}

void Client::on(const NewGame& message) {
    if (!begin_game()) return;
    game_.is_entrant = true;
    game_.to_next_piece = options_.pace;
    own_.emplace(rules_, message, Seed{seeds_.seed.output(++seeds_.rolled)});
    note(fmt::format("game {} began, with {} in the room", scorecard_.games + 1, room_.size()));
    if (!own_->is_alive()) return report_loss();
    room_[slot_].field = own_->field();
    send(fmt::format("f {} {}", slot_, full_text(own_->field())));
}

/// It leaves such a game at once, so that nobody waits for it.
void Client::on(const UnplayableGame& message) {
    if (!begin_game()) return;
    complain("sitting out a game whose \"newgame\" is malformed: " + message.problem);
    report_loss();
}

void Client::on(const GameUnderWay& /*message*/) {
    expect_slot();
    if (phase_ == Phase::InGame) throw InputError("this player knows of that game already");
    phase_ = Phase::InGame;
    game_ = {.has_begun = true, .awaits_winner = true};
    room_.watch_game(slot_);
    note("a game is under way; waiting for the next");
}

void Client::on(const GameOver& /*message*/) {
    expect_game();
    leave_game();
    if (game_.is_entrant) {
        ++scorecard_.games;
        scorecard_.stalled += game_.was_stalled ? 1 : 0;
        note(fmt::format("game {} is over", scorecard_.games));
    }
    lobby_wait_ = has_played_enough() ? kSecondsToHearWinner : seconds_before_start(options_);
}

void Client::on(const Pause& message) {
    if (message.is_on) expect_game();
    if (phase_ != Phase::InGame || message.is_on == game_.paused_for.has_value()) return;
    note(message.is_on ? "paused" : "resumed");
    game_.paused_for = message.is_on ? std::optional(0.0) : std::nullopt;
    game_.was_left_in_pause = false;
    if (!message.is_on || !question_) return;
    question_.reset();
    game_.to_next_piece = 0;
}

void Client::on(const Lost& message) {
    expect_slot();
    if (message.slot != slot_) room_[message.slot].is_alive = false;
}

void Client::on(const Won& message) {
    expect_slot();
    if (!std::exchange(game_.awaits_winner, false)) throw InputError("no game is waiting for its winner");
    if (game_.is_entrant && room_.are_allies(slot_, message.slot)) ++scorecard_.wins;
    note(room_.name_of(message.slot) + " won");
    if (phase_ == Phase::Lobby && has_played_enough()) parting_ = {Parting::Kind::Finished};
}

void Client::on(const FieldUpdate& message) {
    expect_slot();
    if (message.slot != slot_) room_.update(message);
}

/// One that comes in a pause was sent before its sender knew, and counts: half of a switch has happened already.
void Client::on(const Attack& message) {
    if (!game_.has_begun) expect_game();  // one may cross the end of its game
    const bool is_hit = message.target == 0 ? !room_.are_allies(slot_, message.sender)
                                            : message.target == slot_ && message.sender != slot_;
    if (!is_hit || !is_playing()) return;
    if (message.special) {
        ++scorecard_.specials_received;
        own_->suffer(*message.special, room_[message.sender].field);
    } else {
        scorecard_.rows_received += message.rows;
        own_->take_rows(message.rows);
    }
    report_field();
}

}  // namespace minolab::tetrinet
