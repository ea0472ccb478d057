#include "experiments/formats/game_fumen.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/io/files.hpp"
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
    if (!early_end_.empty() || (!turn.move.exists() && turn.flags.use != Use::Skip)) return;
    if (highest > FumenField::kHeight) early_end_ = "the stack outgrows its 23 rows";
    // A 48th of the text is ?, and two more pages take less than the rest of this margin.
    if (++pages_ > kMostFumenPages || writer_.digits() > kLargestInput - kLargestInput / 32)
        early_end_ = "it would pass the limit of 50,000 pages or 1 MiB";
    if (!early_end_.empty()) return;

    FumenPage page{on_solid_rows(field_, solid_rows_), turn.move};
    if (turn.move.exists()) page.move.code += solid_rows_;
    std::string& comment = page.comment.emplace();
    for (const char letter : note_on(turn.flags)) comment += letter == ' ' ? "%20" : std::string(1, letter);
    writer_.add(page);

    field_.lock(turn.move);
    solid_rows_ = after.counters.solid_rows;
    for (int y = turn.garbage - 1; y >= 0; --y) {
        unsigned row = 0;
        for (int x = 0; x < FumenField::kWidth; ++x) row |= static_cast<unsigned>(after.board.filled(x, y)) << x;
        push_row(field_, row);
    }
}

std::string GameFumen::text() const {
    FumenWriter whole = writer_;
    whole.add({.field = on_solid_rows(field_, solid_rows_), .comment = ""});
    return whole.text();
}

}  // namespace minolab
