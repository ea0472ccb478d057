#include "experiments/formats/board_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/io/text.hpp"

namespace minolab {
namespace {

constexpr std::size_t kLongestQueueText = 100'000;

constexpr std::string_view kEmpty = "._0";
constexpr std::string_view kFilled = "#x1giotzsjl";

/// The character that starts at `at`, with all its UTF-8 bytes.
std::string character_at(std::string_view text, std::size_t at) {
    text.remove_prefix(at);
    return in_quotes(take_character(text).bytes);
}

/// Whether nothing but these makes up the text.
bool is_made_of(std::string_view text, std::initializer_list<std::string_view> parts) {
    while (!text.empty()) {
        const auto* part = std::ranges::find_if(parts, [&](std::string_view one) { return text.starts_with(one); });
        if (part == parts.end()) return false;
        text.remove_prefix(part->size());
    }
    return true;
}

bool is_floor_or_lid(std::string_view row) {
    return is_made_of(row, {"+", "-", "=", "|", " ", "\t", "─", "└", "┘", "┌", "┐"}) &&
           !is_made_of(row, {"|", " ", "\t"});
}

/// A character for each cell. Spaces, tabs and commas may stand between cells; between walls, a space may also be one.
std::string cells_of(std::string_view row, int width) {
    for (const std::string_view wall : {"|", "│"}) {
        if (row.size() < 2 * wall.size() || !row.starts_with(wall) || !row.ends_with(wall)) continue;
        row = row.substr(wall.size(), row.size() - 2 * wall.size());
        if (std::ssize(row) != width) break;
        std::string cells(row);
        std::ranges::replace(cells, ' ', '.');
        return cells;
    }
    std::string cells(row);
    std::erase_if(cells, [](char c) { return c == ' ' || c == '\t' || c == ','; });
    return cells;
}

std::vector<std::string> rows_of(std::string_view text, int width) {
    const std::string plain = without_lookalikes(text);
    std::vector<std::string_view> lines = split(plain, "/\n\r");
    std::erase(lines, "");
    if (!lines.empty() && is_floor_or_lid(lines.back())) lines.pop_back();
    if (!lines.empty() && is_floor_or_lid(lines.front())) lines.erase(lines.begin());
    std::vector<std::string> rows(lines.size());
    std::ranges::transform(lines, rows.begin(), [&](std::string_view line) { return cells_of(line, width); });
    return rows;
}

/// Whether a filled column stands on each side of rows that would otherwise fit.
bool may_have_solid_walls(const std::vector<std::string>& rows, int width) {
    return std::ranges::all_of(rows, [&](const std::string& row) {
        return std::ssize(row) == width + 2 && kEmpty.find(row.front()) == std::string_view::npos &&
               row.back() == row.front();
    });
}

}  // namespace

Board parse_board(std::string_view text, const Field& field) {
    const std::vector<std::string> rows = rows_of(text, field.width);
    if (!rows.empty() && may_have_solid_walls(rows, field.width)) {
        throw InputError(
            fmt::format("the rows have {0} cells, and the outer ones could be walls or cells; draw walls with |, or "
                        "give --size {0}x{1}",
                        field.width + 2, field.height));
    }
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
    const std::string plain = without_lookalikes(text);
    const std::string letters = lower_case(kPieceLetters);
    const std::string lower = lower_case(plain);
    std::vector<Piece> queue;
    for (std::size_t i = 0; i < lower.size(); ++i) {
        if (lower[i] == ',' || trim({&plain[i], 1}).empty()) continue;
        const std::size_t piece = letters.find(lower[i]);
        if (piece == std::string::npos) {
            throw InputError(fmt::format("character {} of {} is {}; pieces are I J L O S T Z", i + 1, in_quotes(plain),
                                         character_at(plain, i)));
        }
        if (queue.size() == kLongestQueueText)
            throw InputError(fmt::format("the queue is over the limit of {} pieces", kLongestQueueText));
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
