#include "experiments/live/screen/operator.hpp"

#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"

namespace minolab::screen {

Setup fitted_to_screen(Setup setup, const Keys& keys) {
    Rules& rules = setup.rules;
    rules.hold = keys.contains(Input::Hold);
    rules.bag_copies = rules.garbage_every = rules.cheese = rules.solid_row_every = 0;
    rules.random_orientation = false;
    rules.skips = {};
    rules.timing.reset();
    rules.moves = MoveSet::Drop;
    setup.bot.search.moves = MoveSet::Drop;
    setup.bot.search.lag.reset();
    return setup;
}

Operator::Operator(Window& window, const Player& player, Errand errand, Isa isa, int threads)
    : window_(window),
      player_(player),
      errand_(std::move(errand)),
      search_(player.setup().bot, player.setup().rules, isa, threads),
      lookout_(window, vision::hint_for(player.setup().rules, errand_.field)),
      ledger_(player, errand_.records),
      controls_{errand_.keys, player.setup().rules.field.width} {}

Ending Operator::play() {
    started_at_ = window_.now();
    try {
        await_game();
        for (std::optional<Dropped> dropped;; dropped = steer()) {
            await_piece(dropped);
            if (errand_.on_piece) errand_.on_piece(ledger_);
        }
    } catch (const Ended& ended) {
        return ended.why;
    }
}

/// Returns once the window has the focus, and it is not yet time to stop.
void Operator::attend() {
    for (double waited = 0;; waited += 0.05) {
        if (was_interrupted()) throw Ended{Ending::Interrupted};
        if (errand_.seconds && window_.now() - started_at_ >= *errand_.seconds) throw Ended{Ending::Time};
        const Window::State state = window_.state();
        if (state == Window::State::Closed) throw Ended{Ending::WindowClosed};
        if (state == Window::State::Focused) return;
        if (waited == 0) tell("waiting until the game's window has the focus");
        window_.sleep(0.05);
        moved_at_ = fell_at_ = window_.now();
        away_ += 0.05;
    }
}

/// A word on a title screen can look like a piece. Nothing that stands still is sent a key.
bool Operator::sees_piece_fall() {
    Move first;
    vision::Picture before;
    for (const double since = window_.now(); window_.now() - since < kStillness / 2; window_.sleep(kBetweenFrames)) {
        attend();
        const Move piece = lookout_.look(0).piece;
        if (!first.exists()) first = piece;
        if (piece == first) before = lookout_.frame();
        if (!piece.exists() || piece == first) continue;
        return piece.y() < first.y() && vision::at_row(piece, first.y()) == first &&
               lookout_.confirm_field(before, first);
    }
    return false;
}

void Operator::await_game() {
    while (true) {
        attend();
        try {
            lookout_.find_field();
            if (errand_.field || sees_piece_fall()) return;
            throw InputError("no piece is falling; start the game");
        } catch (const InputError&) {
            if (window_.now() - started_at_ - away_ >
                std::min(kTimeToStart, errand_.seconds.value_or(kTimeToStart) - 1))
                throw;
        }
        window_.sleep(0.05);
    }
}

double Operator::seconds_left() const {
    const int rows = piece_.y() - lookout_.scene().stack.height() - 2;
    return rows / (1.5 * controls_.gravity.rows_a_second());
}

/// Reads the next frame, and returns whether it shows the piece in play.
bool Operator::look() {
    window_.sleep(kBetweenFrames);
    attend();
    // An animation may show a wrong stack for a good while, and only a clear begins one.
    const bool can_wait = has_cleared_ && (!piece_.exists() || seconds_left() > 0.2);
    const vision::Scene& scene = lookout_.look(can_wait ? kLongestWait / 2 : 0.06);
    const bool has_touched_down =
        !scene.piece.exists() && scene.resting.exists() && piece_.exists() && scene.resting.y() >= piece_.y() - 2;
    const Move seen = has_touched_down ? scene.resting : scene.piece;
    const double now = window_.now();
    if (now - moved_at_ > kStillness || failures_ > kMostFailures) throw Ended{Ending::GameOver};
    if (!seen.exists() || !piece_.exists() || seen.piece() != piece_.piece() || seen.y() > piece_.y() + 3) return false;
    // In a frame that makes no sense, what is suddenly far below is the piece's ghost.
    const double farthest = 6 + 3 * controls_.gravity.rows_a_second() * (now - seen_at_);
    if (!scene.doubt.empty() && piece_.y() - seen.y() > farthest) return false;
    const bool has_fallen = seen.shape_index() == piece_.shape_index() && seen.y() < piece_.y();
    if (has_fallen && !is_pushed_) controls_.gravity.saw(piece_.y() - seen.y(), now - fell_at_);
    if (has_fallen) fell_at_ = now;
    if (seen != piece_) {
        moved_at_ = now;
        is_pushed_ = false;
    }
    piece_ = seen;
    seen_at_ = now;
    return true;
}

bool Operator::send(Input input) {
    const KeyPace& pace = controls_.pace;
    if (!errand_.keys.contains(input) || !window_.tap(input, input == Input::Down ? pace.push() : pace.stroke()))
        return false;
    is_pushed_ |= input == Input::Down;
    return true;
}

/// Lowers the piece by about a row, unless the last push has not had its time.
void Operator::push_down() {
    const vision::Scene& scene = lookout_.scene();
    const Board shown = scene.piece.exists() ? vision::set_of(scene.piece) : scene.clipped;
    const double since = window_.now() - pushed_at_;
    if (shown == pushed_ && since < controls_.pace.delay() + 0.02) return;
    if (since < controls_.pace.patience() && !vision::is_empty(pushed_)) controls_.pace.pushed(shown != pushed_);
    pushed_ = shown;
    if (send(Input::Down)) pushed_at_ = window_.now();
}

/// Pieces come from where they came before. Lower down, what looks like one may be a ghost among shards, or a letter of
/// some praise.
bool Operator::may_be_new(Move piece, double seconds_awaited) const {
    const vision::Scene& scene = lookout_.scene();
    const bool is_high = 3 * piece.y() > 2 * scene.rows - 6;
    if (scene.doubt.empty()) return is_high || seconds_awaited > kLongestWait;
    const double fall = 2 + 1.5 * controls_.gravity.rows_a_second() * seconds_awaited;
    return (is_high && piece.y() + piece.shape().height() >= entry_row_ - fall) || seconds_awaited > 2 * kLongestWait;
}

void Operator::await_piece(const std::optional<Dropped>& dropped) {
    piece_ = {};
    double pressed_at = moved_at_ = window_.now();
    double searched_at = pressed_at;
    double settled_at = pressed_at;
    bool has_gone = !dropped;
    int presses = 1;
    for (Move last; true;) {
        look();
        const vision::Scene& scene = lookout_.scene();
        const double now = window_.now();
        const Move piece = scene.piece;
        const bool may_be_old = !has_gone && piece.exists() && !scene.doubt.empty() &&
                                piece.y() <= dropped->piece.y() &&
                                vision::at_row(piece, dropped->piece.y()) == dropped->piece;
        const bool is_old = !has_gone && lookout_.still_shows(dropped->piece, dropped->stack);
        if (is_old || may_be_old) {
            // The key is slow or lost, or there is none that drops at once.
            if (is_old) lookout_.expect(ledger_.stack(), dropped->stack.height());
            if (std::exchange(last, scene.piece) != scene.piece) moved_at_ = now;
            if (!errand_.keys.contains(Input::HardDrop)) {
                push_down();
            } else if (is_old && now - pressed_at > 0.3 + 2 * controls_.pace.patience() && send(Input::HardDrop)) {
                if (++presses == 3 && ledger_.pieces() == 1) {
                    warn_once("the key for drop drops nothing, so it is left alone; check --keys");
                    errand_.keys.erase(Input::HardDrop);
                }
                pressed_at = window_.now();
            }
            continue;
        }

        has_gone |= scene.doubt.empty();
        // A piece over an unsettled stack must show twice, as a shard of an explosion does not.
        const bool is_steady = piece.exists() && last.exists() && vision::at_row(piece, last.y()) == last;
        if (piece.exists() && (scene.doubt.empty() || is_steady) && may_be_new(piece, now - pressed_at)) {
            if (scene.doubt.empty()) entry_row_ = std::max(entry_row_, piece.y() + piece.shape().height());
            piece_ = piece;
            seen_at_ = moved_at_ = fell_at_ = now;
            return;
        }
        last = piece;
        // A piece may begin above the top, in part or altogether.
        if (!scene.doubt.empty()) settled_at = now;
        if (vision::is_empty(scene.clipped) ? now - settled_at > 0.25 : now - pressed_at > controls_.pace.delay())
            push_down();
        if (now - searched_at > kStillness / 3) {
            lookout_.keep_field(true);
            searched_at = window_.now();
        }
    }
}

}  // namespace minolab::screen
