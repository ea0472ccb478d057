// The arena's unit of work: a run of numbered games, many of them under way at once.
#pragma once

#include <set>

#include "experiments/arena/tournament.hpp"
#include "experiments/runner/task.hpp"

namespace minolab {

/// What each seat did in each round, packed in a number. It replays a game without asking the bots.
using MatchLog = std::vector<std::int64_t>;
/// Adds the round that has just been played.
void log_round(const Match& match, MatchLog& log);
Answer answer_in(std::int64_t entry);
/// Throws InputError unless each entry is one that a game under these rules could have.
void check_log(const MatchLog& log, const Rules& rules);

struct SeatResult {
    int entrant = 0;
    int place = 0;  ///< How many did better.
    Loss loss = Loss::None;
    std::uint64_t pieces = 0;
    std::int64_t lines = 0;
    std::int64_t attack = 0;
    std::int64_t points = 0;
    std::uint64_t evaluations = 0;
    Feats feats{};
};

struct GameResult {
    std::uint64_t number = 0;
    int rounds = 0;
    int winner = -1;                  ///< An entrant, or -1 for a draw.
    std::vector<SeatResult> seats{};  ///< Empty until the game is over.
    MatchLog log{};                   ///< Only if it was asked for.
};

void to_json(Json& json, const GameResult& value);
void from_json(const Json& json, GameResult& value);
/// Throws InputError unless the game could have ended so.
void check_result(const GameResult& game, const Lineup& lineup);

class GameGroup final : public Task {
public:
    struct Running {
        std::uint64_t number = 0;
        Match match;
        MatchLog log{};
    };
    struct State {
        std::uint64_t first = 0;  ///< The first game that has not been taken.
        std::uint64_t next = 0;   ///< The first that has not begun.
        std::uint64_t end = 0;
        std::vector<std::uint64_t> logged{};
        std::vector<Running> running{};
        std::vector<GameResult> results{};  ///< From `first` up to `next`.
    };

    /// Games from `first` up to, and without, `end`. Those in `logged` keep their logs.
    explicit GameGroup(SharedLineup lineup, std::uint64_t first = 0, std::uint64_t end = 0,
                       const std::set<std::uint64_t>& logged = {});

    std::uint64_t first() const { return state_.first; }
    std::uint64_t end() const { return state_.end; }
    bool has_begun() const { return state_.next > state_.first; }
    bool is_played() const { return state_.next == state_.end && state_.running.empty(); }
    /// Removes and returns the whole sets that are over, as far as all before them are.
    std::vector<GameResult> take_results();

    void advance(Clock::time_point deadline) override;
    Json recipe() const override;
    Json save() const override;
    void load(const Json& state) override;

private:
    bool is_logged(std::uint64_t game) const { return std::ranges::binary_search(state_.logged, game); }

    SharedLineup lineup_;
    State state_;
};

}  // namespace minolab
