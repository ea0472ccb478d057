// The plain twin of the kernels. It goes cell by cell and shares no trick with them, so it cannot share their bugs.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "kernels/term.hpp"

namespace minolab::reference {

class Grid {
public:
    Grid(const Field& field, const Board& board);

    const Field& field() const { return field_; }
    /// The field's rows, and those that a piece can stick out into.
    int rows() const { return field_.height + 4; }
    /// The floor counts as filled, and so do the walls as high as the field.
    bool filled(int x, int y) const;
    int column_height(int x) const;
    Board board() const;

    void fill(Cell cell) { cells_[cell.y][cell.x] = true; }
    bool row_is_full(int y) const;
    void remove_row(int y);

private:
    Field field_;
    std::array<std::array<bool, kMaxWidth>, kMaxHeight + 4> cells_{};
};

/// A move that has been played.
struct Played {
    Grid before_clear;
    Grid after_clear;
    Move move;
    int landing_half_rows = 0;
    int rows_cleared = 0;
    int cells_cleared = 0;  ///< Of the piece's own.
    bool loses = false;
    Facts facts;  ///< For the caller to fill in.

    /// A board as it stands, with no move made.
    explicit Played(const Grid& grid) : before_clear(grid), after_clear(grid) {}

    const Grid& grid_at(Moment moment) const { return moment == Moment::AfterClear ? after_clear : before_clear; }
};

/// Lets the shape fall from above the stack, a row at a time.
Move drop(const Grid& grid, int shape, int x);

Played play(const Grid& grid, Move move);

/// In the feature's whole steps.
int measure(Probe probe, const Played& played, Moment moment = Moment::AfterClear);
/// The part of `measure` that looks at the piece and its surroundings.
int measure_piece(Feature feature, const Played& played);

/// A row feature's value, and the sum of curve[index] over an itemised feature's items.
int measure_rows(Feature feature, const Grid& grid, const Facts& facts);
Score price_items(Feature feature, std::span<const Score> curve, const Grid& grid, const Facts& facts);

int measure_slots(Feature feature, const Grid& grid);

Score score(std::span<const Term> terms, const Played& played, Moment moment = Moment::AfterClear);

}  // namespace minolab::reference
