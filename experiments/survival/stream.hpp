// One numbered piece stream, played on from game to game, and what is counted along it.
#pragma once

#include <array>
#include <limits>
#include <vector>

#include "experiments/player/measures.hpp"
#include "experiments/player/player.hpp"
#include "experiments/runner/task.hpp"
#include "experiments/statistics/statistics.hpp"
#include "experiments/survival/death_record.hpp"
#include "search/game/game.hpp"

namespace minolab {

inline constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

/// Adds a value to a checksum.
constexpr std::uint64_t fold(std::uint64_t checksum, std::uint64_t value) {
    return (std::rotl(checksum, 23) + value + 1) * 0x9E3779B97F4A7C15;
}

/// Play stops after the move that reaches any of these.
struct Limit {
    std::uint64_t lines = kUnlimited;
    std::uint64_t pieces = kUnlimited;
    std::uint64_t deaths = kUnlimited;
};

struct Tally {
    std::uint64_t lines = 0;
    std::uint64_t pieces = 0;  ///< Fatal ones included.
    std::uint64_t deaths = 0;
    std::uint64_t empty_boards = 0;  ///< Left by a move, not by a death.
    std::uint64_t longest_game = 0;  ///< In lines, an unfinished one included.
    std::uint64_t evaluations = 0;
    std::int64_t spared = 0;  ///< As in Decision.
    std::uint64_t attack = 0;
    std::uint64_t points = 0;
    std::uint64_t checksum = 0;  ///< Of every move.
    std::uint64_t holes = 0;     ///< Summed over the boards that moves left.
    std::uint64_t finished_lines = 0;
    double finished_squares = 0;
    Feats feats{};
    BlockSums attack_blocks{};
    BlockSums dug_blocks{};
    std::array<std::uint64_t, 5> clears{};                ///< Moves by the rows that they cleared.
    std::array<std::uint64_t, kMaxHeight + 1> heights{};  ///< Moves by the height of the stack that they left.

    /// Add streams in number order: the checksum depends on it.
    void add(const Tally& other);
    /// Over the boards that moves left. With none, they are NaN, which JSON writes as null.
    double mean_height() const;
    double mean_holes() const;

    Estimate attack_per_piece() const { return attack_blocks.rate(attack, pieces); }
    Estimate dug_per_piece() const { return dug_blocks.rate(feats.dug, pieces); }
    /// The keys of a result that players look at.
    Json measures_json(const Setup& setup) const;
};

struct Stream {
    /// After each so many moves of a game, a calm board makes it forget them.
    static constexpr std::size_t kMovesBetweenLooks = 16;

    // What every move touches comes first, and ends with the low heights of the tally.
    Game game;
    Limit limit;
    std::uint64_t game_lines = 0;
    std::uint64_t last_clear = 0;  ///< Its piece number.
    int last_cleared = 0;          ///< The rows that the latest move cleared.
    bool last_died = false;
    int cells = 0;  ///< Filled on the board.
    std::vector<Action> recent_moves;
    std::uint64_t records_wanted = 0;
    /// With no calm board it keeps from this many moves to twice as many. A multiple of kMovesBetweenLooks.
    std::uint64_t moves_kept = kMovesBetweenLooks;
    Tally tally;

    std::uint64_t number = 0;
    std::vector<DeathRecord> records;
    /// As the game was before the recent moves and, if there are so many, `moves_kept` later.
    std::array<Game, 2> snapshots;

    static Stream start(const Setup& setup, std::uint64_t number);

    bool is_finished() const {
        return tally.lines >= limit.lines || tally.pieces >= limit.pieces || tally.deaths >= limit.deaths;
    }
    /// Whether it played a move that its limit would not have allowed.
    bool is_past_limit() const;

    /// Throws InputError unless a run could have saved it.
    void check(const Rules& rules) const;

    /// The moves that an unfinished stream can play before it counts them: `count` looks at the game after none but the
    /// last, and no other can reach the limit.
    int longest_run() const;
    /// Counts the turn that `game` has just taken, or such a run, and after a death starts the next game.
    void count(const Turn& turn, const Rules& rules);
    void count(std::span<const PlayedDrop> run, const Rules& rules, KeyCounter& keys);

private:
    template <class TurnAt>
    void count(int turns, TurnAt turn_at, const Rules& rules);
    void forget_old_moves(int height, const Rules& rules);
    void end_game(const Rules& rules);
    void clear_board(const Rules& rules);
};

void to_json(Json& json, const Limit& value);
void from_json(const Json& json, Limit& value);
void to_json(Json& json, const Tally& value);
void from_json(const Json& json, Tally& value);
void to_json(Json& json, const Stream& value);
void from_json(const Json& json, Stream& value);
/// Each is packed, since a run may have 100,000.
void to_json(Json& json, const std::vector<Stream>& streams);
void from_json(const Json& json, std::vector<Stream>& streams);

/// Streams that one thread plays together.
class StreamGroup final : public Task {
public:
    explicit StreamGroup(SharedPlayer player) : player_(std::move(player)) {}

    void advance(Clock::time_point deadline) override;
    Json recipe() const override;
    Json save() const override;
    void load(const Json& state) override;

    std::vector<Stream> streams;

private:
    SharedPlayer player_;
};

}  // namespace minolab
