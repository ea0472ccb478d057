#include "experiments/formats/movement_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/formats/board_text.hpp"

namespace minolab {
namespace {

constexpr std::string_view kStateLetters = "0R2L";
constexpr int kMostSpawnTries = 4;

/// Such as "0R", in the order of the states and then of the rotations.
std::vector<std::string> turn_names() {
    std::vector<std::string> names;
    for (int from = 0; from < kStateCount; ++from) {
        for (const Rotation rotation : kRotations)
            names.push_back({kStateLetters[from], kStateLetters[turned(from, rotation)]});
    }
    return names;
}

Cell read_offset(const Node& node, int farthest) {
    const std::vector<Node> pair = node.elements();
    if (pair.size() != 2)
        node.fail("this must be a pair [x, y], with y counted upwards, in a list like [[-1, 0], [0, 2]]");
    return {read_int(pair[0], -farthest, farthest), read_int(pair[1], -farthest, farthest)};
}

Json offsets_json(std::span<const Cell> offsets) {
    Json json = Json::array();
    for (const Cell offset : offsets) json.push_back({offset.x, offset.y});
    return json;
}

/// For each piece of each key, such as JLSTZ.
void read_for_each_piece(const std::optional<Node>& table, Movement& movement,
                         void (*read)(Piece, const Node&, States&)) {
    if (!table) return;
    PieceSet seen;
    for (const Node& member : table->members()) {
        for (const Piece piece : at_place(member.place(), [&] { return parse_queue(member.key()); })) {
            if (seen.contains(piece)) member.fail(fmt::format("{} is given twice; keep one", letter_of(piece)));
            seen.add(piece);
            read(piece, member, movement.pieces[index_of(piece)]);
        }
    }
}

void read_states(Piece piece, const Node& node, States& states) {
    const std::vector<Node> given = node.elements();
    if (given.empty() || kStateCount % given.size() != 0) node.fail("give 1, 2 or 4 states, each a list of four cells");
    for (int number = 0; number < kStateCount; ++number) {
        const Node& list = given[number % given.size()];
        std::array<Cell, 4> cells;
        if (list.elements().size() != cells.size()) list.fail("a state must be a list of four cells [x, y]");
        std::ranges::transform(list.elements(), cells.begin(),
                               [](const Node& cell) { return read_offset(cell, kFarthestCell); });
        const std::optional<State> state = state_with_cells(piece, cells);
        if (!state) list.fail(fmt::format("these cells do not make the piece {}", letter_of(piece)));
        if (number > 0 && state_with_cells(piece, turned(cells_of(states[number - 1]))).value().shape != state->shape) {
            list.fail(fmt::format("state {} must have the shape of state {} turned clockwise", kStateLetters[number],
                                  kStateLetters[number - 1]));
        }
        states[number].shape = state->shape;
        states[number].corner = state->corner;
    }
}

void read_kicks(Piece /*piece*/, const Node& table, States& states) {
    const std::vector<std::string> names = turn_names();
    table.allow_only(names);
    for (const Node& turn : table.members()) {
        const std::size_t index = find_name(turn.key(), names, "turn");
        if (turn.elements().size() > Kicks::kCapacity)
            turn.fail(fmt::format("a turn can have at most {} kicks", Kicks::kCapacity));
        Kicks& kicks = states[index / kRotations.size()].kicks[index % kRotations.size()] = {};
        for (const Node& kick : turn.elements()) {
            kicks.push_back(read_offset(kick, kFarthestKick));
            if (kicks.list().back() == Cell{})
                kick.fail("[0, 0] is always tried first; list only the kicks that follow it");
        }
    }
}

/// The rules keep it as an offset from the middle, so that it follows a change of size.
void spawn_field(Fields& fields, Rules& rules) {
    const Field& field = rules.field;
    const Cell farthest = {field.width - 1, field.height + kSkyRows / 2 - 1};
    if (const auto node = fields.find("spawn")) {
        const std::vector<Node> pair = node->elements();
        if (pair.size() != 2) node->fail("this must be a pair [x, y], counted from the bottom left, such as [4, 19]");
        Cell& offset = rules.movement.spawn_offset = {};
        const Cell middle = rules.movement.spawn(field);
        offset = {read_int(pair[0], 0, farthest.x) - middle.x, read_int(pair[1], 0, farthest.y) - middle.y};
    }
    const Cell spawn = rules.movement.spawn(field);
    if (spawn.x < 0 || spawn.y < 0 || spawn.x > farthest.x || spawn.y > farthest.y) {
        throw InputError(
            fmt::format("the spawn of the rules {} keeps its distance from the middle column and the top visible row, "
                        "which puts it outside a {}x{} field; give another --size, or write this size and its spawn in "
                        "the rules file",
                        in_quotes(rules.name), field.width, field.height));
    }
    fields.json["spawn"] = {spawn.x, spawn.y};
}

}  // namespace

void movement_fields(Fields& fields, Rules& rules) {
    Movement& movement = rules.movement;
    fields.add("rotation", rules.rotation, {kRotationNames.begin(), kRotationNames.end()});
    if (fields.is_reading()) movement.pieces = rotation_system(rules.rotation);
    fields.add("half_turns", movement.half_turns);
    fields.add("wall_kicks_only", movement.wall_kicks_only);
    fields.add("soft_drop", rules.soft_drop);
    fields.add("random_orientation", rules.random_orientation);
    fields.add("visible_rows", movement.visible_rows, kMinSide, kMaxHeight);
    spawn_field(fields, rules);
    fields.add("spawn_tries", movement.spawn_tries, 1, kMostSpawnTries);
    fields.add("lock_out", movement.lock_out);
    fields.add("ceiling", movement.ceiling);
    fields.add("spins", movement.spins, {"none", "guideline", "blockbattle"});
    read_for_each_piece(fields.find("states"), movement, read_states);
    read_for_each_piece(fields.find("kicks"), movement, read_kicks);

    Json& json = fields.json;
    const std::vector<std::string> turns = turn_names();
    for (const Piece piece : PieceSet::all()) {
        const std::string letter(1, letter_of(piece));
        const States& own = movement.states(piece);
        const States& named = rotation_system(rules.rotation)[index_of(piece)];
        if (!std::ranges::equal(own, named, {}, cells_of, cells_of)) {
            for (const State& state : own) json["states"][letter].push_back(offsets_json(cells_of(state)));
        }
        for (std::size_t turn = 0; turn < turns.size(); ++turn) {
            const auto kicks_in = [&](const States& states) {
                return states[turn / kRotations.size()].kicks[turn % kRotations.size()];
            };
            const Kicks kicks = kicks_in(own);
            if (kicks != kicks_in(named)) json["kicks"][letter][turns[turn]] = offsets_json(kicks.list());
        }
    }
}

}  // namespace minolab
