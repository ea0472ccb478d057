#include "experiments/outside/outside_bot.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/stand_ins.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/outside/tbp_messages.hpp"
#include "experiments/system/child_process.hpp"
#include "experiments/system/progress.hpp"
#include "search/game/path.hpp"

namespace minolab {

struct OutsideBot::Forfeit : std::runtime_error {
    Forfeit(Loss reason, const std::string& detail) : std::runtime_error(detail), loss(reason) {}
    Loss loss;
};

/// One process, and the game that it believes it is in.
class OutsideBot::Conversation {
public:
    /// This and `decide` throw Forfeit, after which the conversation is of no more use.
    explicit Conversation(const OutsideBot& bot)
        : spec_(bot.spec_),
          rules_(bot.rules_),
          child_({"/bin/sh", "-c", spec_.command}, tbp::kLongestLine, bot.cancel_) {
        await({"info"}, OutsideSpec{}.timeout_seconds);  // loading may take longer than a move
        send(tbp::rules_message(rules_));
        if (await({"ready", "error"})["type"] == "error") throw Forfeit(Loss::Refused, "it does not support the rules");
    }

    Decision decide(const Position& position) {
        thread_ = std::this_thread::get_id();
        bring_up_to(position);
        const Json moves = ask();
        for (const Json& suggested : moves) {
            const std::optional<Action> action = legal_action(position, suggested);
            if (!action) continue;
            play(position, *action, suggested["location"]);
            return {action->move, 0, action->flags};
        }
        throw Forfeit(Loss::IllegalMove,
                      "none of its moves is legal; the first is " + printable(moves[0].dump()).substr(0, 200));
    }

    /// Whether only new pieces have come since its last move.
    bool expects(const Position& position) const {
        if (!expected_ || expected_->board != position.board || expected_->held != position.held) return false;
        const KnownPieces& told = expected_->pieces;
        for (int i = 0; i < told.size(); ++i) {
            if (i == position.pieces.size() || told[i] != position.pieces[i]) return false;
        }
        return true;
    }
    bool was_asked_here() const { return thread_ == std::this_thread::get_id(); }

    void stop() {
        if (expected_) send(tbp::message("stop"));
        expected_.reset();
    }
    void quit() {
        stop();
        send(tbp::message("quit"));
    }
    void wait_for_exit(Clock::time_point deadline) { child_.finish(deadline); }

private:
    void send(const Json& message) { child_.send(message.dump()); }

    /// The protocol has no word for garbage, so a board that has changed begins a new game.
    void bring_up_to(const Position& position) {
        if (!expected_ || !expects(position)) {
            stop();
            return send(tbp::start_message(rules_, position));
        }
        for (int i = expected_->pieces.size(); i < position.pieces.size(); ++i) {
            Json message = tbp::message("new_piece");
            message["piece"] = tbp::piece_json(position.pieces[i]);
            send(message);
        }
    }

    /// A bot that is asked too soon may have no move yet, so it is asked again for a while.
    Json ask() {
        constexpr double kPatience = 1;
        constexpr double kShortestPause = 0.01;
        const Clock::time_point give_up =
            seconds_from_now(spec_.move_seconds + std::min(kPatience, spec_.timeout_seconds));
        for (double pause = spec_.move_seconds;; pause = kShortestPause) {
            listen({}, seconds_from_now(pause));
            send(tbp::message("suggest"));
            Json moves = std::move(await({"suggestion"})["moves"]);
            if (!moves.is_array()) throw Forfeit(Loss::IllegalMove, "its suggestion has no list of moves");
            if (!moves.empty()) return moves;
            if (Clock::now() > give_up) throw Forfeit(Loss::Resigned, "it has no move");
        }
    }

    /// A spin that the cells cannot be had with gives way to the least that they can.
    std::optional<Action> legal_action(const Position& position, const Json& suggested) const {
        const std::optional<Placement> placement = tbp::read_move(suggested);
        if (!placement) return std::nullopt;
        const Use use = tbp::use_of(placement->move.piece(), position.pieces[0]);
        for (const Spin spin : {placement->spin, Spin::None, Spin::Mini, Spin::Full}) {
            if (shortest_path(rules_, position, placement->move, {spin, use}))
                return Action{placement->move, {spin, use}};
        }
        return std::nullopt;
    }

    /// The same cells have several names, and a bot may know its move only by the one that it gave.
    void play(const Position& position, Action action, const Json& location) {
        Json message = tbp::message("play");
        message["move"] = {{"location", location}, {"spin", name_of(action.flags.spin)}};
        send(message);
        Position& next = expected_.emplace(position);
        next.board.play(action.move, rules_.field.width);
        if (action.flags.use == Use::Hold) next.swap_hold();
        next.pieces.pop_front();
    }

