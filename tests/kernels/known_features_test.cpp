// The expected numbers come from an exact-arithmetic model whose features agree with the mdptetris simulator's.
#include "kernels/reference/grid.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

constexpr std::string_view kBoardA = "##......../###..#..#./#########./#########.";
constexpr std::string_view kBoardB = "...#....../..###...#./#.#.#..##./#...##.###/##.####.##";
constexpr std::string_view kBoardC = ".#......../.#.......#/.#.##....#/.#.#..#.##/.###.##.#./##.#.####./##.######.";

/// Checks the reference and every ISA.
void check_feature(const Field& field, const Board& board, const Move* move, Probe probe, int expected) {
    INFO(info_of(probe.feature).name);
    const reference::Grid grid(field, board);
    CHECK(reference::measure(probe, move != nullptr ? play(grid, *move) : reference::Played(grid)) == expected);

    std::array terms = {Term{probe, 1}};
    const TermTable term_table(field, terms);
    const std::array boards = {&board};
    for (const Isa isa : available_isas()) {
        Score value = -1;
        kernels_for(isa).score(term_table, terms, boards, move, &value);
        CHECK(value == expected);
    }
}

void check_board(std::string_view picture, const std::array<int, 10>& heights, const std::array<int, 7>& values) {
    INFO(picture);
    constexpr std::array kFeatures = {Feature::RowTransitions, Feature::ColumnTransitions, Feature::Holes,
                                      Feature::WellSum,        Feature::HoleDepth,         Feature::RowsWithHoles,
                                      Feature::Diversity};
    for (int x = 0; x < 10; ++x) check_feature({}, draw(picture), nullptr, {Feature::ColumnHeight, x}, heights[x]);
    for (int i = 0; i < 7; ++i) check_feature({}, draw(picture), nullptr, {kFeatures[i]}, values[i]);
}

TEST_CASE("the classic board features have their known values") {
    check_board("", {}, {40, 10, 0, 0, 0, 0, 1});
    check_board(kBoardA, {4, 4, 3, 2, 2, 3, 2, 2, 3, 0}, {44, 10, 0, 6, 0, 0, 3});
    check_board(kBoardB, {3, 1, 4, 5, 4, 2, 1, 3, 4, 2}, {56, 16, 5, 10, 6, 3, 4});
    check_board(kBoardC, {2, 7, 3, 5, 5, 3, 4, 2, 4, 6}, {66, 16, 8, 33, 5, 4, 4});
}

/// The index of each item, in order, found by pricing one index at a time.
std::vector<int> items_of(Feature feature, const Board& board, Isa isa) {
    std::vector<int> items;
    for (int index = 0; index < 28; ++index) {
        std::array<Score, 29> curve{};
        curve[index] = 1;
        std::array terms = {Term{{feature}, 0, curve}};
        Score count = 0;
        kernels_for(isa).score(TermTable({}, terms), terms, std::array{&board}, nullptr, &count);
        items.insert(items.end(), count, index);
    }
    return items;
}

TEST_CASE("mino's features have the values worked out by hand") {
    // The steps of board A are 0 -1 -1 0 1 -1 0 1 -3.
    for (const Isa isa : available_isas()) {
        // From the left: 24, 8, 12, 13, 13, 5, 13, 13, 3, 27.
        CHECK(items_of(Feature::ColumnShapes, draw(kBoardA), isa) == std::vector{3, 5, 8, 12, 13, 13, 13, 13, 24, 27});
        // O 3, J 4, Z 4, L 3, S 5, T 5, I 10.
        CHECK(items_of(Feature::FlushDrops, draw(kBoardA), isa) == std::vector{3, 3, 4, 4, 5, 5, 10});
        CHECK(items_of(Feature::FlushDrops, {}, isa) == std::vector{0, 0, 8, 9, 17, 17, 17});
    }
    check_feature({}, {}, nullptr, {Feature::SkewMisfits}, 2);
    check_feature({}, draw("#........."), nullptr, {Feature::SkewMisfits}, 0);
    check_feature({}, draw("########.."), nullptr, {Feature::SkewMisfits}, 0);
    check_feature({}, draw("#########."), nullptr, {Feature::SkewMisfits}, 1);
    check_feature({}, draw(kBoardB), nullptr, {Feature::EdgeHeights}, 5);
}

TEST_CASE("an upright I in a well clears two rows and has its nine known features") {
    Board board = draw(kBoardA);
    const Move move = reference::drop({Field{}, board}, first_shape(Piece::I), 9);
    const std::vector<std::pair<Feature, int>> expected = {
        {Feature::LandingHeight, 3},      {Feature::ErodedCells, 4},   {Feature::RowTransitions, 42},
        {Feature::ColumnTransitions, 10}, {Feature::Holes, 0},         {Feature::WellSum, 0},
        {Feature::HoleDepth, 0},          {Feature::RowsWithHoles, 0}, {Feature::Diversity, 3}};
    for (const auto& [feature, value] : expected) check_feature({}, board, &move, {feature}, value);
    CHECK(board.play(move, 10) == 2);
    CHECK(board == draw("##.......#/###..#..##"));
}

TEST_CASE("the TetriNET bots' features have their known values") {
    const Field field{12, 22};
    const Board board = draw("##........../.#........../.##.########");
    check_feature(field, board, nullptr, {Feature::CellHeights}, 18);
    check_feature(field, board, nullptr, {Feature::RoofedCells}, 1);
    check_feature(field, board, nullptr, {Feature::Holes}, 2);
}

TEST_CASE("a shaft runs down past rows that are open at the side") {
    // Worked out on the picture: shafts of 2 cells in column 2 and in column 9.
    const Board board = draw("##..#...../##.##..##./#..######.");
    check_feature({}, board, nullptr, {Feature::ShaftCells}, 4);
    check_feature({}, board, nullptr, {Feature::ShaftSum}, 6);
}

TEST_CASE("the pieces have 17, 9, 34, 17, 17, 34 and 34 drops on ten columns") {
    const TermTable term_table({}, {});
    const std::array expected = {17, 9, 34, 17, 17, 34, 34};
    for (const Piece piece : PieceSet::all()) CHECK(term_table.drops(piece).count == expected[index_of(piece)]);
}

TEST_CASE("asking for an ISA gives that ISA's kernels") {
    for (const Isa isa : available_isas()) CHECK(kernels_for(isa).isa == isa);
    CHECK(available_isas().back() == best_isa());
}

}  // namespace
}  // namespace minolab::test
