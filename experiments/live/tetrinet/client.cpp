// The client's own doing: its moves, and all that it does by the clock. client_messages.cpp has its reactions.
#include "experiments/live/tetrinet/client.hpp"

#include <fmt/format.h>

#include "experiments/io/numbers.hpp"

namespace minolab::tetrinet {
namespace {

constexpr std::size_t kLongestMessage = 4096;

// In seconds. tetrinetx drops a player after 60 without a word, paused or not, or sooner if it is set to.
constexpr double kInvisibleKeepAlive = 5;
constexpr double kPingEvery = 15;
constexpr double kPingSilentServerAfter = 45;
constexpr double kLeaveSilentServerAfter = 90;
constexpr double kLoginTime = 30;
/// How long a request may go unanswered before it is repeated, and a decided game may stay open.
constexpr double kServerGrace = 3;
/// A pause is lifted after this many times the patience, since its author may be frozen.
constexpr double kPausePatience = 10;

/// Bots that share a seed must not share their pieces, or like bots would mirror each other.
Seed seed_of(const ClientOptions& options) {
    Seed seed = options.seed;
    for (const unsigned char letter : options.nick) seed = seed.for_purpose(Purpose::Seat, letter);
    return seed;
}

}  // namespace

Client::Client(ClientOptions options, const Rules& rules, const Bot& bot)
    : options_(std::move(options)),
      rules_(rules),
      bot_(bot),
      seeds_{seed_of(options_)},
      reader_(kLongestMessage, kEndOfMessage),
      room_(options_.patience) {
    check_rules(rules);
}

void Client::connect(const Address& server) {
    disconnect();
    phase_ = Phase::LoggingIn;
    parting_.reset();
    since_heard_ = 0;
    send(scrambled(fmt::format("{} {} 1.13", options_.is_tetrifast ? "tetrifaster" : "tetrisstart", options_.nick),
                   server));
}

void Client::disconnect() {
    cut_game_off();
    phase_ = Phase::Offline;
    reader_ = LineReader(kLongestMessage, kEndOfMessage);
    room_ = Room(options_.patience);
    game_ = {};
    is_tetrinetx_ = false;
    slot_ = 0;
    if (has_played_enough()) parting_ = {Parting::Kind::Finished};
}

/// When tetrinetx reads several messages at once, it moves the rest over the first with strcpy. A vectorised strcpy
/// garbles them unless the first is long, and the server then drops the player. It skips leading spaces.
void Client::send(std::string message) {
    constexpr std::size_t kSafeLength = 256;
    if (is_tetrinetx_ && !message.starts_with("team ")) message = fmt::format("{:>{}}", message, kSafeLength);
    output_.messages.push_back(std::move(message));
    since_sent_ = 0;
}

void Client::ask() { question_ = {++questions_, room_.situation(slot_, own_->position())}; }

void Client::answer(std::uint64_t number, Decision decision) {
    if (!question_ || question_->number != number) return;
    const Board& board = own_->position().board;
    if (question_->situation.positions[slot_ - 1]->board != board) {
        // An attack came while the bot thought. It thinks again only once, or a hail of them would hold the piece up.
        if (!std::exchange(game_.is_second_thought, true)) return ask();
        decision = {dropped_again(decision.move, board)};
    }
    question_.reset();
    game_.is_second_thought = false;
    play(decision);
}

void Client::play(const Decision& decision) {
    const int level = own_->level();
    const int cleared = own_->play(decision);
    ++scorecard_.pieces;
    scorecard_.lines += cleared;
    if (own_->level() != level) send(fmt::format("lvl {} {}", slot_, own_->level()));
    if (const int rows = own_->rows_sent_by(cleared); rows > 0) {
        send(fmt::format("sb 0 cs{} {}", rows, slot_));
        scorecard_.rows_sent += rows;
    }
    report_field();
    if (is_playing()) use_special();
}

void Client::use_special() {
    const std::optional<Special> special = own_->next_special();
    if (!special) return;
    const SpecialUse use = room_.situation(slot_, own_->position()).use_of(bot_, *special);
    if (use.kind == SpecialUse::Kind::Discard) own_->drop_special();
    const int target = use.seat + 1;
    if (use.kind != SpecialUse::Kind::Aim || target < 1 || target > kLastSlot || !room_[target].is_alive) return;

    own_->drop_special();
    ++scorecard_.specials_used;
    send(fmt::format("sb {} {} {}", target, letter_of(*special), slot_));
    if (target != slot_ && special != Special::Switch) return;
    own_->suffer(*special, room_[target].field);
    report_field();
}

void Client::report_field() {
    if (!own_->is_alive()) return report_loss();
    send(fmt::format("f {} {}", slot_, update_text(room_[slot_].field, own_->field())));
    room_[slot_].field = own_->field();
}

void Client::report_loss() {
    question_.reset();
    room_[slot_].is_alive = false;
    room_[slot_].field = losers_field(seeds_.seed.stream(seeds_.rolled));
    send(fmt::format("f {} {}", slot_, full_text(room_[slot_].field)));
    send(fmt::format("playerlost {}", slot_));
}

std::optional<double> Client::seconds_to_next_piece() const {
    if (!is_playing() || game_.paused_for || question_) return std::nullopt;
    return std::max(game_.to_next_piece, 0.0);
}

void Client::pass(double seconds) {
    if (phase_ == Phase::Offline || parting_) return;
    for (double* clock : {&since_sent_, &since_heard_, &since_ping_, &since_heartbeat_}) *clock += seconds;
    if (phase_ == Phase::LoggingIn) {
        if (since_sent_ >= kLoginTime)
            parting_ = {Parting::Kind::ServerSilent, "the server gave no slot in " + brief_time(kLoginTime)};
        return;
    }
    if (phase_ == Phase::Lobby) {
        pass_in_lobby(seconds);
    } else if (game_.paused_for) {
        pass_in_pause(seconds);
    } else {
        pass_in_play(seconds);
    }
    keep_alive();
}

void Client::pass_in_lobby(double seconds) {
    lobby_wait_ -= seconds;
    if (lobby_wait_ > 0) return;
    if (has_played_enough()) {
        parting_ = {Parting::Kind::Finished};
    } else if (options_.auto_start && room_.size() >= *options_.auto_start && room_.operator_slot() == slot_) {
        send(fmt::format("startgame 1 {}", slot_));
        lobby_wait_ = kServerGrace;
    }
}

void Client::pass_in_pause(double seconds) {
    *game_.paused_for += seconds;
    if (*game_.paused_for < options_.patience * (game_.was_left_in_pause ? 1 : kPausePatience)) return;
    note(fmt::format("asking to resume, after a pause of {}", brief_time(*game_.paused_for)));
    send(fmt::format("pause 0 {}", slot_));
    game_.paused_for = 0;
}

void Client::pass_in_play(double seconds) {
    room_.pass(seconds);
    room_[slot_].seconds_still = 0;
    game_.to_next_piece -= seconds;
    if (is_playing() && !question_ && game_.to_next_piece <= 0) {
        game_.to_next_piece = options_.pace;
        ask();
    }

    game_.stalled_for = room_.is_stalled() ? game_.stalled_for + seconds : 0;
    if (room_.operator_slot() == slot_ && game_.stalled_for >= kServerGrace) {
        note("stopping the game: " + room_.why_stalled());
        send(fmt::format("startgame 0 {}", slot_));
    } else if (is_playing() && game_.stalled_for >= kServerGrace + options_.patience) {
        // The operator has had its chance to stop the game, and the server its chance to drop a frozen operator.
        note("giving up, so that the game can end: " + room_.why_stalled());
        own_->resign();
        report_loss();
    } else {
        return;
    }
    game_.was_stalled = true;
    game_.stalled_for = 0;
}

/// An empty field update is seen by nobody, but is only for those who play. The ping is chat, which every server
/// answers.
void Client::keep_alive() {
    if (is_playing() && since_sent_ >= kInvisibleKeepAlive) send(fmt::format("f {} ", slot_));
    if (since_ping_ >= kPingEvery && (since_sent_ >= kPingEvery || since_heard_ >= kPingSilentServerAfter)) {
        send(fmt::format("gmsg <{}> t", options_.nick));
        since_ping_ = 0;
    }
    if (since_heard_ >= kLeaveSilentServerAfter)
        parting_ = {Parting::Kind::ServerSilent, "the server said nothing for " + brief_time(kLeaveSilentServerAfter)};
}

}  // namespace minolab::tetrinet
