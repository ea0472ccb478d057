// TetriNET's specials, against fields worked by hand from GTetrinet's rules.
#include <map>

#include "experiments/formats/rules_file.hpp"
#include "support/catch.hpp"
#include "support/matches.hpp"

namespace minolab::test {
namespace {

constexpr std::string_view kTileMarks = ".12345acnrsbgqo";

/// Rows from the top down. Short ones are empty on the right.
Tiles tiles_from(std::string_view picture) {
    Tiles tiles = Tiles::of({}, 12, 22);
    const std::vector<std::string_view> rows = split(picture, "/");
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (int x = 0; const char mark : rows[i]) tiles.rows[rows.size() - 1 - i][x++].value = kTileMarks.find(mark);
    }
    return tiles;
}

int count_of(const Tiles& tiles, std::string_view marks) {
    int count = 0;
    for (const Tiles::Row& row : tiles.rows) {
        for (int x = 0; x < tiles.width; ++x)
            count += marks.find(kTileMarks[row[x].value]) != std::string::npos ? 1 : 0;
    }
    return count;
}

Tiles hit_by(Special special, std::string_view picture, std::uint64_t seed = 1) {
    Tiles tiles = tiles_from(picture);
    minolab::Dice dice{{seed}};
    REQUIRE(apply_special(special, tiles, dice));
    return tiles;
}

TEST_CASE("clear line, nuke, gravity and switch move whole rows and cells") {
    CHECK(hit_by(Special::ClearLine, "12/a.3") == tiles_from("12"));
    CHECK(hit_by(Special::Nuke, "12/a.3") == tiles_from(""));
    CHECK(hit_by(Special::Gravity, "1q/2/./3.4") == tiles_from("1/2/3q4"));
    CHECK(hit_by(Special::Gravity, "a/2/.11111111111") == tiles_from("a"));

    minolab::Dice dice;
    Tiles mine = tiles_from("1");
    const Tiles tall = tiles_from(tower("2", 16) + "/3/4");
    apply_special(Special::Switch, mine, dice, &tall);
    CHECK(mine == tiles_from(tower("2", 16)));
}

TEST_CASE("clear specials leaves plain cells in their place") {
    const Tiles tiles = hit_by(Special::ClearSpecials, "ao.1/cnrsbgq");
    CHECK(tiles.board() == tiles_from("11.1/1111111").board());
    CHECK(count_of(tiles, "12345") == 10);
}

TEST_CASE("an added line is five sixths full but for one hole, and kills a stack that touches the top") {
    int cells = 0;
    for (int seed = 0; seed < 600; ++seed) {
        const Tiles tiles = hit_by(Special::AddLine, "a", seed);
        REQUIRE(tiles.at({0, 1}).special() == Special::AddLine);
        cells += count_of(tiles, "12345");
    }
    CHECK(std::abs(cells - 600 * 11 * 5 / 6) < 100);
    minolab::Dice dice;
    Tiles full = tiles_from(tower("1", 22));
    CHECK_FALSE(apply_special(Special::AddLine, full, dice));
}

TEST_CASE("random clear draws ten places from the whole field") {
    int removed = 0;
    for (int seed = 0; seed < 300; ++seed) {
        removed += 121 - count_of(hit_by(Special::RandomClear, tower("11111111111", 11), seed), "1");
    }
    CHECK(std::abs(removed - 300 * 121 * (1 - std::pow(263.0 / 264, 10))) < 90);
}

TEST_CASE("a quake shifts each row on its own, by up to three columns, and loses what it pushes out") {
    std::map<int, int> places;
    int kept_at_wall = 0;
    for (int seed = 0; seed < 200; ++seed) {
        const Board board = hit_by(Special::Quake, tower(".....1", 22), seed).board();
        for (int x = 0; x < 12; ++x) places[x - 5] += std::popcount(board.columns[x]);
        kept_at_wall += count_of(hit_by(Special::Quake, tower("1", 22), seed), "1");
    }
    for (const auto& [shift, count] : places) {
        const int expected = std::abs(shift) > 3 ? 0 : std::array{2200, 700, 300, 100}[std::abs(shift)];
        CHECK(std::abs(count - expected) <= 3.5 * std::sqrt(expected));
    }
    CHECK(std::abs(kept_at_wall - 3300) < 100);
}

TEST_CASE("a bomb scatters its neighbours below the top six rows, and spares a field without one") {
    CHECK(hit_by(Special::Bomb, "12/a.3") == tiles_from("12/a.3"));
    int landed = 0;
    for (int seed = 0; seed < 100; ++seed) {
        const Tiles tiles = hit_by(Special::Bomb, "222.3/2o2/222" + std::string(19, '/'), seed);
        CHECK(count_of(tiles, "o") == 0);
        CHECK(tiles.rows[21] == tiles_from("....3").rows[0]);
        CHECK(count_of({12, {tiles.rows.begin() + 16, tiles.rows.end()}}, "2") == 0);
        landed += count_of(tiles, "2");
    }
    CHECK((landed > 760 && landed <= 800));  // a few land on one another
}

TEST_CASE("a clear collects each special once for each row, up to the capacity, and plants one a row") {
    const Move upright = Move::at(first_shape(Piece::I), 11, 0);
    const Tiles field = tiles_from("1111/1a111111111/11111111111/1111g111111");
    minolab::Dice dice;
    Stock stock{field};
    CHECK(lock_and_collect(stock, upright, {}, dice) == 3);
    CHECK(std::ranges::count(stock.queue, Special::AddLine) == 3);
    CHECK(std::ranges::count(stock.queue, Special::Gravity) == 3);
    CHECK(stock.tiles.board() == tiles_from("1111.......1").board());
    CHECK(count_of(stock.tiles, kSpecialLetters) == 3);

    stock = {field};
    lock_and_collect(stock, upright, {.lines_per_special = 2, .specials_added = 4, .capacity = 4}, dice);
    CHECK((stock.queue.size() == 4 && stock.spare_lines == 1));
    CHECK(count_of(stock.tiles, kSpecialLetters) == 4);
}

TEST_CASE("specials appear at their odds, on the floor of an emptied field") {
    std::map<char, int> kinds;
    minolab::Dice dice;
    for (int i = 0; i < 2000; ++i) {
        Stock stock{tiles_from("....11111111")};
        lock_and_collect(stock, Move::at(first_shape(Piece::I) + 1, 0, 0), {}, dice);
        for (const Tile tile : stock.tiles.rows[0]) ++kinds[kTileMarks[tile.value]];
    }
    for (int i = 0; const int percent : {32, 18, 1, 11, 3, 14, 1, 6, 14}) {
        CHECK(std::abs(kinds[kSpecialLetters[i++]] - 20 * percent) < 3.5 * std::sqrt(20 * percent));
    }
}

TEST_CASE("in TetriNET a double sends one row to every opponent at once") {
    Bout bout(load_rules("tetrinet"), 4);
    bout.set(0, "#.........../" + tower("#####..#####", 2), "OO");
    bout.play({"drop", "drop", "drop", "drop"});
    for (const Seat& seat : bout.match.seats) {
        CHECK(seat.last.received == (&seat == bout.match.seats.data() ? 0 : 1));
        CHECK(seat.stock.tiles.board() == seat.game.position.board);
    }
    CHECK(count_of(bout.match.seats[3].stock.tiles, "12345") == 4 + 11);
}

TEST_CASE("a bot waits with the special at the head of its queue, discards it, or aims it at itself or another") {
    struct User : Bot {
        SpecialUse use;
        void choose(PositionList /*positions*/, std::span<Decision> decisions) const override {
            for (Decision& decision : decisions) decision.move = Move::at(first_shape(Piece::O), 10, 0);
        }
        SpecialUse use_special(const Position& position, Special head) const override {
            CHECK(position.match->tiles[1]->at({1, 0}).is_colour());
            return head == Special::Quake ? SpecialUse::wait() : use;
        }
    } user;
    const auto play = [&](Special head, SpecialUse use) {
        Bout bout(load_rules("tetrinet"), 2);
        bout.set(0, "#", "OO");
        bout.set(1, ".#", "OO");
        bout.match.seats[0].stock.queue = {head, Special::Quake};
        user.use = use;
        bout.loop.play_round(std::array{Contender{&user}}, std::array{&bout.match});
        const auto left = [&](int seat) {
            return bout.position(seat).board.columns[0] + 2 * bout.position(seat).board.columns[1];
        };
        return std::array<std::size_t, 3>{bout.match.seats[0].stock.queue.size(), left(0), left(1)};
    };
    using Seen = std::array<std::size_t, 3>;
    CHECK(play(Special::Nuke, SpecialUse::wait()) == Seen{2, 1, 2});
    CHECK(play(Special::Nuke, SpecialUse::discard()) == Seen{1, 1, 2});
    CHECK(play(Special::Nuke, SpecialUse::aim_at(0)) == Seen{1, 0, 2});
    CHECK(play(Special::Nuke, SpecialUse::aim_at(1)) == Seen{1, 1, 0});
    CHECK(play(Special::Switch, SpecialUse::aim_at(1)) == Seen{1, 2, 1});
    CHECK(play(Special::Nuke, SpecialUse::aim_at(5)) == Seen{2, 1, 2});
}

}  // namespace
}  // namespace minolab::test
