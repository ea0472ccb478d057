#include "experiments/survival/death_record.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/step_json.hpp"

namespace minolab {
namespace {

bool has_calm_board(const Game& game, const Rules& rules) {
    return is_calm(game.position.board.height(), game.position.counters, rules);
}

}  // namespace

MINOLAB_JSON_MEMBERS(DeathRecord, stream, piece_number, game_lines, game, moves)

void DeathRecord::trim(const Rules& rules, std::size_t most_moves) {
    constexpr std::size_t kMovesWithoutCalm = 256;
    const GameLoop loop(rules);
    game.memory.clear();  // no bot plays these moves again
    Game later = game;
    std::size_t first = 0;
    bool has_found_calm = false;
    for (std::size_t i = 0; i < moves.size(); ++i) {
        const std::size_t left = moves.size() - i;
        const bool starts_calm = left <= most_moves && has_calm_board(later, rules);
        has_found_calm = has_found_calm || starts_calm;
        if (starts_calm || (!has_found_calm && left == std::min(most_moves, kMovesWithoutCalm))) {
            game = later;
            first = i;
        }
        loop.apply(later, moves[i].move, moves[i].flags);
    }
    moves = {moves.begin() + static_cast<std::ptrdiff_t>(first), moves.end()};
}

Json DeathRecord::result(const Rules& rules) const {
    const GameLoop loop(rules);
    Game later = game;
    Json steps = Json::array();
    for (const Action& action : moves) {
        steps.push_back(step_json({later.position, action}, rules));
        loop.apply(later, action.move, action.flags);
    }
    return {{"stream", stream},
            {"piece_number", piece_number},
            {"game_lines", game_lines},
            {"from_calm", has_calm_board(game, rules)},
            {"steps", std::move(steps)}};
}

}  // namespace minolab
