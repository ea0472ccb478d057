#include "experiments/formats/board_text.hpp"

#include <fmt/core.h>

#include "experiments/formats/text.hpp"

namespace minolab {
namespace {

constexpr std::string_view kEmpty = "._0";
constexpr std::string_view kFilled = "#x1giotzsjl";

/// The character that starts at `at`, with all its UTF-8 bytes.
std::string character_at(std::string_view text, std::size_t at) {
    std::size_t end = at + 1;
    while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) ++end;
    return in_quotes(text.substr(at, end - at));
}

/// The rows that hold cells, without any walls or floor drawn around them.
std::vector<std::string_view> rows_of(std::string_view text) {
    std::vector<std::string_view> rows;
    for (std::string_view row : split(text, "/\n")) {
        if (row.size() >= 2 && row.starts_with('|') && row.ends_with('|')) row = row.substr(1, row.size() - 2);
        if (row.find_first_not_of("+-") != std::string_view::npos) rows.push_back(row);
    }
    return rows;
}

}  // namespace

Board parse_board(std::string_view text, const Field& field) {
    const std::vector<std::string_view> rows = rows_of(text);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::size_t odd = lower_case(rows[i]).find_first_not_of(fmt::format("{}{}", kEmpty, kFilled));
        if (odd != std::string::npos) {
            throw InputError(fmt::format("row {}, character {} is {}; write . for empty and # for filled", i + 1,
                                         odd + 1, character_at(rows[i], odd)));
        }
        if (std::ssize(rows[i]) != field.width) {
            throw InputError(
                fmt::format("row {} has {} cells, but the field is {} wide; make every row {} long, or give --size",
                            i + 1, rows[i].size(), field.width, field.width));
        }
        if (rows[i].find_first_of(kEmpty) == std::string_view::npos) {
            throw InputError(
                fmt::format("row {} is full, and would have cleared; remove it, or empty one of its cells", i + 1));
        }
    }
    if (std::ssize(rows) > field.height) {
        throw InputError(fmt::format("there are {} rows, but the field is {} high; remove rows, or give --size",
                                     rows.size(), field.height));
    }

    Board board;
    for (int y = 0; y < std::ssize(rows); ++y) {
        for (int x = 0; x < field.width; ++x) {
            if (kEmpty.find(rows[rows.size() - 1 - y][x]) == std::string_view::npos) board.fill(x, y);
        }
    }
    return board;
}

std::string board_text(const Board& board, int width) {
    std::string text;
    for (int y = board.height() - 1; y >= 0; --y) {
        for (int x = 0; x < width; ++x) text += board.filled(x, y) ? '#' : '.';
        if (y > 0) text += '/';
    }
    return text;
}

std::vector<Piece> parse_queue(std::string_view text) {
    const std::string letters = lower_case(kPieceLetters);
    const std::string lower = lower_case(text);
    std::vector<Piece> queue;
    for (std::size_t i = 0; i < lower.size(); ++i) {
        if (lower[i] == ',' || trim(text.substr(i, 1)).empty()) continue;
        const std::size_t piece = letters.find(lower[i]);
        if (piece == std::string::npos) {
            throw InputError(fmt::format("character {} of {} is {}; pieces are I J L O S T Z", i + 1, in_quotes(text),
                                         character_at(text, i)));
        }
        queue.push_back(static_cast<Piece>(piece));
    }
    if (queue.empty()) throw InputError("the queue is empty; give pieces such as TSZ, the current one first");
    return queue;
}

std::string queue_text(const KnownPieces& pieces) {
    std::string text;
    for (int i = 0; i < pieces.size(); ++i) text += letter_of(pieces[i]);
    return text;
}

}  // namespace minolab
