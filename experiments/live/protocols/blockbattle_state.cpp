#include "experiments/live/protocols/blockbattle_state.hpp"

#include <fmt/format.h>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/outside_position.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "search/game/inputs.hpp"

namespace minolab::blockbattle {
namespace {

constexpr int kLargestNumber = 1'000'000;

/// Cells are 0 for empty, 1 for the new piece, 2 for a block and 3 for solid.
void read_field(std::string_view text, const Field& field, Side& side) {
    const std::vector<std::string_view> rows = split(text, ";");
    if (std::ssize(rows) != field.height)
        throw InputError(fmt::format("it has {} rows, not {}", rows.size(), field.height));
    Board board;
    int solid_rows = 0;
    for (int y = 0; y < field.height; ++y) {
        const int row = field.height - 1 - y;
        const std::vector<std::string_view> cells = split(rows[row], ",");
        if (std::ssize(cells) != field.width) {
            throw InputError(fmt::format("row {} has {} cells, not {}", row, cells.size(), field.width));
        }
        if (y == solid_rows && std::ranges::count(cells, "3") == field.width) {
            ++solid_rows;
            continue;
        }
        for (int x = 0; x < field.width; ++x) {
            if (cells[x] == "2") board.fill(x, y - solid_rows);
            if (cells[x] == "0" || cells[x] == "1" || cells[x] == "2") continue;
            throw InputError(fmt::format("row {} has {}; a cell is 0, 1 or 2, or 3 in whole rows at the bottom", row,
                                         in_quotes(cells[x])));
        }
    }
    side.board = outside_position(field, board).board;
    side.counters.solid_rows = solid_rows;
}

std::int64_t rows_sent(const Side& side, const Rules& rules) {
    return rules.points_per_attack > 0 ? side.counters.points / rules.points_per_attack : 0;
}

int holes_in_row(const Board& board, int y, int width) {
    int holes = 0;
    for (int x = 0; x < width; ++x) holes += board.filled(x, y) ? 0 : 1;
    return holes;
}

}  // namespace

void RoundState::update_game(std::string_view key, std::string_view value) {
    if (key == "round") number = parse_int(value, 1, kLargestNumber);
    if (key != "this_piece_type" && key != "next_piece_type") return;
    std::optional<Piece>& piece = key == "this_piece_type" ? current : next;
    piece.reset();
    piece = outside_piece(value);
}

void update_side(Side& side, std::string_view key, std::string_view value, const Field& field) {
    if (key == "row_points") side.counters.points = parse_int(value, 0, kLargestNumber);
    if (key == "combo") side.counters.combo = parse_int(value, 0, kLargestNumber);
    if (key == "skips") side.counters.skips = parse_int(value, 0, kLargestNumber);
    if (key != "field") return;
    side.board.reset();
    read_field(value, field, side);
}

std::optional<Position> RoundState::position_of(const Side& side, const Rules& rules) const {
    if (!side.board || !current) return std::nullopt;
    Position position = outside_position(rules.field, *side.board, std::array{*current});
    if (next && rules.preview > 0) position.pieces.push_back(*next);
    position.move_number = number - 1;
    position.counters = side.counters;
    position.counters.attack = rows_sent(side, rules);
    if (rules.solid_row_every > 0) position.counters.since_solid_row = (number - 1) % rules.solid_row_every;
    return position;
}

std::vector<std::string> differences(const Rules& rules, const RoundState& before, std::string_view answer,
                                     const RoundState& after) {
    const std::optional<Position> position = before.position_of(before.own, rules);
    if (!position || !after.own.board) return {"a field or a piece is missing"};
    const Action action = carry_out(rules, *position, read_answer(answer, rules.versus.most_inputs));
    if (!action.move.exists() && action.flags.use != Use::Skip) return {"the game goes on, where we have it lost"};
    const int width = rules.field.width;
    Board ours = position->board;
    const Counters counters = rules.after(position->counters, play(ours, action.move, action.flags, width));

    std::vector<std::string> found;
    const auto compare = [&](std::string_view what, const auto& engine, const auto& own) {
        if (engine != own) found.push_back(fmt::format("{}: the engine has {}, and we have {}", what, engine, own));
    };
    compare("points", after.own.counters.points, counters.points);
    compare("combo", after.own.counters.combo, counters.combo);
    compare("skips", after.own.counters.skips, counters.skips);
    compare("solid rows", after.own.counters.solid_rows, counters.solid_rows);

    // The engine's dice choose where the holes are, so of the garbage only their number can be foreseen.
    const std::int64_t sent = rows_sent(after.opponent, rules);
    const auto garbage =
        static_cast<int>(std::clamp<std::int64_t>(sent - rows_sent(before.opponent, rules), 0, rules.field.height));
    Board theirs = *after.own.board;
    for (int y = 0; y < garbage; ++y) {
        const bool has_two = rules.versus.holes == HoleRule::TwoThenOne && (sent - y) % 2 == 1;
        compare("holes in a garbage row", holes_in_row(theirs, y, width), has_two ? 2 : 1);
    }
    for (Column& column : theirs.columns) column >>= garbage;
    compare("field", board_text(theirs, width), board_text(ours, width));
    return found;
}

}  // namespace minolab::blockbattle
