#include "experiments/player/background_search.hpp"
#include "search/bots/searchers.hpp"

#include <tbb/task_arena.h>

namespace minolab {

std::vector<Action> Thought::actions() const {
    if (!analysis.best.exists()) return {};
    std::vector<Action> actions = {{analysis.best.move, analysis.best.flags}};
    for (const RatedMove& candidate : analysis.candidates) {
        const Action action{candidate.move, candidate.flags};
        if (action != actions.front()) actions.push_back(action);
    }
    return actions;
}

BackgroundSearch::BackgroundSearch(const BotSpec& bot, const Rules& rules, Isa isa, int threads)
    : searcher_(make_searcher(bot, rules, isa, &cancel_)) {
    if (threads > 0) thread_ = std::thread([this, threads] { serve(threads); });
}

BackgroundSearch::~BackgroundSearch() {
    stop();
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
}

void BackgroundSearch::start(const Position& position) {
    stop();
    Problem problem{position};
    if (position.match != nullptr) {
        problem.view = *position.match;
        problem.view->tiles = {};
        for (int seat = 0; seat < kMaxPlayers; ++seat) {
            if (const Position* player = position.match->players[seat]) problem.players[seat] = *player;
        }
    }
    {
        const std::lock_guard lock(mutex_);
        cancel_ = false;
        thought_ = {};
        if (thread_.joinable()) next_ = problem;
    }
    changed_.notify_all();
    if (!thread_.joinable()) solve(problem);
}

void BackgroundSearch::stop() {
    std::unique_lock lock(mutex_);
    next_.reset();
    cancel_ = true;
    changed_.wait(lock, [&] { return !is_busy_; });
    thought_.is_final = true;
}

Thought BackgroundSearch::thought_by(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return thought_.is_final; });
    return latest();
}

Thought BackgroundSearch::conclude_by(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return thought_.is_final; });
    changed_.wait(lock, [&] { return thought_.is_final || thought_.analysis.depth > 0; });
    cancel_ = true;
    return latest();
}

Thought BackgroundSearch::latest() const {
    if (failure_) std::rethrow_exception(failure_);
    return thought_;
}

void BackgroundSearch::serve(int threads) {
    tbb::task_arena arena(threads);
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return next_ || is_closing_; });
        if (!next_) return;
        Problem problem = *next_;
        next_.reset();
        is_busy_ = true;
        lock.unlock();
        arena.execute([&] { solve(problem); });
        lock.lock();
        is_busy_ = false;
        changed_.notify_all();
    }
}

void BackgroundSearch::solve(Problem& problem) {
    problem.position.memory = &memory_;
    if (problem.view) {
        problem.position.match = &*problem.view;
        for (int seat = 0; seat < kMaxPlayers; ++seat) {
            if (problem.view->players[seat] != nullptr) problem.view->players[seat] = &problem.players[seat];
        }
    }
    const Clock::time_point started = Clock::now();
    std::optional<Action> win;
    const auto publish = [&](const Analysis& analysis, bool is_final) {
        const std::lock_guard lock(mutex_);
        // The nodes of a depth that was abandoned are not counted, so neither is its time.
        const bool is_news = analysis.evaluations != thought_.analysis.evaluations;
        thought_ = {analysis, is_news ? seconds_since(started) : thought_.seconds, is_final};
        if (win) thought_.analysis.best = {win->move, analysis.best.value, win->flags};
        changed_.notify_all();
    };
    // The hunt for a win cannot be cut short, so it begins only once there is a move to fall back on.
    const auto on_depth = [&](const Analysis& analysis) {
        publish(analysis, false);
        if (analysis.depth == 1 && !cancel_) win = searcher_->forced_win(problem.position);
        if (analysis.depth == 1 && win) publish(analysis, false);
    };
    try {
        publish(searcher_->analyse(problem.position, on_depth), true);
    } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
        thought_.is_final = true;
        changed_.notify_all();
    }
}

}  // namespace minolab
