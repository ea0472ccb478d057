#include "experiments/formats/game_fumen.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

int top_of(Move move) { return move.exists() ? move.y() + move.shape().height() : 0; }

/// Lifts the field onto a grey row, with bit x of `cells` set where that is filled.
void push_row(FumenField& field, unsigned cells) {
    for (int x = 0; x < FumenField::kWidth; ++x) field[{x, -1}] = (cells >> x & 1U) != 0 ? FumenField::kGrey : 0;
    field.rise();
}

FumenField on_solid_rows(FumenField field, int rows) {
    for (; rows > 0; --rows) push_row(field, ~0U);
    return field;
}

}  // namespace

Board board_in_fumen(std::string_view text, std::size_t page, const Field& field) {
    const std::vector<FumenPage> pages = read_fumen(text);
    if (page > pages.size()) {
        throw InputError(fmt::format("the fumen ends with page {}; give --page from 1 to that", pages.size()));
    }
    if (field.width != FumenField::kWidth) {
        throw InputError(
            fmt::format("a fumen is 10 wide, but the field is {}; give --size or other --rules", field.width));
    }
    return at_place(fmt::format("page {} of the fumen", page),
                    [&] { return parse_board(board_text(pages[page - 1].field.board(), field.width), field); });
}

Json fumen_json(const Board& board, int width, Move move) {
    const std::optional<FumenField> field = FumenField::of(board, width);
    if (!field || top_of(move) > FumenField::kHeight) return nullptr;
    FumenWriter writer;
    writer.add({*field, move});
    return writer.text();
}

GameFumen::GameFumen(const Board& first_board, int width) {
    const std::optional<FumenField> field = FumenField::of(first_board, width);
    if (!field) throw InputError("a fumen holds only boards 10 wide and up to 23 high; use --record instead");
    field_ = *field;
}

void GameFumen::add(const Position& before, const Turn& turn, const Position& after) {
    const int highest =
        std::max(top_of(turn.move) + before.counters.solid_rows, after.board.height() + after.counters.solid_rows);
    is_cut_short_ = is_cut_short_ || highest > FumenField::kHeight;
    if (is_cut_short_ || (!turn.move.exists() && turn.flags.use != Use::Skip)) return;

    FumenPage page{on_solid_rows(field_, solid_rows_), turn.move};
    if (turn.move.exists()) page.move.code += solid_rows_;
    for (const char letter : note_on(turn.flags)) page.comment += letter == ' ' ? "%20" : std::string(1, letter);
    writer_.add(page);

    field_.lock(turn.move);
    solid_rows_ = after.counters.solid_rows;
    if (!turn.garbage) return;
    unsigned row = 0;
    for (int x = 0; x < FumenField::kWidth; ++x) row |= static_cast<unsigned>(after.board.filled(x, 0)) << x;
    push_row(field_, row);
}

std::string GameFumen::text() const {
    FumenWriter whole = writer_;
    whole.add({on_solid_rows(field_, solid_rows_)});
    return whole.text();
}

}  // namespace minolab
