// A screen's worth of coloured characters, in memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/text/text.hpp"

namespace minolab::watch {

/// The first seven are the pieces', in their order.
enum class Ink : std::uint8_t { Cyan, Yellow, Purple, Red, Green, Blue, Orange, Grey, Faint, White, Plain };
inline constexpr int kInkCount = 11;

struct Style {
    Ink ink = Ink::Plain;
    Ink paper = Ink::Plain;
    bool is_bold = false;
};

struct Glyph {
    std::string character = " ";  ///< In UTF-8.
    Style style{};
};

/// Columns and rows count from 0 at the top left. What falls outside is left out.
class Screen {
public:
    /// Without Unicode, the arrows, lines and blocks that are written become their nearest in ASCII.
    Screen(int columns, int rows, bool has_unicode);

    int columns() const { return columns_; }
    int rows() const { return rows_; }
    bool has_unicode() const { return has_unicode_; }
    const Glyph& at(int column, int row) const { return glyphs_[row * columns_ + column]; }
    /// A line for each row.
    std::string text() const;

    /// Writes at most `room` characters, each control character as a ?. Returns the column after the last.
    int write(int column, int row, std::string_view text, Style style = {}, int room = 1000);
    /// So that the text ends just before this column.
    void write_before(int column, int row, std::string_view text, Style style = {});
    /// Two square cells in one character. Plain is an empty one.
    void write_halves(int column, int row, Ink upper, Ink lower);

private:
    int columns_;
    int rows_;
    bool has_unicode_;
    std::vector<Glyph> glyphs_;
};

using reports::length_of;

std::string repeated(std::string_view text, int times);

}  // namespace minolab::watch
