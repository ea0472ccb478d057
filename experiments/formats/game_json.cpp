#include "experiments/formats/game_json.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"

namespace minolab {

Json cells_json(Move move) {
    Json cells;
    if (!move.exists()) return cells;
    for (const Cell cell : move.cells()) cells.push_back({cell.x, cell.y});
    return cells;
}

void to_json(Json& json, const Game& game) {
    const Position& position = game.position;
    json = {{"columns", position.board.columns},
            {"pieces", queue_text(position.pieces)},
            {"move_number", position.move_number},
            {"seed", game.seed.value},
            {"dealt", game.dealt},
            {"since_garbage", game.since_garbage}};
}

void from_json(const Json& json, Game& game) {
    game = {};
    json.at("columns").get_to(game.position.board.columns);
    for (const Piece piece : parse_queue(json.at("pieces").get<std::string>())) game.position.pieces.push_back(piece);
    json.at("move_number").get_to(game.position.move_number);
    GameLoop::fork(game, {json.at("seed").get<std::uint64_t>()});
    json.at("dealt").get_to(game.dealt);
    json.at("since_garbage").get_to(game.since_garbage);
}

void to_json(Json& json, const Move& move) { json = move.code; }
void from_json(const Json& json, Move& move) { json.get_to(move.code); }

}  // namespace minolab
