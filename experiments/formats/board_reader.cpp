#include "experiments/formats/board_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "experiments/formats/board_text.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

/// A character for each cell, from the top row down.
using DrawnRows = std::vector<std::string>;

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kEmptyCells = "._0";
constexpr std::string_view kAllCells = "._0#123456789xgiotzsjlXGIOTZSJL";
constexpr std::string_view kNumerals = "0123456789";

std::size_t count_among(std::string_view text, std::string_view characters) {
    return std::ranges::count_if(text, [&](char c) { return characters.find(c) != kNowhere; });
}

bool has_only(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == kNowhere;
}

std::vector<std::string_view> words_between(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words = split(text, separators);
    std::erase(words, "");
    return words;
}

/// A cell as a program prints it, such as 7, 1., 0.000e+00 or False. Otherwise 0.
char cell_of_value(std::string_view word) {
    if (same_name(word, "true")) return '#';
    if (same_name(word, "false") || same_name(word, "none") || same_name(word, "null")) return '.';
    double value = -1;
    const bool is_number =
        std::from_chars(word.data(), word.data() + word.size(), value).ptr == word.data() + word.size();
    const std::size_t whole_digits = std::min(word.find_first_not_of(kNumerals), word.size());
    if (!is_number || whole_digits == 0 || whole_digits > 2) return 0;
    return value == 0 ? '.' : '#';
}

void add_rows(std::string_view text, std::size_t width, DrawnRows& rows) {
    for (const std::string_view wall : {"|", "│"}) {
        if (text.size() < 2 * wall.size() || !text.starts_with(wall) || !text.ends_with(wall)) continue;
        text = text.substr(wall.size(), text.size() - 2 * wall.size());
        if (text.size() != width && !trim(text).empty()) break;
        std::ranges::replace(rows.emplace_back(text), ' ', '.');
        return;
    }
    const std::vector<std::string_view> words = words_between(text, " \t,;'\"[{(");
    const bool has_values = words.size() == width || (words.size() >= kMinSide && text.find_first_of(".e") != kNowhere);
    if (has_values && std::ranges::all_of(words, cell_of_value)) {
        std::ranges::transform(words, std::back_inserter(rows.emplace_back()), cell_of_value);
    } else if (std::ranges::all_of(words, [&](std::string_view word) { return word.size() == width; })) {
        rows.insert(rows.end(), words.begin(), words.end());
    } else {
        rows.push_back(join({words.begin(), words.end()}, ""));
    }
}

DrawnRows rows_drawn_in(std::string_view text, int width) {
    DrawnRows rows;
    for (const std::string_view part : words_between(text, "\n/]})")) {
        // A semicolon ends a row, but for a spreadsheet's, which ends a cell.
        const std::vector<std::string_view> pieces = words_between(part, ";");
        const bool are_cells = std::ranges::all_of(pieces, [](std::string_view one) { return one.size() < kMinSide; });
        for (const std::string_view piece : are_cells ? std::vector{part} : pieces) add_rows(piece, width, rows);
    }
    return rows;
}

bool draws_rows(std::string_view text, int width) {
    const DrawnRows rows = rows_drawn_in(text, width);
    const auto fits = [&](const std::string& row) { return std::ssize(row) == width && has_only(row, kAllCells); };
    return !rows.empty() && std::ranges::all_of(rows, fits);
}

/// solution-finder's fields begin with the number of rows to clear. No row is so short.
bool is_row_count(std::string_view text) { return !text.empty() && text.size() <= 2 && has_only(text, kNumerals); }

/// The letters that are no cells, and the first bytes of accented Latin, Cyrillic, Japanese, Chinese and Korean ones.
constexpr std::string_view kProse =
    "abcdefhkmnpqruvwyABCDEFHKMNPQRUVWY\xC3\xD0\xD1\xE3\xE4\xE5\xE6\xE7\xE8\xE9\xEA\xEB\xEC\xED";

