#include "experiments/formats/outside_position.hpp"

#include <fmt/format.h>

#include "experiments/formats/board_text.hpp"
#include "experiments/io/text.hpp"

namespace minolab {

Piece outside_piece(std::string_view letter) {
    if (const std::optional<Piece> piece = piece_named(letter)) return *piece;
    throw InputError(in_quotes(letter) + " is not one of I, J, L, O, S, T and Z");
}

Board board_within(const Board& board, const Field& field) {
    for (int x = 0; x < kMaxWidth; ++x) {
        if (board.columns[x] >> (x < field.width ? field.height : 0) == 0) continue;
        throw InputError(
            fmt::format("the board's column {} has a cell outside the {}x{} field", x, field.width, field.height));
    }
    return board;
}

Position outside_position(const Field& field, const Board& board, std::span<const Piece> queue,
                          std::optional<Piece> held, Seed seed) {
    if (board.full_rows(field.width) != 0) throw InputError("the board has a full row, which would have cleared");
    Position position;
    position.board = board_within(board, field);
    for (const Piece piece : queue.first(std::min<std::size_t>(queue.size(), KnownPieces::kCapacity)))
        position.pieces.push_back(piece);
    position.held = held;
    position.samples = seed.for_purpose(Purpose::Samples);
    return position;
}

}  // namespace minolab
