#include "experiments/regret/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/io/text.hpp"
#include "search/base/error.hpp"

namespace minolab {

MINOLAB_JSON_MEMBERS(JudgedMove, action, loss, evaluations, seconds)
MINOLAB_JSON_MEMBERS(JudgedPosition, board, queue, held, weight, stake, best, moves)

PanelPlan PanelPlan::from_config(const Json& config) {
    PanelPlan plan{Setup::from_config(config.at("judge")), Setup::from_config(config.at("played_by")), {}};
    for (const Json& row : config.value("rows", Json())) plan.rows.push_back(Setup::from_config(row));
    return plan;
}

Json PanelPlan::to_config() const {
    Json config = {{"judge", judge.to_config()}, {"played_by", played_by.to_config()}};
    for (const Setup& row : rows) config["rows"].push_back(row.to_config());
    return config;
}

std::vector<PickedMove> pick_moves(std::span<const int> heights, Seed seed) {
    constexpr std::size_t kMostPicks = 16;
    std::array<double, kMaxHeight + 2> as_high{};
    for (const int height : heights) ++as_high[height];
    for (int height = kMaxHeight; height >= 0; --height) as_high[height] += as_high[height + 1];
    double total = 0;
    for (const int height : heights) total += 1 / std::sqrt(as_high[height]);
    const double picks = std::min(static_cast<double>(heights.size()) / 4, double{kMostPicks});

    // The chances are laid end to end, and a move is picked if a whole number falls in its stretch.
    std::vector<PickedMove> picked;
    double reached = std::ldexp(static_cast<double>(seed.value >> 11U), -53);
    for (std::size_t i = 0; i < heights.size(); ++i) {
        // The margin lets no rounding leave a short game without a pick.
        const double chance = std::min(std::max(picks, 1.001) / total / std::sqrt(as_high[heights[i]]), 1.0);
        reached += chance;
        if (reached < 1) continue;
        reached -= 1;
        picked.push_back({i, 1 / chance});
    }
    return picked;
}

Panel::Panel(PanelPlan plan, Isa isa)
    : plan_(std::move(plan)), judge_(plan_.judge, plan_.rows, isa), played_by_(plan_.played_by, isa) {
    for (const Setup& row : plan_.rows) rows_.emplace_back(row, isa);
}

JudgedGame Panel::judge_game(std::uint64_t number) const {
    const Seed seed = plan_.judge.seed.for_purpose(Purpose::Trial, number);
    const std::vector<Position> positions = play_game(seed);
    std::vector<int> heights(positions.size());
    std::ranges::transform(positions, heights.begin(), [](const Position& one) { return one.board.height(); });
    JudgedGame judged;
    for (const auto [index, weight] : pick_moves(heights, seed.for_purpose(Purpose::Clone))) {
        judged.emplace_back(judge_position(positions[index])).weight = weight;
    }
    return judged;
}

/// The position before each move. One without a move has no choice to judge.
std::vector<Position> Panel::play_game(Seed seed) const {
    GameLoop loop(plan_.played_by.rules);
    Game game = loop.start(seed);
    std::vector<Position> positions;
    for (bool has_died = false; !has_died && positions.size() < kLongestJudgedGame;) {
        positions.push_back(game.position);
        const Turn turn = loop.play_round(played_by_.bot(), std::array{&game})[0];
        has_died = turn.died;
        if (!turn.move.exists() && turn.flags.use != Use::Skip) positions.pop_back();
    }
    if (positions.empty()) {
        throw InputError(fmt::format("{} made no move in a game, so there are no positions; give another --played-by",
                                     in_quotes(plan_.played_by.bot.name)));
    }
    return positions;
}

JudgedPosition Panel::judge_position(const Position& position) const {
    JudgedPosition judged{board_text(position.board, plan_.judge.rules.field.width), queue_text(position.pieces),
                          position.held ? std::string(1, letter_of(*position.held)) : ""};
    std::vector<Action> actions;

    for (const Player& row : rows_) {
        const Clock::time_point asked = Clock::now();
        const Decision decision = decision_of(row, position);
        const double seconds = seconds_since(asked);
        actions.push_back({decision.move, decision.flags});
        judged.moves.push_back({actions.back(), 0, decision.evaluations, seconds});
    }
    const Judge::Ruling ruling = judge_.rule_on(position, actions);
    judged.best = ruling.best;
    judged.stake = ruling.stake;
    for (std::size_t i = 0; i < actions.size(); ++i) judged.moves[i].loss = ruling.losses[i];

    return judged;
}

}  // namespace minolab
