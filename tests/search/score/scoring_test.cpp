#include "search/score/scoring.hpp"

#include "kernels/reference/grid.hpp"
#include "search/base/error.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

TEST_CASE("weights are scaled by the least power of ten that makes them whole") {
    const Scoring scoring({{{Feature::Holes}, -12.629}, {{Feature::LandingHeight}, 0.07}, {{Feature::WellSum}, 300}},
                          {}, Moment::AfterClear);
    CHECK(scoring.decimals() == 3);
    CHECK_FALSE(scoring.was_rounded());
    // Points are halves, and the landing height already counts halves.
    CHECK(scoring.terms()[0].weight == -25'258);
    CHECK(scoring.terms()[1].weight == 70);
    CHECK(scoring.terms()[2].weight == 600'000);
}

TEST_CASE("weights that could overflow are rounded, whatever their size") {
    for (const double scale : {1e-30, 1.0, 1e12, 1e200}) {
        const Scoring scoring({{{Feature::WellSum}, -3.3855972247263626 * scale}}, {16, 40}, Moment::AfterClear);
        CHECK(scoring.was_rounded());
        CHECK(scoring.specs()[0].weight / scale == Approx(-3.38560).epsilon(1e-4));
        CHECK_FALSE(Scoring(scoring.specs(), {16, 40}, Moment::AfterClear).was_rounded());
    }
}

TEST_CASE("no feature exceeds the bound that rules out overflow") {
    Dice dice(3);
    for (const Field field : {Field{4, 4}, Field{5, 9}, Field{15, 40}, Field{16, 40}}) {
        std::vector<Board> boards(20);
        for (Board& board : boards) board = random_board(dice, field, field.height);
        // A comb, a chequerboard, a roof and a block.
        for (const auto& pattern :
             std::vector<std::pair<Column, Column>>{{0, ~Column{0}},
                                                    {0x5555555555, 0xAAAAAAAAAA},
                                                    {Column{1} << (field.height - 1), Column{1} << (field.height - 1)},
                                                    {~Column{0}, ~Column{0}}}) {
            Board& board = boards.emplace_back();
            for (int x = 0; x < field.width; ++x) {
                board.columns[x] = (x % 2 == 0 ? pattern.first : pattern.second) & ((Column{1} << field.height) - 1);
            }
        }
        for (const FeatureInfo& info : feature_catalogue()) {
            int largest = 0;
            for (const Board& board : boards) {
                largest = std::max(largest, measure({info.feature}, reference::Played({field, board})));
            }
            INFO(info.name);
            CHECK(largest <= info.bound(field.width, field.height));
        }
    }
}

TEST_CASE("a curve, a factor and a condition work in the features' own units") {
    // The upright I lands at 1.5 and clears 2 rows, leaving a stack 2 high.
    const reference::Played played =
        reference::play({{}, draw("##......../###..#..#./#########./#########.")}, Move::at(0, 9, 0));
    const auto share = [&](const TermSpec& term) {
        const Scoring scoring({term}, {}, Moment::AfterClear);
        return score(scoring.terms(), played) / scoring.points_per_unit();
    };
    CHECK(share({{Feature::RowsCleared}, 0.5, {0, 1, 3.5, 7}}) == 1.75);
    CHECK(share({{Feature::RowsCleared}, 1, {0, 9}}) == 9);
    CHECK(share({{Feature::MaxHeight}, -3, {}, Probe{Feature::LandingHeight}}) == -9);
    CHECK(share({{Feature::Constant}, 5, {}, {}, {{{Feature::LandingHeight}, 1.5, 1.5}}}) == 5);
    CHECK(share({{Feature::Constant}, 5, {}, {}, {{{Feature::LandingHeight}, 1.6}}}) == 0);
}

TEST_CASE("a column that the field lacks is refused") {
    CHECK_THROWS_AS(Scoring({{{Feature::ColumnStep, 9}, 1}}, {}, Moment::AfterClear), InputError);
}

}  // namespace
}  // namespace minolab::test