/// For a text that begins with #. What could be a mistyped row is no comment, so that it is refused and not dropped.
bool is_comment(std::string_view text, int width) {
    constexpr std::string_view kMarks = "._0#xX";
    const std::size_t hashes = std::min(text.find_first_not_of('#'), text.size());
    const std::string_view rest = trim(text.substr(hashes));
    const std::size_t marks = count_among(rest, kMarks);
    const std::size_t prose = count_among(rest, kProse);
    if (text == "#" || count_fumens(rest) > 0) return true;
    const std::vector<std::string_view> words = words_between(text, " \t");
    if (hashes + rest.size() == text.size()) {
        // Words after a row do not make it a comment.
        const std::string_view first = words[0].substr(hashes);
        if (prose > 0) return std::max<std::size_t>(count_among(first, kProse), 1) > count_among(first, kMarks);
        return marks == 0 && std::ssize(text) > width + 2;
    }

    const auto is_single = [](std::string_view word) { return word.size() == 1; };
    if (marks > 0 && words.size() >= kMinSide && std::all_of(words.begin(), words.begin() + kMinSide, is_single) &&
        has_only(words[1], kAllCells))
        return false;
    if (count_among(rest, kEmptyCells) > 0 && draws_rows(text, width)) {
        if (hashes > 1) return false;
        throw InputError(
            fmt::format("{} could be a comment or a row; start it with //, or take out the space", in_quotes(text)));
    }
    return prose > 0 || 2 * marks <= rest.size() - count_among(rest, " \t") || draws_rows(rest, width);
}

std::string_view without_comment(std::string_view line, int width) {
    if (line.starts_with("//") || (line.starts_with("```") && is_word(line.substr(3)))) return {};
    const std::string_view start = line.substr(0, line.find_first_of(kProse));
    for (const std::size_t at : {start.rfind(" #"), start.rfind("\t#"), start.rfind("# ")}) {
        if (at == kNowhere) continue;
        const std::string_view before = trim(line.substr(0, at));
        const std::string_view after = trim(line.substr(at));
        if (after != "#" && (is_row_count(before) || draws_rows(before, width)) && is_comment(after, width))
            return before;
    }
    return line.starts_with('#') && is_comment(line, width) ? "" : line;
}

bool is_floor_or_lid(std::string_view row) {
    constexpr std::string_view kStrokes = "+-=|─└┘┌┐";
    while (!row.empty() && kStrokes.find(row.substr(0, row[0] == '\xE2' ? 3 : 1)) != kNowhere) take_character(row);
    return row.empty();
}

DrawnRows rows_of_picture(const std::vector<std::string_view>& lines, int width) {
    // Between brackets a row may go on over a line's end.
    std::string joined;
    for (std::ptrdiff_t depth = 0; const std::string_view line : lines) {
        depth +=
            static_cast<std::ptrdiff_t>(count_among(line, "[{")) - static_cast<std::ptrdiff_t>(count_among(line, "]}"));
        joined.append(line) += depth > 0 ? ' ' : '\n';
    }
    // Such as array([...], dtype=int8) or board = [...].
    std::string_view text = joined;
    const std::size_t open = text.find('[');
    const std::string_view name = trim(text.substr(0, open));
    if (open != kNowhere && name.find('\n') == kNowhere && (name.ends_with('(') || name.ends_with('='))) {
        const std::size_t close = text.rfind(']');
        if (close != kNowhere && close > open && trim(text.substr(close)).find('\n') == kNowhere)
            text = text.substr(open, close - open);
    }
    DrawnRows rows = rows_drawn_in(text, width);
    if (!rows.empty() && is_row_count(rows.front())) rows.erase(rows.begin());
    if (!rows.empty() && is_floor_or_lid(rows.back())) rows.pop_back();
    if (!rows.empty() && is_floor_or_lid(rows.front())) rows.erase(rows.begin());
    return rows;
}

