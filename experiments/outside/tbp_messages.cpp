#include "experiments/outside/tbp_messages.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/io/document.hpp"
#include "search/base/error.hpp"

namespace minolab::tbp {
namespace {

constexpr std::array<std::string_view, kStateCount> kOrientations = {"north", "east", "south", "west"};

/// Around the centre cell.
State state_of(Piece piece, int orientation) {
    std::array<Cell, 4> cells = cells_of(rotation_system(RotationName::NoKicks)[index_of(piece)][0]);
    for (int i = 0; i < orientation; ++i) cells = turned(cells);
    return state_with_cells(piece, cells).value_or(State{});
}

std::optional<int> read_coordinate(const Json& json) {
    const double value = json.is_number() ? json.get<double>() : -1;
    return value >= 0 && value < kRows && value == std::floor(value) ? std::optional(static_cast<int>(value))
                                                                     : std::nullopt;
}

std::string_view randomiser_name(const Rules& rules) {
    if (rules.bag_copies > 0) return rules.bag_copies == 1 ? "seven_bag" : "general_bag";
    return rules.odds.is_uniform() ? "uniform" : "unknown";
}

Json randomiser_state(const Rules& rules, Bag left) {
    Json state = message(randomiser_name(rules));
    const Bag bag = left.refilled(rules.bag_copies);
    for (const Piece piece : PieceSet::all()) {
        if (rules.bag_copies == 1 && bag[piece] > 0) state["bag_state"].push_back(piece_json(piece));
        if (rules.bag_copies <= 1) continue;
        state["current_bag"][std::string{letter_of(piece)}] = bag[piece];
        state["filled_bag"][std::string{letter_of(piece)}] = rules.bag_copies;
    }
    return state;
}

}  // namespace

const Json& member(const Json& object, const char* key) {
    static const Json null;
    const auto found = object.find(key);
    return found == object.end() ? null : *found;
}

std::string_view text_in(const Json& json) {
    return json.is_string() ? std::string_view(json.get_ref<const std::string&>()) : std::string_view();
}

void require_columns(const Field& field) {
    if (field.width == kColumns) return;
    throw InputError(fmt::format("the Tetris Bot Protocol has {} columns, and this field {}; give --rules guideline",
                                 kColumns, field.width));
}

std::vector<std::string> untold_in(const Rules& rules) {
    std::vector<std::string> untold;
    if (!rules.hold) untold.emplace_back("no hold");
    if (rules.movement.pieces != rotation_system(RotationName::Srs) || rules.movement.wall_kicks_only)
        untold.emplace_back("a rotation system other than SRS");
    if (rules.field.height != kRows) untold.push_back(fmt::format("{} rows", rules.field.height));
    const Cell spawn = rules.movement.spawn(rules.field);
    if (spawn.x != 4 || spawn.y < 19 || rules.random_orientation) untold.emplace_back("another spawn");
    if (rules.solid_row_every > 0) untold.emplace_back("solid rows");
    return untold;
}

Json parse_message(std::string_view line) try {
    check_json_limits(line);
    Json json = Json::parse(line, nullptr, false);
    return member(json, "type").is_string() ? std::move(json) : Json();
} catch (const InputError&) {
    return nullptr;
}

Json message(std::string_view type) {
    Json json = roomy_object();
    json["type"] = type;
    return json;
}

Json piece_json(Piece piece) { return std::string{letter_of(piece)}; }

Json move_json(Placement placement) {
    const Move move = placement.move;
    int orientation = 0;
    while (state_of(move.piece(), orientation).shape != move.shape_index()) ++orientation;
    const Cell corner = state_of(move.piece(), orientation).corner;
    Json json;
    Json& location = json["location"];
    location["type"] = piece_json(move.piece());
    location["orientation"] = kOrientations[orientation];
    location["x"] = move.x() - corner.x;
    location["y"] = move.y() - corner.y;
    json["spin"] = name_of(placement.spin);
    return json;
}

std::optional<Placement> read_move(const Json& json) {
    const Json& location = member(json, "location");
    const std::optional<Piece> piece = piece_named(text_in(member(location, "type")));
    const auto orientation =
        std::ranges::find(kOrientations, text_in(member(location, "orientation"))) - kOrientations.begin();
    const std::optional<int> x = read_coordinate(member(location, "x"));
    const std::optional<int> y = read_coordinate(member(location, "y"));
    if (!piece || orientation == kStateCount || !x || !y) return std::nullopt;

    const State state = state_of(*piece, static_cast<int>(orientation));
    const Shape& shape = kShapes[state.shape];
    const Cell corner = {*x + state.corner.x, *y + state.corner.y};
    if (corner.x < 0 || corner.y < 0 || corner.x + shape.width > kColumns || corner.y + shape.height() > kRows) {
        return std::nullopt;
    }
    Placement placement{Move::at(state.shape, corner.x, corner.y)};
    for (const Spin spin : kSpins) {
        if (text_in(member(json, "spin")) == name_of(spin)) placement.spin = spin;
    }
    return placement;
}

Json rules_message(const Rules& rules) {
    Json json = message("rules");
    json["randomizer"] = randomiser_name(rules);
    return json;
}

Json start_message(const Rules& rules, const Position& position) {
    Json json = message("start");
    for (int y = 0; y < kRows; ++y) {
        Json& row = json["board"][y];
        for (int x = 0; x < kColumns; ++x) row.push_back(position.board.filled(x, y) ? Json("G") : Json());
    }
    for (int i = 0; i < position.pieces.size(); ++i) json["queue"].push_back(piece_json(position.pieces[i]));
    json["hold"] = position.held ? piece_json(*position.held) : Json();
    json["combo"] = position.counters.combo;
    json["back_to_back"] = position.counters.back_to_back;
    json["randomizer"] = randomiser_state(rules, position.bag);
    return json;
}

}  // namespace minolab::tbp
