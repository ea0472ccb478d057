#include "experiments/formats/game_json.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/saved_state.hpp"

namespace minolab {

Json roomy_object() {
    Json object = Json::object();
    object.get_ref<Json::object_t&>().reserve(16);
    return object;
}

void expect_whole(const Json& json) {
    expect_sound(!json.is_number_float(), "counts");
    if (json.is_structured()) std::ranges::for_each(json, expect_whole);
}

Json cells_json(Move move) {
    Json cells;
    if (!move.exists()) return cells;
    for (const Cell cell : move.cells()) cells.push_back({cell.x, cell.y});
    return cells;
}

std::string_view name_of(Spin spin) { return std::array{"none", "mini", "full"}[static_cast<int>(spin)]; }

std::string note_on(MoveFlags flags) {
    const std::string use = std::array{"", "hold", "skip"}[static_cast<int>(flags.use)];
    const std::string spin = std::array{"", "mini T-spin", "T-spin"}[static_cast<int>(flags.spin)];
    return use.empty() || spin.empty() ? use + spin : use + " and " + spin;
}

MoveFlags flags_in(std::string_view note) {
    MoveFlags flags{};
    for (const Use use : {Use::Place, Use::Hold, Use::Skip}) {
        for (const Spin spin : kSpins) {
            if (note.starts_with(note_on({spin, use}))) flags = {spin, use};
        }
    }
    return flags;
}

Move move_covering(std::vector<Cell> cells, int width) {
    std::ranges::sort(cells);
    if (cells.empty() || cells.front().x < 0 || cells.back().x >= width) return {};
    const int bottom = std::ranges::min(cells, {}, &Cell::y).y;
    for (int shape = 0; shape < kShapeCount && bottom >= 0 && bottom < 64; ++shape) {
        const Move move = Move::at(shape, cells[0].x, bottom);
        if (std::ranges::equal(move.cells(), cells)) return move;
    }
    return {};
}

MINOLAB_JSON_MEMBERS(Counters, attack, points, combo, skips, level, since_solid_row, solid_rows, pending, orientations,
                     back_to_back, clear_run, tetris_streak)

MINOLAB_JSON_MEMBERS(Cheese, waiting, showing, hole, entered)
MINOLAB_JSON_MEMBERS(Feats, pieces, keys, perfect_clears, dug, t_spins, back_to_backs, chain, longest_chain, combos,
                     longest_combo, forfeits)

void to_json(Json& json, const Game& game) {
    const Position& position = game.position;
    json = roomy_object();
    json["columns"] = position.board.columns;
    json["pieces"] = queue_text(position.pieces);
    json["move_number"] = position.move_number;
    json["seed"] = game.seed.value;
    json["dealt"] = game.dealt;
    json["since_garbage"] = game.since_garbage;
    // The classic game has none of these, and a checkpoint may hold thousands of its games.
    if (position.held) json["held"] = std::string(1, letter_of(*position.held));
    if (position.bag != Bag{}) json["bag"] = position.bag.nibbles;
    if (position.counters != Counters{}) json["counters"] = position.counters;
    if (game.cheese != Cheese{}) json["cheese"] = game.cheese;
    if (!game.memory.empty()) json["memory"] = game.memory;
}

void from_json(const Json& json, Game& game) {
    expect_whole(json);
    game = {};
    json.at("columns").get_to(game.position.board.columns);
    const std::vector<Piece> pieces = parse_queue(json.at("pieces").get<std::string>());
    expect_sound(pieces.size() <= KnownPieces::kCapacity, "pieces");
    for (const Piece piece : pieces) game.position.pieces.push_back(piece);
    json.at("move_number").get_to(game.position.move_number);
    GameLoop::fork(game, {json.at("seed").get<std::uint64_t>()});
    json.at("dealt").get_to(game.dealt);
    json.at("since_garbage").get_to(game.since_garbage);
    if (json.contains("held")) game.position.held = parse_queue(json["held"].get<std::string>()).front();
    if (json.contains("bag")) json["bag"].get_to(game.position.bag.nibbles);
    if (json.contains("counters")) json["counters"].get_to(game.position.counters);
    if (json.contains("cheese")) json["cheese"].get_to(game.cheese);
    if (json.contains("memory")) json["memory"].get_to(game.memory);
}

void to_json(Json& json, const Action& action) {
    json = action.move.code;
    if (action.flags != MoveFlags{}) json = {action.move.code, action.flags.spin, action.flags.use};
}

void from_json(const Json& json, Action& action) {
    expect_whole(json);
    action = {};
    (json.is_array() ? json.at(0) : json).get_to(action.move.code);
    if (json.is_array()) action.flags = {json.at(1).get<Spin>(), json.at(2).get<Use>()};
}

}  // namespace minolab
