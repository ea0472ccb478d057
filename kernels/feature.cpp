#include "kernels/feature.hpp"

#include <algorithm>
#include <array>

#include "kernels/scalar_features.hpp"

namespace minolab {
namespace {

template <int Bound>
constexpr int at_most(int /*width*/, int /*height*/) {
    return Bound;
}

// A bot that measures before rows clear can see a piece that sticks out of the top.
constexpr int rows(int /*width*/, int height) { return height + 4; }
constexpr int half_rows(int width, int height) { return 2 * rows(width, height); }
constexpr int columns(int width, int /*height*/) { return width; }
constexpr int cells(int width, int height) { return width * rows(width, height); }
// The row above the covered ones counts twice, as open and as sealed.
constexpr int rows_and_two(int width, int height) { return rows(width, height) + 2; }
constexpr int cells_and_two_rows(int width, int height) { return width * rows_and_two(width, height); }
constexpr int edges(int width, int height) { return (width + 1) * (rows(width, height) + 1); }
constexpr int triangles(int width, int height) { return cells(width, height) * (rows(width, height) + 1) / 2; }
constexpr int squares(int width, int height) { return cells(width, height) * rows(width, height); }
constexpr int quarter_squares(int width, int height) { return squares(width, height) / 4; }
constexpr int four_columns(int /*width*/, int height) { return rows(4, height) * 4; }
constexpr int three_rows(int width, int /*height*/) { return 3 * width; }
constexpr int steep_columns(int width, int /*height*/) { return 64 * width; }
// At most every other cell of a row is a well cell.
constexpr int half_triangles(int width, int height) { return triangles((width + 1) / 2, height); }

constexpr auto kCatalogue = std::to_array<FeatureInfo>({
    {Feature::LandingHeight, "landing_height", Subject::Move, half_rows,
     "height of the middle of the piece's picture, before rows clear; a multiple of 0.5", 2},
    {Feature::ErodedCells, "eroded_cells", Subject::Move, at_most<16>,
     "rows cleared, times the piece's own cells in those rows"},
    {Feature::RowsCleared, "rows_cleared", Subject::Move, at_most<4>, "rows cleared by the move"},
    {Feature::RowTransitions, "row_transitions", Subject::Board, edges,
     "side-by-side pairs that differ, walls counting as filled; an empty row gives 2"},
    {Feature::ColumnTransitions, "column_transitions", Subject::Board, edges,
     "stacked pairs that differ, from the filled floor to the empty row above the field"},
    {Feature::Holes, "holes", Subject::Board, cells, "empty cells with a filled cell anywhere above"},
    {Feature::WellSum, "well_sum", Subject::Board, half_triangles,
     "for each well cell (empty, both neighbours filled), 1 + the unbroken empty cells below it"},
    {Feature::HoleDepth, "hole_depth", Subject::Board, cells, "filled cells with a hole anywhere below"},
    {Feature::RowsWithHoles, "rows_with_holes", Subject::Board, rows, "rows that hold at least one hole"},
    {Feature::Diversity, "diversity", Subject::Board, at_most<5>,
     "how many of -2, -1, 0, 1, 2 occur among the steps between neighbouring columns"},
    {Feature::AggregateHeight, "aggregate_height", Subject::Board, cells, "sum of the column heights"},
    {Feature::MaxHeight, "max_height", Subject::Board, rows, "height of the highest column"},
    {Feature::Bumpiness, "bumpiness", Subject::Board, cells, "sum of the absolute steps between neighbouring columns"},
    {Feature::HeightRange, "height_range", Subject::Board, rows, "highest minus lowest column"},
    {Feature::FilledCells, "filled_cells", Subject::Board, cells, "filled cells"},
    {Feature::CellHeights, "cell_heights", Subject::Board, triangles, "sum of y + 1 over the filled cells"},
    {Feature::RoofedCells, "roofed_cells", Subject::Board, cells, "empty cells directly below a filled one"},
    {Feature::CeilingColumns, "ceiling_columns", Subject::Board, columns, "columns with a cell in the field's top row"},
    {Feature::ShaftCells, "shaft_cells", Subject::Board, cells,
     "cells in shafts; a shaft runs from a well cell down to the next filled cell"},
    {Feature::ShaftSum, "shaft_sum", Subject::Board, triangles, "d(d + 1)/2 for each shaft of d cells"},
    {Feature::ColumnHeight, "column_height", Subject::EachColumn, rows, "the height of each column, left to right"},
    {Feature::ColumnStep, "column_step", Subject::EachStep, rows,
     "the absolute step between each two neighbouring columns, left to right"},
    {Feature::Constant, "constant", Subject::Board, at_most<1>, "always 1; with a condition, a flat bonus or penalty"},
    {Feature::GappedRows, "gapped_rows", Subject::Board, rows_and_two,
     "open rows plus sealed rows; a curve prices each by its gaps, which are runs of empty cells"},
    {Feature::OneGapRows, "one_gap_rows", Subject::Board, rows,
     "open rows with a single gap, at most 4 wide; a curve prices each by 4 less that width"},
    {Feature::NarrowGaps, "narrow_gaps", Subject::Board, cells,
     "lone uncovered cells in open rows of several gaps; a curve prices each by how many its row has"},
    {Feature::ReachableHoles, "reachable_holes", Subject::Board, rows,
     "an open row's only hole, with two empty cells to one side; a curve prices each by its depth in the stack"},
    {Feature::UnreachableHoles, "unreachable_holes", Subject::Board, cells_and_two_rows,
     "the other holes of open rows, and the empty cells of sealed rows; a curve prices each by its depth"},
    {Feature::TSpinDouble, "t_spin_double", Subject::Board, rows,
     "slots where a T would clear two rows under a roof; a curve prices each T slot by the rows above it"},
    {Feature::TClearDouble, "t_clear_double", Subject::Board, rows, "the same slots with no roof yet"},
    {Feature::TSingleLower, "t_single_lower", Subject::Board, rows,
     "rows that lack only a T's point, under a wider gap and a roof on one side"},
    {Feature::TSingleUpper, "t_single_upper", Subject::Board, rows, "T slots whose lower row has a hole"},
    {Feature::Headroom, "headroom", Subject::Board, rows,
     "free rows above the stack, less 1 if its top row has a cell in the second column from a wall"},
    {Feature::PlayableRows, "playable_rows", Subject::Board, rows, "the field's height less its solid rows"},
    {Feature::UnsealedRows, "unsealed_rows", Subject::Board, rows, "playable rows less sealed rows"},
    {Feature::SealedRows, "sealed_rows", Subject::Board, rows_and_two,
     "rows with no cell open to the sky, and one more if there are any; the stack's other rows are open"},
    {Feature::TetrisRows, "tetris_rows", Subject::Board, at_most<4>,
     "how many of the lowest four open rows lack just one cell"},
    {Feature::NearPerfectClear, "near_perfect_clear", Subject::Board, at_most<1>,
     "1 for a low stack without holes that one to three pieces might clear away"},
    {Feature::PieceCleared, "piece_cleared", Subject::Move, at_most<1>,
     "1 if every row that the piece touches is full"},
    {Feature::PieceNumber, "piece", Subject::Move, at_most<kPieceCount>,
     "the piece placed: 1 to 7 for I, O, T, Z, S, J, L"},
    {Feature::PieceTop, "piece_top", Subject::Move, rows, "y + 1 of the piece's highest cell, before rows clear"},
    {Feature::PieceHeights, "piece_heights", Subject::Move, four_columns,
     "sum of y + 1 over the piece's cells, before rows clear"},
    {Feature::TouchingCells, "touching_cells", Subject::Move, at_most<10>,
     "edges that the piece shares with older cells"},
    {Feature::WallCells, "wall_cells", Subject::Move, at_most<8>,
     "the piece's cells on the floor, in the top row, at the right wall and at the left one; while a well is kept, "
     "that is column 1"},
    {Feature::Shadows, "shadows", Subject::Move, four_columns,
     "empty cells between the piece and the first filled cell below it"},
    {Feature::Bubbles, "bubbles", Subject::Move, four_columns,
     "empty cells in the piece's columns, further down than its shadows"},
    {Feature::Cliffs, "cliffs", Subject::Move, half_rows,
     "how far the piece's two outer columns stand above their neighbours; a well that is kept counts as a wall"},
    {Feature::WellBlocked, "well_blocked", Subject::Move, at_most<1>,
     "1 if the piece is in column 0 while a well is kept there, which is until every other column is 4 high"},
    {Feature::ShaftSquares, "shaft_squares", Subject::Board, squares, "d * d for each shaft of d cells"},
    {Feature::ColumnFlips, "column_flips", Subject::Board, edges,
     "column_transitions, without the top of a column that fills the field's top row"},
    {Feature::HoleCover, "hole_cover", Subject::Board, quarter_squares, "for each hole, the filled cells above it"},
    {Feature::DeepWells, "deep_wells", Subject::Board, columns,
     "columns more than 2 below both neighbours, counting 1 at a side and 2 inside, less 1 if there are any"},
    {Feature::ColumnShapes, "column_shapes", Subject::Board, columns,
     "the columns; a curve prices each at a(a + 1)/2 + b, where its neighbours are a - 3 >= b - 3 higher, a and b "
     "from 0 to 6"},
    {Feature::FlushDrops, "flush_drops", Subject::Board, at_most<kPieceCount>,
     "the seven pieces; a curve prices each by how many of its drops leave no gap under it"},
    {Feature::SkewMisfits, "skew_misfits", Subject::Board, at_most<2>, "how many of S and Z have no such drop"},
    {Feature::EdgeHeights, "edge_heights", Subject::Board, half_rows, "sum of the heights of the two outer columns"},
    {Feature::DoubleSlot, "double_slot", Subject::Board, at_most<1>,
     "1 if the highest T slot is for a T-spin double, and its rows have no other hole"},
    {Feature::TripleSlot, "triple_slot", Subject::Board, at_most<1>, "1 if it is for a T-spin triple"},
    {Feature::SlotLacks, "slot_lacks", Subject::Board, three_rows,
     "empty cells in that slot's rows, beside the T's own. Without those rows, the board is the cut board"},
    {Feature::SecondSlot, "second_slot", Subject::Board, at_most<1>,
     "1 if the cut board has a slot for a T-spin double. Its rows are then cut too"},
    {Feature::SecondLacks, "second_lacks", Subject::Board, three_rows, "empty cells in those rows, beside the T's own"},
    {Feature::TuckHoles, "tuck_holes", Subject::Board, cells,
     "on the cut board: holes with two cells open to the sky on one side"},
    {Feature::BuriedHoles, "buried_holes", Subject::Board, cells, "on the cut board: the other holes"},
    {Feature::BuriedRows, "buried_rows", Subject::Board, rows, "on the cut board: rows with a buried hole"},
    {Feature::BuriedCover, "buried_cover", Subject::Board, cells,
     "on the cut board: filled cells with a buried hole anywhere below"},
    {Feature::DigCover, "dig_cover", Subject::Board, cells,
     "on the cut board: filled cells above the buried holes of the highest such row"},
    {Feature::WellRows, "well_rows", Subject::Board, rows,
     "on the cut board: the unbroken rows that lack only the well, which is the leftmost of the lowest columns"},
    {Feature::WellPlace, "well_place", Subject::Board, columns,
     "on the cut board: columns between the well and the nearer wall"},
    {Feature::Roughness, "roughness", Subject::Board, cells, "on the cut board: bumpiness, with the well left out"},
    {Feature::Steepness, "steepness", Subject::Board, steep_columns, "the same, with each step up to 8 squared"},
    {Feature::CutTransitions, "cut_transitions", Subject::Board, edges,
     "on the cut board: row_transitions in the rows of its stack"},
    {Feature::Attack, "attack", Subject::Move, at_most<kLargestFact>, "rows that the move sends, by the rules"},
    {Feature::Points, "points", Subject::Move, at_most<kLargestFact>, "points that the move earns, by the rules"},
    {Feature::TSpin, "t_spin", Subject::Move, at_most<2>, "1 for a mini T-spin and 2 for a full one"},
    {Feature::PerfectClear, "perfect_clear", Subject::Move, at_most<1>, "1 if the move leaves the board empty"},
    {Feature::ISoon, "i_soon", Subject::Counter, at_most<1>,
     "1 if, before the move, an I is in the hold or among the first five previews"},
    {Feature::ClearRun, "clear_run", Subject::Counter, at_most<kLargestFact>,
     "rows cleared by the unbroken series of clearing moves before this one"},
    {Feature::TetrisStreak, "tetris_streak", Subject::Counter, at_most<kLargestFact>,
     "tetrises since the last smaller clear, before the move"},
    {Feature::Combo, "combo", Subject::Counter, at_most<kLargestFact>, "the combo counter after the move"},
    {Feature::BackToBack, "back_to_back", Subject::Counter, at_most<1>,
     "1 while the latest clear was a tetris or a T-spin"},
    {Feature::Skips, "skips", Subject::Counter, at_most<kLargestFact>, "skips in stock after the move"},
    {Feature::PendingRows, "pending_rows", Subject::Counter, at_most<kLargestFact>,
     "garbage rows that wait to enter, less those that the move cancels"},
    {Feature::TotalPoints, "total_points", Subject::Counter, at_most<kLargestTotal>,
     "the game's points after the move"},
    {Feature::SolidRows, "solid_rows", Subject::Counter, rows, "solid rows under the board after the move"},
});

constexpr bool in_enum_order() {
    for (std::size_t i = 0; i < kCatalogue.size(); ++i) {
        if (kCatalogue[i].feature != static_cast<Feature>(i)) return false;
    }
    return true;
}
static_assert(in_enum_order() && kCatalogue.size() == kFeatureCount, "info_of indexes the catalogue by Feature");

}  // namespace

std::span<const FeatureInfo> feature_catalogue() {
    static const auto whole = [] {
        std::array<FeatureInfo, 256> infos{};
        std::ranges::copy(kCatalogue, infos.begin());
        for (int number = kFeatureCount; const ScalarFeature& plain : scalar_features()) {
            infos[number] = {static_cast<Feature>(number), plain.name, plain.subject, plain.bound, plain.definition};
            ++number;
        }
        return infos;
    }();
    return {whole.data(), kFeatureCount + scalar_features().size()};
}

const FeatureInfo& info_of(Feature feature) {
    const auto number = static_cast<std::size_t>(feature);
    return is_scalar_only(feature) ? feature_catalogue()[number] : kCatalogue[number];
}

}  // namespace minolab
