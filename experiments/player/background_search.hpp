// A search that runs beside the thread that talks or draws, and can be asked for its best move at any time.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "search/searcher/searcher.hpp"

namespace minolab {

/// The deepest whole search so far. Before the first, its depth is 0.
struct Thought {
    Analysis analysis;
    double seconds = 0;
    bool is_final = false;

    double nodes_a_second() const { return seconds > 0 ? static_cast<double>(analysis.evaluations) / seconds : 0; }
    /// The bot's choice and then its other candidates, best first. Empty if it has no move.
    std::vector<Action> actions() const;
};

class BackgroundSearch {
public:
    /// The search gets this many threads. With 0 it runs to its end within `start`, so that all repeats exactly.
    BackgroundSearch(const BotSpec& bot, const Rules& rules, Isa isa, int threads);
    ~BackgroundSearch();
    BackgroundSearch(const BackgroundSearch&) = delete;
    BackgroundSearch& operator=(const BackgroundSearch&) = delete;

    /// Abandons the search under way. It copies the position, and the other players in its match.
    void start(const Position& position);
    void stop();

    /// What it has by the deadline, or sooner if the search ends. Rethrows what the search threw.
    Thought thought_by(Clock::time_point deadline);
    /// The same, but it waits for the first depth, and then has the search stop.
    Thought conclude_by(Clock::time_point deadline);

private:
    /// Its position points into it once the search has begun.
    struct Problem {
        Position position;
        std::optional<MatchView> view{};
        std::array<Position, kMaxPlayers> players{};
    };

    void serve(int threads);
    void solve(Problem& problem);
    Thought latest() const;

    CancelFlag cancel_ = false;
    std::unique_ptr<const Searcher> searcher_;
    Memory memory_;  ///< One serves, since its searches are those of one seat, and follow each other.

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Problem> next_;
    bool is_busy_ = false;
    bool is_closing_ = false;
    Thought thought_{.analysis = {}, .is_final = true};
    std::exception_ptr failure_;
    std::thread thread_;
};

}  // namespace minolab
