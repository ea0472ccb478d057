// mino-modern's features: values worked out by hand, and every ISA against the reference on boards that have slots.
#include <set>

#include "kernels/reference/grid.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

constexpr std::array kSlotBoards = {
    "####....../###...####/####.#####",
    "##......../#........./#.########/#..#######/#.#####..#",
    "......##../.......###/####...###/#####.####/#####..###/#####...##/######.###/####.#####",
    "#........./##.......#/#.##.....#/####.###.#/##.#####.#/########.#",
    "##......../#........./#.#####..#/#..####..#/#.########",
    "...#....../#...######/##.#######/.#####..##/.#####...#/.######.##",
};

TEST_CASE("the slot features have the values that their definitions give by hand") {
    const auto values = [](const char* picture) {
        std::vector<int> found;
        const reference::Played played({Field{}, draw(picture)});
        for (const FeatureInfo& info : feature_catalogue()) {
            if (is_slot_feature(info.feature)) found.push_back(reference::measure({info.feature}, played));
        }
        return found;
    };
    // The five of the slots, the five of the holes, and the five of the surface.
    CHECK(values(kSlotBoards[0]) == std::vector{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 1, 1, 2});
    CHECK(values(kSlotBoards[3]) == std::vector{0, 0, 0, 0, 0, 0, 2, 2, 3, 1, 1, 1, 7, 11, 18});
    // The triple's lowest row has a second gap, under a roof.
    CHECK(values(kSlotBoards[1])[1] == 0);
    CHECK(values(kSlotBoards[4]) == std::vector{0, 1, 4, 0, 0, 1, 0, 0, 0, 0, 0, 2, 2, 4, 4});
    const std::vector<int> two_slots = values(kSlotBoards[5]);
    CHECK(std::vector(two_slots.begin(), two_slots.begin() + 5) == std::vector{1, 0, 0, 1, 2});
}

TEST_CASE("every ISA finds the slots that the reference does, at any height and either way round", "[emulated]") {
    Dice dice(5);
    for (const Field field : {Field{10, 40}, Field{11, 15}}) {
        std::vector<Board> boards(400);
        for (int i = 0; Board & board : boards) {
            board = draw(kSlotBoards[dice.roll(0, kSlotBoards.size() - 1)]);
            for (int flips = dice.roll(0, 3); flips > 0; --flips)
                board.columns[dice.roll(0, 9)] ^= Column{1} << dice.roll(0, 6);
            if (dice.chance(50)) std::reverse(board.columns.begin(), board.columns.begin() + field.width);
            // Whole vectors at a time outgrow the lanes of each width.
            const int lift = std::min(std::array{0, 7, 12, 28}[i++ / 100], field.height - board.height());
            for (int x = 0; x < field.width; ++x)
                board.columns[x] = board.columns[x] << lift | (x == 3 ? 0 : (Column{1} << lift) - 1);
            if (board.full_rows(field.width) != 0) board = {};
        }
        for (const FeatureInfo& info : feature_catalogue()) {
            if (!is_slot_feature(info.feature)) continue;
            INFO(info.name << " on " << field.width << " columns");
            std::array terms = {Term{{info.feature}, 1}};
            const TermTable term_table(field, terms);
            std::vector<Score> expected(boards.size());
            std::ranges::transform(boards, expected.begin(), [&](const Board& board) {
                return reference::score(terms, reference::Played({field, board}));
            });
            CHECK(std::set(expected.begin(), expected.end()).size() > 1);
            for (const Isa isa : available_isas()) {
                INFO(name_of(isa));
                std::vector<Score> found(boards.size());
                kernels_for(isa).score(term_table, terms, pointers_to(boards), nullptr, found.data());
                REQUIRE(found == expected);
            }
        }
    }
}

}  // namespace
}  // namespace minolab::test
