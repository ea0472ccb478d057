// The part of an Operator that takes one piece from where it is first seen to its drop.
#include "experiments/live/screen/operator.hpp"
#include "experiments/system/progress.hpp"
#include "search/base/error.hpp"
#include "search/bots/wrappers.hpp"

namespace minolab::screen {

Fitness Operator::think() {
    const Rules& rules = player_.setup().rules;
    const Position position = ledger_.position_on(lookout_.scene().stack);
    search_.start(position);
    const Analysis analysis =
        search_.conclude_by(seconds_from_now(std::clamp(seconds_left() / 3, 0.0, kLongestWait))).analysis;
    if (player_.setup().bot.resigns) throw Ended{Ending::GameOver};
    // With an empty hold and no preview, a search cannot know what a hold would bring.
    const bool would_hold = analysis.best.flags.use == Use::Hold || (rules.hold && !position.piece_from_hold());
    const bool holds =
        std::exchange(may_hold_, false) && would_hold && position.piece_from_hold() != piece_.piece() && hold();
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
    const int room = lookout_.grid().rows - before.y() - before.shape().height();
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
        const bool has_arrived =
            is_seen && piece_.shape_index() == burst.shape && piece_.x() == burst.x.value_or(piece_.x());
        if (has_arrived && now - changed_at >= steady) {
            if (burst.turns != 0 && burst.shifts == 0) controls_.turning.saw(before, burst.turns, piece_);
            if (burst.turns != 0) controls_.turning.turned_with(before.shape_index(), room);
            if (!was_hidden) controls_.pace.landed(burst.size(), changed_at - sent_at);
            return true;
        }
        if (now - changed_at <= controls_.pace.patience()) continue;
        if (!is_seen) return false;
        break;
    }

    if (burst.turns != 0 && burst.shifts == 0 && controls_.turning.saw(before, burst.turns, piece_)) return true;
    if (burst.turns != 0 && piece_.shape_index() == burst.shape) {
        controls_.turning.forget(before.shape_index(), burst.turns);
    } else if (burst.turns == 0 || !controls_.turning.refused_with(before.shape_index(), room)) {
        controls_.pace.lost();
    }
    return false;
}

/// Warns of a key that has failed again and again, and never worked.
void Operator::note_keys(const Burst& burst, bool has_landed) {
    constexpr int kTries = 4;
    const Path inputs = burst.inputs();
    if (has_landed) {
        for (const Input input : inputs) vain_presses_[input] = INT32_MIN;
    } else if (++vain_presses_[inputs.front()] == kTries) {
        warn_once("the key " + in_quotes(errand_.keys.at(inputs.front())) + " does not do what --keys says");
    }
}

std::optional<Operator::Dropped> Operator::steer() {
    const double seen_first = window_.now();
    if (lookout_.scene().doubt.empty()) lookout_.keep_field(false);
    ledger_.begin_turn(piece_.piece(),
                       player_.setup().rules.preview > 0 ? lookout_.read_queue() : std::vector<Piece>{});
    may_hold_ = true;
    const int most_unseen = seen_first - dropped_at_ > 2 * kLongestWait ? 4 : 1;

    const bool is_last = errand_.lines && ledger_.lines() >= *errand_.lines;
    Board planned_on = lookout_.scene().stack;
    Fitness fitness;
    Move goal;
    double corrected_at = -kStillness;
    bool is_refitted = false;
    bool is_real = lookout_.scene().doubt.empty();
    while (true) {
        if (!look()) {
            if (!vision::is_empty(lookout_.scene().clipped)) push_down();
            // It has locked by itself, if it stays away or another has come.
            const Move other = lookout_.scene().piece;
            const bool is_replaced = other.exists() && window_.now() - seen_at_ > controls_.pace.patience();
            // With the stack as it was, nothing has locked: what was followed was no piece.
            if (is_replaced && (!is_real || (lookout_.scene().doubt.empty() && lookout_.scene().stack == planned_on)))
                return std::nullopt;
            if (is_replaced || (window_.now() - seen_at_ > kLongestWait && vision::is_empty(lookout_.scene().clipped)))
                break;
            continue;
        }
        const vision::Scene& scene = lookout_.scene();
        is_real |= scene.doubt.empty();
        const double waited = window_.now() - seen_first;
        if (!scene.doubt.empty() && waited > kLongestWait && !std::exchange(is_refitted, true)) {
            lookout_.keep_field(true);
            continue;
        }
        const bool is_settled = scene.doubt.empty() || waited > 1.5 * kLongestWait || seconds_left() < 0;
        // A game that starts again by itself is over all the same.
        if (vision::is_empty(scene.stack) && 2 * ledger_.stack().height() > scene.rows) throw Ended{Ending::GameOver};
        if (is_last && is_settled) {
            ledger_.settle(scene.stack, most_unseen);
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
        } else if (burst.turns != 0 && scene.rows - piece_.y() - piece_.shape().height() <
                                           controls_.turning.headroom(piece_.shape_index())) {
            push_down();
        } else {
            const bool has_landed = follow(burst);
            is_real |= has_landed;
            corrections_ += has_landed ? 0 : 1;
            note_keys(burst, has_landed);
            failures_ += has_landed ? 0 : 1;
            if (!has_landed || corrected_at >= 0) corrected_at = window_.now();
        }
    }

    failures_ = lookout_.scene().doubt.empty() ? 0 : failures_ + 1;
    const Move landing = vision::fallen(piece_, planned_on);
    ledger_.settle(planned_on, most_unseen);
    const std::uint64_t lines = ledger_.lines();
    if (!ledger_.play(landing, goal)) throw Ended{Ending::GameOver};
    has_cleared_ = ledger_.lines() > lines;
    lookout_.expect(ledger_.stack(), std::max(planned_on.height(), landing.y() + landing.shape().height()));
    dropped_at_ = window_.now();
    return Dropped{piece_, planned_on};
}

}  // namespace minolab::screen
