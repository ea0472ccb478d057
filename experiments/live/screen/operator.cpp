#include "experiments/live/screen/operator.hpp"

#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"
#include "search/bots/wrappers.hpp"
#include "search/base/error.hpp"

namespace minolab::screen {
namespace {

constexpr double kBetweenFrames = 0.003;
/// A game in which no piece moves for this long is over. The slowest gravity is a row in about two seconds.
constexpr double kStillness = 6;
constexpr double kTimeToStart = 10;
/// The longest wait for a thought, and for an animation to end.
constexpr double kLongestWait = 1.2;

}  // namespace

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
    for (const double since = window_.now(); window_.now() - since < kStillness / 2; window_.sleep(kBetweenFrames)) {
        attend();
        const Move piece = lookout_.look(0).piece;
        if (!first.exists()) first = piece;
        if (piece.exists() && piece != first) return piece.y() < first.y() && vision::at_row(piece, first.y()) == first;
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
            if (window_.now() - started_at_ - away_ > std::min(kTimeToStart, errand_.seconds.value_or(kTimeToStart) - 1)) throw;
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
    const bool has_touched_down = !scene.piece.exists() && scene.resting.exists() && piece_.exists() && scene.resting.y() >= piece_.y() - 2;
    const Move seen = has_touched_down ? scene.resting : scene.piece;
    const double now = window_.now();
    if (now - moved_at_ > kStillness) throw Ended{Ending::GameOver};
    if (!seen.exists() || !piece_.exists() || seen.piece() != piece_.piece() || seen.y() > piece_.y() + 3) return false;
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
    if (!errand_.keys.contains(input) || !window_.tap(input, input == Input::Down ? pace.push() : pace.stroke())) return false;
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
        const bool may_be_old = !has_gone && piece.exists() && !scene.doubt.empty() && piece.y() <= dropped->piece.y() &&
                                vision::at_row(piece, dropped->piece.y()) == dropped->piece;
        const bool is_old = !has_gone && lookout_.still_shows(dropped->piece, dropped->stack);
        if (is_old || may_be_old) {
            // The key is slow or lost, or there is none that drops at once.
            if (is_old) lookout_.expect(ledger_.stack(), dropped->stack.height());
            if (std::exchange(last, scene.piece) != scene.piece) moved_at_ = now;
            if (!errand_.keys.contains(Input::HardDrop)) {
 push_down();
 } else if (is_old && now - pressed_at > 0.3 + 2 * controls_.pace.patience() && send(Input::HardDrop)) {
                if (++presses == 3) warn_once("the key for drop seems to do nothing; check --keys");
                pressed_at = window_.now();
            }
            continue;
        }
        
        has_gone |= scene.doubt.empty();
        // A piece over an unsettled stack must show twice, as a shard of an explosion does not.
        const bool is_steady = piece.exists() && last.exists() && vision::at_row(piece, last.y()) == last;
        // Pieces come from the top. Lower down, what looks like one may be a ghost among shards.
        const bool is_likely = 3 * piece.y() > 2 * scene.rows - 6 || now - pressed_at > kLongestWait;
        if (piece.exists() && is_likely && (scene.doubt.empty() || is_steady)) {
            piece_ = piece;
            seen_at_ = moved_at_ = fell_at_ = now;
            return;
        }
        last = piece;
        // A piece may begin above the top, in part or altogether.
        if (!scene.doubt.empty()) settled_at = now;
        if (vision::is_empty(scene.clipped) ? now - settled_at > 0.25 : now - pressed_at > controls_.pace.delay()) push_down();
        if (now - searched_at > kStillness / 3) {
            lookout_.keep_field(true);
            searched_at = window_.now();
        }
    }
}

Fitness Operator::think() {
    const Rules& rules = player_.setup().rules;
    const Position position = ledger_.position_on(lookout_.scene().stack);
    search_.start(position);
    const Analysis analysis = search_.conclude_by(seconds_from_now(std::clamp(seconds_left() / 3, 0.0, kLongestWait))).analysis;
    if (player_.setup().bot.resigns) throw Ended{Ending::GameOver};
    // With an empty hold and no preview, a search cannot know what a hold would bring.
    const bool would_hold = analysis.best.flags.use == Use::Hold || (rules.hold && !position.piece_from_hold());
    const bool holds = std::exchange(may_hold_, false) && would_hold && position.piece_from_hold() != piece_.piece() && hold();
    if (holds && position.piece_from_hold() != piece_.piece()) return think();
    const Use use = holds ? Use::Hold : Use::Place;
    const Fitness fitness = analysed_fitness(player_.bot().scale(), player_.scorer(), rules, position, analysis, use);
    return analysis.best.flags.use == use ? preferring({{analysis.best.move}}, fitness) : fitness;
}

bool Operator::hold() {
    if (!send(Input::Hold)) return false;
    for (const double sent_at = window_.now(); window_.now() - sent_at < kLongestWait;) {
        if (look()) {
            if (window_.now() - sent_at > 2 * controls_.pace.patience()) return false;
        } else if (const Move brought = lookout_.scene().piece; brought.exists()) {
            piece_ = brought;
            ledger_.hold(brought.piece());
            return true;
        }
    }
    return false;
}

