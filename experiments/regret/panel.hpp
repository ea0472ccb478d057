// One bot plays a game, several are shown some of its positions, and a judge says what each of their moves loses.
#pragma once

#include <deque>
#include <span>

#include "experiments/regret/judge.hpp"

namespace minolab {

/// A longer game is cut off, so that positions come from many.
inline constexpr int kLongestJudgedGame = 500;

/// All have the same rules and seed.
struct PanelPlan {
    Setup judge;
    Setup played_by;
    std::vector<Setup> rows;

    static PanelPlan from_config(const Json& config);
    Json to_config() const;

    bool is_exact() const { return is_exact_judge(judge); }
    bool operator==(const PanelPlan&) const = default;
};

/// One row's move in one position.
struct JudgedMove {
    Action action;
    double loss = 0;
    std::uint64_t evaluations = 0;
    double seconds = 0;
};

struct JudgedPosition {
    std::string board;
    std::string queue;
    std::string held;
    double weight = 1;  ///< The moves of its game that it stands for.
    double stake = 0;   ///< What the worst move would lose.
    Action best{};
    std::vector<JudgedMove> moves{};  ///< One for each row.
};

using JudgedGame = std::vector<JudgedPosition>;

// Found by nlohmann::json.
void to_json(Json& json, const JudgedPosition& value);
void from_json(const Json& json, JudgedPosition& value);

struct PickedMove {
    std::size_t index;
    double weight;  ///< 1 over its chance of being picked.
};

/// Picks a quarter of a game's moves, and no more than 16, given the stack's height before each. A move's chance goes
/// as 1 over the root of the number of moves on stacks as high: that favours danger, and keeps the weights mild.
std::vector<PickedMove> pick_moves(std::span<const int> heights, Seed seed);

class Panel {
public:
    /// Throws InputError if the judge cannot value the rows' moves.
    Panel(PanelPlan plan, Isa isa);

    const PanelPlan& plan() const { return plan_; }
    /// Never empty. Apart from its timings it depends on the number alone. Throws Cancelled as a search does.
    JudgedGame judge_game(std::uint64_t number) const;

private:
    std::vector<Position> play_game(Seed seed) const;
    JudgedPosition judge_position(const Position& position) const;

    PanelPlan plan_;
    Judge judge_;
    Player played_by_;
    std::deque<Player> rows_;
};

}  // namespace minolab