    Json await(const std::vector<std::string>& types, double at_least = 0) {
        const double seconds = std::max(spec_.timeout_seconds, at_least);
        Json message = listen(types, seconds_from_now(seconds));
        if (!message.is_null()) return message;
        throw Forfeit(Loss::Silent, fmt::format("no {} message came within {}", types[0], brief_time(seconds)));
    }

    /// The first message of one of these types, or null at the deadline. Other lines are passed over, up to a limit.
    Json listen(const std::vector<std::string>& types, Clock::time_point deadline) {
        constexpr int kMostLines = 10'000;
        constexpr std::size_t kMostBytes = 4 * tbp::kLongestLine;
        if (child_.unsent() > kMostBytes) throw Forfeit(Loss::Silent, "it does not read its input");
        std::size_t bytes = 0;
        for (int lines = 0; const std::optional<LineReader::Line> line = child_.receive(deadline); ++lines) {
            bytes += line->text.size();
            if (line->is_too_long || lines > kMostLines || bytes > kMostBytes) {
                throw Forfeit(Loss::Flooded, "it writes far more than any answer needs");
            }
            Json message = tbp::parse_message(line->text);
            if (!message.is_null() && std::ranges::count(types, message["type"].get<std::string>()) > 0) return message;
        }
        if (!child_.has_ended()) return nullptr;
        const std::string& words = child_.last_words();
        throw Forfeit(Loss::Crashed, "it has ended" + (words.empty() ? "" : ", saying: " + printable(words)));
    }

    const OutsideSpec& spec_;
    const Rules& rules_;
    ChildProcess child_;
    std::optional<Position> expected_;  ///< Nothing outside a game.
    std::thread::id thread_ = std::this_thread::get_id();
};

OutsideBot::OutsideBot(OutsideSpec spec, Rules rules, const CancelFlag* cancel)
    : spec_(std::move(spec)), rules_(std::move(rules)), cancel_(cancel) {
    tbp::require_columns(rules_.field);
    if (StandIns::are_on()) return;
    try {
        idle_.push_back(std::make_unique<Conversation>(*this));
    } catch (const Forfeit& forfeit) {
        throw InputError(fmt::format("{} does not start as a bot: {}", in_quotes(spec_.command), forfeit.what()));
    }
}

OutsideBot::~OutsideBot() {
    const Clock::time_point deadline = seconds_from_now(0.5);
    for (const auto& conversation : idle_) conversation->quit();
    for (const auto& conversation : idle_) conversation->wait_for_exit(deadline);
}

void OutsideBot::choose(PositionList positions, std::span<Decision> decisions) const {
    for (std::size_t i = 0; i < positions.size(); ++i) {
        try {
            std::unique_ptr<Conversation> conversation = take_one_for(*positions[i]);
            if (!conversation) conversation = std::make_unique<Conversation>(*this);
            decisions[i] = conversation->decide(*positions[i]);
            forfeits_in_a_row_ = 0;
            const std::lock_guard lock(mutex_);
            idle_.push_back(std::move(conversation));
        } catch (const Forfeit& forfeit) {
            // Alone, it would start game after game and never reach its goal.
            constexpr int kMostInARow = 10;
            if (positions[i]->match == nullptr && ++forfeits_in_a_row_ >= kMostInARow) {
                throw std::runtime_error(fmt::format("{} has lost {} games in a row without a move: {}",
                                                     in_quotes(spec_.command), kMostInARow, forfeit.what()));
            }
            decisions[i] = {.move = {}, .loss = forfeit.loss};
            if (forfeit.loss == Loss::Resigned && positions[i]->match == nullptr) continue;  // that is how it dies
            warn_once(fmt::format("warning: {} forfeits a game: {}", in_quotes(spec_.command), forfeit.what()));
        }
    }
}

void OutsideBot::rest() const {
    const std::lock_guard lock(mutex_);
    for (const auto& conversation : idle_) conversation->stop();
}

void OutsideBot::end_game() const {
    const std::lock_guard lock(mutex_);
    for (const auto& conversation : idle_) {
        if (conversation->was_asked_here()) conversation->stop();
    }
}

std::unique_ptr<OutsideBot::Conversation> OutsideBot::take_one_for(const Position& position) const {
    const std::lock_guard lock(mutex_);
    auto found = std::ranges::find_if(idle_, [&](const auto& one) { return one->expects(position); });
    if (found == idle_.end())
        found = std::ranges::find_if(idle_, [](const auto& one) { return one->was_asked_here(); });
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Conversation> taken = std::move(*found);
    idle_.erase(found);
    return taken;
}

void OutsideBot::warn_once(const std::string& warning) const {
    constexpr std::size_t kMostWarnings = 5;
    const std::lock_guard lock(mutex_);
    if (warnings_.size() < kMostWarnings && warnings_.insert(warning).second) tell(warning);
}

}  // namespace minolab
