// A board whose cells know what they hold, as TetriNET needs: a colour or a special.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kernels/board.hpp"

namespace minolab {

/// In TetriNET's order.
enum class Special : std::uint8_t {
    AddLine,
    ClearLine,
    Nuke,
    RandomClear,
    Switch,
    ClearSpecials,
    Gravity,
    Quake,
    Bomb,
};
inline constexpr int kSpecialCount = 9;
inline constexpr std::string_view kSpecialLetters = "acnrsbgqo";

constexpr char letter_of(Special special) { return kSpecialLetters[static_cast<int>(special)]; }

/// Numbered as on TetriNET's wire: 0 is empty, 1 to 5 are the plain colours, and the specials follow.
struct Tile {
    static constexpr int kColours = 5;
    std::uint8_t value = 0;

    static constexpr Tile of(Special special) {
        return {static_cast<std::uint8_t>(kColours + 1 + static_cast<int>(special))};
    }
    static constexpr Tile of(Piece piece) {
        return {std::array<std::uint8_t, kPieceCount>{1, 2, 2, 5, 1, 3, 4}[index_of(piece)]};
    }

    constexpr bool is_empty() const { return value == 0; }
    constexpr bool is_colour() const { return value > 0 && value <= kColours; }
    constexpr std::optional<Special> special() const {
        return value > kColours ? std::optional(static_cast<Special>(value - kColours - 1)) : std::nullopt;
    }
    constexpr bool operator==(const Tile&) const = default;
};

struct Tiles {
    using Row = std::array<Tile, kMaxWidth>;

    int width = 0;
    std::vector<Row> rows;  ///< From the floor up, empty ones included.

    /// With every filled cell in the first colour.
    static Tiles of(const Board& board, int width, int height);
    Board board() const;

    int height() const { return static_cast<int>(rows.size()); }
    Tile& at(Cell cell) { return rows[cell.y][cell.x]; }
    Tile at(Cell cell) const { return rows[cell.y][cell.x]; }

    /// Cells above the top are left out.
    void lock(Move move);
    /// Returns the rows that it removed.
    std::vector<Row> clear_full_rows();
    /// Removes the row, and lets those above it down.
    void remove_row(int y);
    /// Puts a row in at the bottom. Returns false if that pushes a cell out of the top.
    bool push_up(const Row& row);

    bool operator==(const Tiles&) const = default;
};

}  // namespace minolab