void check_rows(const DrawnRows& rows, const Field& field) {
    const auto may_have_walls = [&](const std::string& row) {
        return std::ssize(row) == field.width + 2 && kEmptyCells.find(row[0]) == kNowhere && row.back() == row[0];
    };
    if (!rows.empty() && std::ranges::all_of(rows, may_have_walls)) {
        throw InputError(
            fmt::format("the rows have {0} cells, and the outer ones could be walls or cells; draw walls with |, or "
                        "give --size {0}x{1}",
                        field.width + 2, field.height));
    }
    for (std::size_t number = 1; const std::string& row : rows) {
        const std::string_view advice = row.starts_with('#') ? ". If it is a comment, start it with //" : "";
        if (const std::size_t odd = row.find_first_not_of(kAllCells); odd != kNowhere) {
            std::string_view rest = std::string_view(row).substr(odd);
            throw InputError(fmt::format("row {}, character {} is {}; write . for empty and # for filled{}", number,
                                         odd + 1, in_quotes(take_character(rest).bytes), advice));
        }
        if (std::ssize(row) != field.width) {
            throw InputError(fmt::format(
                "row {0} has {1} cells, but the field is {2} wide; make every row {2} long, or give --size{3}", number,
                row.size(), field.width, advice));
        }
        if ((number == 1 || number == rows.size()) && std::string_view("01234567890123456").find(row) <= 1)
            throw InputError(
                fmt::format("row {} could be cells or the columns' numbers; remove it, or draw it with #", number));
        ++number;
    }
}

/// Clears the full rows, as the game would have.
void stack_rows(DrawnRows rows, const Field& field, BoardReading& reading) {
    const std::size_t full =
        std::erase_if(rows, [](const std::string& row) { return count_among(row, kEmptyCells) == 0; });
    if (full > 0)
        reading.warnings.push_back(fmt::format("{} full {} cleared", full, full == 1 ? "row is" : "rows are"));
    const auto is_empty = [](const std::string& row) { return has_only(row, kEmptyCells); };
    rows.erase(rows.begin(), std::ranges::find_if_not(rows, is_empty));
    if (std::ssize(rows) > field.height) {
        throw InputError(fmt::format("there are {} rows, but the field is {} high; remove rows, or give --size",
                                     rows.size(), field.height));
    }
    for (int y = 0; y < std::ssize(rows); ++y) {
        for (int x = 0; x < field.width; ++x) {
            if (kEmptyCells.find(rows[rows.size() - 1 - y][x]) == kNowhere) reading.board.fill(x, y);
        }
    }
}

}  // namespace

BoardReading read_board_text(std::string_view text, const Field& field, std::optional<std::size_t> page) {
    const std::string plain = without_lookalikes(text);
    std::vector<std::string_view> lines = split(plain, "\n\r");
    for (std::string_view& line : lines) line = without_comment(line, field.width);
    std::erase(lines, "");
    const std::string kept = join({lines.begin(), lines.end()}, "\n");

    BoardReading reading;
    DrawnRows rows;
    const std::size_t codes = count_fumens(kept);
    if (codes > 0 || kept.find("://") != kNowhere || kept.starts_with("v11")) {
        const std::vector<FumenPage> pages = read_fumen(kept);
        if (page > pages.size())
            throw InputError(fmt::format("the fumen ends with page {}; give --page from 1 to that", pages.size()));
        if (field.width != FumenField::kWidth) {
            throw InputError(
                fmt::format("a fumen is 10 wide, but the field is {}; give --size or other --rules", field.width));
        }
        const std::span shown(pages.data(), page.value_or(1));
        rows = rows_drawn_in(board_text(shown.back().field.board(), field.width), field.width);
        reading.quiz = Quiz::on_last_of(shown);
        if (codes > 1) reading.warnings.push_back(fmt::format("of its {} fumens, the first is read", codes));
        if (std::ranges::any_of(lines, [&](std::string_view line) { return draws_rows(line, field.width); }))
            reading.warnings.emplace_back("it has both rows and a fumen; the fumen is read");
    } else {
        if (page) throw InputError("--page needs a fumen, and this has none");
        rows = rows_of_picture(lines, field.width);
        check_rows(rows, field);
        if (rows.empty() && !text.empty()) reading.warnings.emplace_back("it has no rows, so the board is empty");
    }
    stack_rows(std::move(rows), field, reading);
    if (codes == 0 && reading.board.used_rows() % 2 == 0 && reading.board != Board{})
        reading.warnings.emplace_back("the last row is empty, so the stack floats; rows go from the top down");
    return reading;
}

}  // namespace minolab
