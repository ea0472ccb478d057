#include "experiments/live/watch/screen.hpp"

#include <algorithm>

#include "experiments/io/text.hpp"

namespace minolab::watch {
namespace {

std::string in_ascii(std::string_view character) {
    if (static_cast<unsigned char>(character[0]) < 0x80) return {character[0]};
    std::string_view known = "←→↑↓↻↺⇊│─└┘┌┐·█░■";
    for (const char plain : std::string_view("<>^v)(V|-++++.#:#")) {
        if (take_character(known).bytes == character) return {plain};
    }
    return "?";
}

}  // namespace

Screen::Screen(int columns, int rows, bool has_unicode)
    : columns_(columns), rows_(rows), has_unicode_(has_unicode), glyphs_(static_cast<std::size_t>(columns) * rows) {}

std::string Screen::text() const {
    std::string text;
    for (int row = 0; row < rows_; ++row) {
        for (int column = 0; column < columns_; ++column) text += at(column, row).character;
        text += '\n';
    }
    return text;
}

int Screen::write(int column, int row, std::string_view text, Style style, int room) {
    const std::string safe = printable(text);
    for (std::string_view rest = safe; !rest.empty() && room > 0; ++column, --room) {
        const std::string_view character = take_character(rest).bytes;
        if (column < 0 || column >= columns_ || row < 0 || row >= rows_) continue;
        glyphs_[row * columns_ + column] = {has_unicode_ ? std::string(character) : in_ascii(character), style};
    }
    return column;
}

void Screen::write_before(int column, int row, std::string_view text, Style style) {
    write(column - length_of(text), row, text, style);
}

void Screen::write_halves(int column, int row, Ink upper, Ink lower) {
    if (upper != Ink::Plain)
        write(column, row, upper == lower ? "█" : "▀", {upper, upper == lower ? Ink::Plain : lower});
    if (upper == Ink::Plain && lower != Ink::Plain) write(column, row, "▄", {lower});
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

}  // namespace minolab::watch
