// The seven pieces, sets of them, and the nineteen shapes that they take.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace minolab {

/// In the order by which the classic piece stream numbers them.
enum class Piece : std::uint8_t { I, O, T, Z, S, J, L };

inline constexpr int kPieceCount = 7;
inline constexpr std::string_view kPieceLetters = "IOTZSJL";

constexpr int index_of(Piece piece) { return static_cast<int>(piece); }
constexpr char letter_of(Piece piece) { return kPieceLetters[index_of(piece)]; }

/// A set of pieces, which iterates in the order of `Piece`.
struct PieceSet {
    std::uint8_t bits = 0;

    static constexpr PieceSet all() { return {(1U << kPieceCount) - 1}; }
    static constexpr PieceSet of(Piece piece) { return {static_cast<std::uint8_t>(1U << index_of(piece))}; }

    constexpr void add(Piece piece) { bits |= of(piece).bits; }
    constexpr bool contains(Piece piece) const { return (bits & of(piece).bits) != 0; }
    /// Spreads the bits over nibbles and adds those up. Code for any x86 CPU would call a function for std::popcount.
    constexpr int size() const {
        return static_cast<int>((bits * 0x08040201U >> 3U & 0x11111111U) * 0x11111111U >> 28U);
    }
    constexpr bool operator==(const PieceSet&) const = default;

    // A set is its own iterator: the pieces still to come.
    constexpr PieceSet begin() const { return *this; }
    static constexpr PieceSet end() { return {}; }
    constexpr Piece operator*() const { return static_cast<Piece>(std::countr_zero(bits)); }
    constexpr void operator++() { bits &= bits - 1; }
};

/// One orientation of a piece, as columns whose bit 0 is the bottom row of its picture:
///
///     .#.
///     ###    is {1, 3, 1}
struct Shape {
    Piece piece;
    int width;
    std::array<unsigned, 4> columns;

    constexpr int bottom(int column) const { return std::countr_zero(columns[column]); }
    /// One above the column's highest cell.
    constexpr int top(int column) const { return static_cast<int>(std::bit_width(columns[column])); }
    constexpr int height() const {
        return static_cast<int>(std::bit_width(columns[0] | columns[1] | columns[2] | columns[3]));
    }
    /// Whether the shape has this cell; anything outside its picture is empty.
    constexpr bool has(int column, int row) const {
        return column >= 0 && column < width && (columns[column] >> row & 1U) != 0;
    }
    /// The columns as four nibbles, the leftmost lowest.
    constexpr std::int16_t nibbles() const {
        return static_cast<std::int16_t>(columns[0] | columns[1] << 4U | columns[2] << 8U | columns[3] << 12U);
    }
};

inline constexpr int kShapeCount = 19;

/// In generation order, which decides between equal scores.
inline constexpr std::array<Shape, kShapeCount> kShapes = {{
    // clang-format off
    {Piece::I, 1, {15}},      {Piece::I, 4, {1, 1, 1, 1}},
    {Piece::O, 2, {3, 3}},
    {Piece::T, 2, {7, 2}},    {Piece::T, 3, {1, 3, 1}}, {Piece::T, 2, {2, 7}},    {Piece::T, 3, {2, 3, 2}},
    {Piece::Z, 2, {3, 6}},    {Piece::Z, 3, {2, 3, 1}},
    {Piece::S, 2, {6, 3}},    {Piece::S, 3, {1, 3, 2}},
    {Piece::J, 3, {3, 1, 1}}, {Piece::J, 2, {1, 7}},    {Piece::J, 3, {2, 2, 3}}, {Piece::J, 2, {7, 4}},
    {Piece::L, 3, {3, 2, 2}}, {Piece::L, 2, {7, 1}},    {Piece::L, 3, {1, 1, 3}}, {Piece::L, 2, {4, 7}},
    // clang-format on
}};

// Tables for the loops that meet a new shape each time.
inline constexpr auto kShapePieces = [] {
    std::array<Piece, kShapeCount> pieces{};
    for (int shape = 0; shape < kShapeCount; ++shape) pieces[shape] = kShapes[shape].piece;
    return pieces;
}();

inline constexpr auto kShapeHeights = [] {
    std::array<std::uint8_t, kShapeCount> heights{};
    for (int shape = 0; shape < kShapeCount; ++shape)
        heights[shape] = static_cast<std::uint8_t>(kShapes[shape].height());
    return heights;
}();

/// For each shape, its cells in each row.
inline constexpr auto kRowCells = [] {
    std::array<std::array<std::uint8_t, 4>, kShapeCount> cells{};
    for (int shape = 0; shape < kShapeCount; ++shape) {
        for (unsigned row = 0; row < 4; ++row)
            cells[shape][row] = static_cast<std::uint8_t>(std::popcount(kShapes[shape].nibbles() & 0x1111U << row));
    }
    return cells;
}();

inline constexpr std::array<int, kPieceCount + 1> kFirstShapes = {0, 2, 3, 7, 9, 11, 15, kShapeCount};

/// A piece's shapes are kShapes[first_shape(piece)] up to, and without, kShapes[end_shape(piece)].
constexpr int first_shape(Piece piece) { return kFirstShapes[index_of(piece)]; }
constexpr int end_shape(Piece piece) { return kFirstShapes[index_of(piece) + 1]; }

}  // namespace minolab
