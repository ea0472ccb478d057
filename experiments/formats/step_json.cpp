#include "experiments/formats/step_json.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"

namespace minolab {

Json step_json(const RecordedStep& step, const Rules& rules) {
    const auto& [position, action] = step;
    Json json = {{"board", board_text(position.board, rules.field.width)},
                 {"queue", queue_text(position.pieces)},
                 {"cells", cells_json(action.move)}};
    if (position.held) json["held"] = std::string(1, letter_of(*position.held));
    if (action.flags != MoveFlags{}) json["note"] = note_on(action.flags);
    std::string bag;
    for (const Piece piece : PieceSet::all()) bag.append(position.bag[piece], letter_of(piece));
    if (!bag.empty()) json["bag"] = bag;
    if (position.counters == Counters{}) return json;
    static const Json blank = Counters{};
    const Json counters = position.counters;
    for (const auto& counter : counters.items()) {
        if (counter.value() != blank[counter.key()]) json["counters"][counter.key()] = counter.value();
    }
    return json;
}

RecordedStep read_step(const Json& json, const Rules& rules) {
    Game game;
    Position& position = game.position;
    position.board = parse_board(json.at("board").get<std::string>(), rules.field);
    const auto pieces_in = [&](const char* key, std::size_t most) {
        std::vector<Piece> pieces =
            json.contains(key) ? parse_queue(json[key].get<std::string>()) : std::vector<Piece>{};
        expect_sound(pieces.size() <= most, "pieces");
        return pieces;
    };
    for (const Piece piece : pieces_in("queue", KnownPieces::kCapacity)) position.pieces.push_back(piece);
    for (const Piece piece : pieces_in("held", 1)) position.held = piece;
    for (const Piece piece : pieces_in("bag", 100)) position.bag = position.bag.with(piece);
    if (json.contains("counters")) json["counters"].get_to(position.counters);
    check_game(game, rules);

    std::vector<Cell> cells;
    expect_whole(json.at("cells"));
    for (const Json& cell : json["cells"]) cells.push_back({cell.at(0).get<int>(), cell.at(1).get<int>()});
    const Action action{move_covering(cells, rules.field.width), flags_in(json.value("note", ""))};
    expect_sound(action.move.exists() != cells.empty(), "moves");
    return {position, action};
}

}  // namespace minolab