/// Sends the keys, and watches until they have had their effect or never will. Returns whether they all did.
bool Operator::follow(const Burst& burst) {
    const Move before = piece_;
    for (int sent = 0; const Input input : burst.inputs()) {
        if (sent++ > 0) window_.sleep(controls_.pace.stroke());
        if (!send(input)) return false;
    }
    const double sent_at = window_.now();
    double changed_at = sent_at;
    bool was_hidden = false;
    // On its way, a piece may pass the very place that it should stop at.
    const double steady = burst.turns != 0 && burst.size() > 1 ? controls_.pace.delay() / 2 : 0;
    for (Move last = before; true;) {
        const bool is_seen = look();
        const double now = window_.now();
        if (vision::at_row(piece_, 0) != vision::at_row(std::exchange(last, piece_), 0)) changed_at = now;
        // A piece that has turned may stick out of the top.
        if (!is_seen && !vision::is_empty(lookout_.scene().clipped)) {
            push_down();
            changed_at = now;
            was_hidden = true;
            continue;
        }
        const bool has_arrived = is_seen && piece_.shape_index() == burst.shape && piece_.x() == burst.x.value_or(piece_.x());
        if (has_arrived && now - changed_at >= steady) {
            if (burst.turns != 0 && burst.shifts == 0) controls_.turning.saw(before, burst.turns, piece_);
            if (!was_hidden) controls_.pace.landed(burst.size(), changed_at - sent_at);
            return true;
        }
        if (now - changed_at <= controls_.pace.patience()) continue;
        if (!is_seen) return false;
        break;
    }
    const int room = lookout_.grid().rows - before.y() - before.shape().height();
    if (burst.turns != 0 && burst.shifts == 0 && controls_.turning.saw(before, burst.turns, piece_)) return true;
    if (burst.turns != 0 && piece_.shape_index() == burst.shape) {
        controls_.turning.forget(before.shape_index(), burst.turns);
    } else if (burst.turns != 0 && room < 2 && (piece_.shape_index() == before.shape_index() || std::abs(burst.turns) > 1)) {
        headroom_[before.shape_index()] = room + 1;
        return false;
    }
    controls_.pace.lost();
    return false;
}

std::optional<Operator::Dropped> Operator::steer() {
    const double seen_first = window_.now();
    if (lookout_.scene().doubt.empty()) lookout_.keep_field(false);
    ledger_.begin_turn(piece_.piece(), player_.setup().rules.preview > 0 ? lookout_.read_queue() : std::vector<Piece>{});
    may_hold_ = true;

    const bool is_last = errand_.lines && ledger_.lines() >= *errand_.lines;
    Board planned_on = lookout_.scene().stack;
    Fitness fitness;
    Move goal;
    double corrected_at = -kStillness;
    bool is_refitted = false;
    while (true) {
        if (!look()) {
            if (!vision::is_empty(lookout_.scene().clipped)) push_down();
            // It has locked by itself, if it stays away or another has come.
            const Move other = lookout_.scene().piece;
            const bool is_replaced = other.exists() && window_.now() - seen_at_ > controls_.pace.patience();
            // With the stack as it was, nothing has locked: what was followed was no piece.
            if (is_replaced && lookout_.scene().doubt.empty() && lookout_.scene().stack == planned_on) return std::nullopt;
            if (is_replaced || (window_.now() - seen_at_ > kLongestWait && vision::is_empty(lookout_.scene().clipped))) break;
            continue;
        }
        const vision::Scene& scene = lookout_.scene();
        const double waited = window_.now() - seen_first;
        if (!scene.doubt.empty() && waited > kLongestWait && !std::exchange(is_refitted, true)) {
            lookout_.keep_field(true);
            continue;
        }
        const bool is_settled = scene.doubt.empty() || waited > 1.5 * kLongestWait || seconds_left() < 0;
        // A game that starts again by itself is over all the same.
        if (vision::is_empty(scene.stack) && 2 * ledger_.stack().height() > scene.rows) throw Ended{Ending::GameOver};
        if (is_last && is_settled) {
            ledger_.settle(scene.stack);
            if (ledger_.lines() >= *errand_.lines) throw Ended{Ending::Lines};
        }
        if (!fitness || scene.stack != planned_on) {
            planned_on = scene.stack;
            fitness = think();
            continue;
        }
        goal = controls_.best_goal(piece_, planned_on, fitness);
        const Burst burst = controls_.burst_to(piece_, goal);
        if (burst.size() == 0) {
            // Keys that were taken for lost may only be late.
            if (is_settled && window_.now() - corrected_at >= controls_.pace.patience() / 2) {
                // A piece at rest may have locked already, and the key would drop the next.
                if (scene.piece.exists()) send(Input::HardDrop);
                break;
            }
        } else if (burst.turns != 0 && scene.rows - piece_.y() - piece_.shape().height() < headroom_[piece_.shape_index()]) {
            push_down();
        } else {
            const bool has_landed = follow(burst);
            
 corrections_ += has_landed ? 0 : 1;
            if (!has_landed || corrected_at >= 0) corrected_at = window_.now();
        }
    }

    const Move landing = vision::fallen(piece_, planned_on);
    ledger_.settle(planned_on);
    const std::uint64_t lines = ledger_.lines();
    if (!ledger_.play(landing, goal)) throw Ended{Ending::GameOver};
    has_cleared_ = ledger_.lines() > lines;
    lookout_.expect(ledger_.stack(), std::max(planned_on.height(), landing.y() + landing.shape().height()));
    return Dropped{piece_, planned_on};
}

}  // namespace minolab::screen
