#include "experiments/live/watch/driver.hpp"

#include "experiments/io/numbers.hpp"
#include "search/bots/wrappers.hpp"
#include "search/moves/search_context.hpp"

namespace minolab::watch {
namespace {

Placement where_it_drops(FallingPiece piece) {
    piece.press(Input::HardDrop);
    return piece.placement();
}

}  // namespace

Driver::Driver(const Rules& rules, const std::optional<Setup>& bot, Isa isa, int threads)
    : rules_(rules), is_manned_(!bot) {
    if (!bot) return;
    BotSpec spec = bot->bot;
    spec.search.lag.reset();  // the lag here is real
    player_.emplace(*bot, isa);
    background_.emplace(spec, rules, isa, threads);
}

void Driver::take_turn(const Position& position) {
    position_ = position;
    position_.match = nullptr;
    decision_.reset();
    inputs_.clear();
    thought_ = {};
    turns_at_the_wheel_ = frames_in_view_ = frames_to_wait_ = 0;
    piece_.reset();
    if (!spawn(Use::Place)) {
        decision_ = {.move = {}, .loss = Loss::BlockedOut};
    } else if (background_) {
        background_->start(position);
    }
}

bool Driver::spawn(Use use) {
    std::optional<TimedPiece> piece = piece_in_play(rules_, position_, use);
    if (!piece) return false;
    lower_into_sight(*piece, rules_, position_.counters.solid_rows);
    piece_ = piece;
    use_ = use;
    fitness_ = {};
    goal_.reset();
    pilot_.forget();
    return true;
}

/// The piece does not fall while its bot thinks, so the game is the same on any machine.
Beat Driver::pass_frame(int lag, Clock::time_point deadline) {
    if (decision_) return Beat::Quiet;
    if (background_ && !thought_.is_final) {
        thought_ = background_->thought_by(is_manned_ ? Clock::now() : deadline);
        if (thought_.analysis.depth > 0) shown_ = thought_;
        if (!thought_.is_final && !is_manned_) return Beat::Stalled;
    }
    // The spawn is shown for as long as any other place, though none of the game's time passes.
    if (!is_manned_ && turns_at_the_wheel_ == 0 && frames_in_view_ < lag) {
        ++frames_in_view_;
        return Beat::Quiet;
    }
    const bool steers = !is_manned_ && frames_to_wait_ == 0;
    if (steers) {
        steer(lag);
        frames_to_wait_ = lag;
    }
    if (!decision_ && (is_manned_ || frames_to_wait_ > 0)) {
        frames_to_wait_ = std::max(frames_to_wait_ - 1, 0);
        piece_->wait(1);
        notice_lock();
    }
    return steers ? Beat::Moved : Beat::Quiet;
}

void Driver::steer(int lag) {
    // As in `fly`: real timers can differ from the map's, and a piece that kicks upward could circle for ever.
    constexpr int kMostTurns = 1000;
    if (++turns_at_the_wheel_ > kMostTurns) return perform(Input::HardDrop);
    const RatedMove& best = thought_.analysis.best;
    if (!best.exists()) {
        decision_ = {.move = {}, .loss = player_->setup().bot.resigns ? Loss::Resigned : Loss::LockedOut};
        return;
    }
    if (use_ == Use::Place && best.flags.use != Use::Place) {
        return perform(best.flags.use == Use::Hold ? Input::Hold : Input::Skip);
    }

    const Fitness one_ply = one_ply_fitness(player_->scorer(), rules_, position_);
    if (!fitness_) {
        fitness_ =
            analysed_fitness(player_->bot().scale(), player_->scorer(), rules_, position_, thought_.analysis, use_);
        // Of equal placements, a bot with a lag of its own takes the nearest, and any other the one that it chose.
        if (!player_->setup().bot.search.lag && best.flags.use == use_)
            fitness_ = preferring({{best.move, best.flags.spin}}, fitness_);
    }
    const Advice advice = pilot_.advise(*piece_, lag, fitness_);
    if (goal_ != advice.goal && one_ply(advice.goal) != kLosingFitness) {
        const Action action{advice.goal.move, {advice.goal.spin, use_}};
        shares_ = player_->shares(position_.board, action.move, facts_of(rules_, position_, action));
    }
    goal_ = advice.goal;
    if (advice.input) perform(*advice.input);
}

void Driver::press(Input input) {
    is_manned_ = true;
    goal_.reset();
    if (!decision_) perform(input);
}

void Driver::perform(Input input) {
    bool is_done = false;
    if (input == Input::Hold) {
        is_done = use_ == Use::Place && spawn(Use::Hold);
    } else if (input == Input::Skip) {
        is_done = use_ == Use::Place && position_.counters.skips > 0;
        if (is_done) decision_ = {{}, thought_.analysis.evaluations, {.use = Use::Skip}};
    } else {
        is_done = piece_->press(input);
        notice_lock();
    }
    constexpr std::size_t kMostShown = 64;
    if (is_done) inputs_.push_back(input);
    if (inputs_.size() > kMostShown) inputs_.erase(inputs_.begin());
}

void Driver::notice_lock() {
    if (!piece_->has_locked()) return;
    const Placement placement = piece_->piece().placement();
    decision_ = {placement.move, thought_.analysis.evaluations, {placement.spin, use_}};
}

void Driver::describe(SeatScene& scene) const {
    scene.is_persons = is_manned_;
    scene.inputs = inputs_;
    if (decision_) {
        scene.piece = decision_->move;
    } else if (piece_) {
        scene.piece = piece_->piece().placement().move;
        scene.goal = is_manned_ ? where_it_drops(piece_->piece()).move : goal_.value_or(Placement{}).move;
    }
    const bool has_held = use_ == Use::Hold;
    scene.held = has_held ? position_.pieces[0] : position_.held;
    for (int i = has_held && !position_.held ? 2 : 1; i < position_.pieces.size(); ++i) {
        scene.previews.push_back(position_.pieces[i]);
    }
    if (!player_) return;
    scene.shares = shares_;
    scene.figures.emplace_back("depth", std::to_string(shown_.analysis.depth));
    scene.figures.emplace_back("nodes", brief(static_cast<double>(shown_.analysis.evaluations)));
    scene.figures.emplace_back("nodes/s", brief(shown_.nodes_a_second()));
}

}  // namespace minolab::watch
