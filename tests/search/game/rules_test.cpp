// The built-in rule sets against known answers: their engines', the public perft counts, and boards worked by hand.
#include <algorithm>
#include <map>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"
#include "search/game/path.hpp"
#include "search/moves/perft.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

using Counts = std::vector<std::uint64_t>;

Counts counts_of(const Rules& rules, std::string_view queue, std::string_view board = "", Isa isa = best_isa()) {
    return perft(rules, draw(board), parse_queue(queue), MoveSet::Auto, isa).counts;
}

/// A letter an input: l, r and d move; c, a and h turn; s drops softly, and ! hard.
Path inputs(std::string_view letters) {
    Path path;
    for (const char letter : letters) path.push_back(static_cast<Input>(std::string_view("lrcahsd!").find(letter)));
    return path;
}

std::string downs(int count) { return std::string(count, 'd'); }

Position position_with(Piece piece, std::string_view board) {
    Position position;
    position.board = draw(board);
    position.pieces.push_back(piece);
    return position;
}

/// The board with the piece locked by these inputs, and the spin.
std::pair<std::string, Spin> after(const Rules& rules, Piece piece, std::string_view board, const std::string& letters,
                                   int lag = 0) {
    Position position = position_with(piece, board);
    const Action action = replay(rules, position, inputs(letters), lag).value();
    position.board.play(action.move, rules.field.width);
    return {board_text(position.board, rules.field.width), action.flags.spin};
}

TEST_CASE("perft gives the published guideline counts to depth 5, on every ISA", "[emulated][long]") {
    const Rules rules = load_rules("guideline");
    const std::map<std::string, Counts> published = {
        {"IIIII", {17, 289, 5069, 92025, 1725571}},     {"IOLJS", {17, 153, 5266, 188374, 3497187}},
        {"TIOLJ", {34, 600, 5578, 201082, 7451934}},    {"ZTIOL", {17, 591, 10601, 100077, 3699006}},
        {"SZTIO", {17, 296, 10620, 193780, 1863501}},   {"JSZTI", {34, 585, 10599, 392851, 7304823}},
        {"LJSZT", {34, 1176, 21200, 391681, 14907945}}, {"OLJSZ", {9, 306, 10722, 194909, 3646593}}};
    for (const Isa isa : available_isas()) {
        for (const auto& [queue, counts] : published) CHECK(counts_of(rules, queue, "", isa) == counts);
    }
}

TEST_CASE("perft gives both published counts for six I pieces") {
    Rules rules = load_rules("guideline");
    CHECK(counts_of(rules, "IIIIII").back() == 33'325'345);
    rules = load_rules(MINOLAB_SOURCE_FOLDER "/docs/examples/srs-plus-low-spawn.toml");
    CHECK(counts_of(rules, "IIIIII") == Counts{17, 287, 4909, 76695, 1061397, 12955903});
}

TEST_CASE("the walls leave a piece its drops on an empty field of any width, under every rule set") {
    for (const char* name : {"classic", "guideline", "blockbattle", "tetrinet", "dee"}) {
        Rules rules = load_rules(name);
        for (std::uint64_t width = kMinSide; width <= kMaxWidth; ++width) {
            INFO(name << ", width " << width);
            rules.field.width = static_cast<int>(width);
            CHECK(counts_of(rules, "O") == Counts{width - 1});
            for (const char* piece : {"I", "S", "Z"}) CHECK(counts_of(rules, piece) == Counts{2 * width - 3});
            for (const char* piece : {"T", "J", "L"}) CHECK(counts_of(rules, piece) == Counts{4 * width - 6});
        }
    }
}

TEST_CASE("guideline spins are judged by corners, by the kick and by the last input") {
    const Rules rules = load_rules("guideline");
    const std::string slot = "####....../###...####/####.#####";
    CHECK(after(rules, Piece::T, slot, "c" + downs(18) + "c!") == std::pair(std::string("####......"), Spin::Full));
    CHECK(after(rules, Piece::T, slot, "c!").second == Spin::None);
    CHECK(after(rules, Piece::T, ".#########", "lll" + downs(18) + "c!") ==
          std::pair(std::string("#........./##........"), Spin::Mini));
    // The triple: slid under the roof, the T needs the last kick, one left and two down.
    const std::string triple = "##......../#........./#.########/#..#######/#.########";
    CHECK(after(rules, Piece::T, triple, "l" + downs(16) + "lc!") ==
          std::pair(std::string("##......../#........."), Spin::Full));
}

TEST_CASE("TetriNET kicks off a wall, but not off a block") {
    const Rules rules = load_rules("tetrinet");
    CHECK(after(rules, Piece::I, "", "cllllllc!").first == "####........");  // two to the right
    const std::string tower = "....#......./....#......./....#......./....#.......";
    CHECK(after(rules, Piece::I, tower, "c" + downs(18) + "c!").first ==
          "....#.#...../....#.#...../....#.#...../....#.#.....");
}

TEST_CASE("a path is as short as can be") {
    Rules rules = load_rules("guideline");
    const Position empty = position_with(Piece::T, "");
    CHECK(shortest_path(rules, empty, Move::at(4, 3, 0)) == inputs("!"));
    CHECK(shortest_path(rules, empty, Move::at(4, 0, 0)) == inputs("lll!"));
    CHECK(shortest_path(rules, empty, Move::at(6, 3, 0)) == inputs("cc!"));
    CHECK_FALSE(shortest_path(rules, empty, Move::at(4, 3, 1)));
    CHECK_FALSE(shortest_path(rules, empty, Move::at(4, 3, 0), {Spin::Full}));
    rules.movement.half_turns = true;
    CHECK(shortest_path(rules, empty, Move::at(6, 3, 0)) == inputs("h!"));

    const Position roofed = position_with(Piece::O, "####....../........../..........");
    CHECK(shortest_path(rules, roofed, Move::at(2, 2, 0)) == inputs(downs(19) + "ll!"));
    CHECK(shortest_path(load_rules("dee"), roofed, Move::at(2, 2, 0)) == inputs("sll!"));
}

TEST_CASE("guideline attack adds combo and back-to-back, unless the board is left empty") {
    const Rules rules = load_rules("guideline");
    Counters counters;
    const auto sends = [&](Outcome outcome) {
        const std::int64_t before = counters.attack;
        counters = rules.after(counters, outcome);
        return counters.attack - before;
    };
    CHECK(sends({2}) == 1);
    CHECK(sends({4}) == 4);
    CHECK(sends({2, Spin::Full}) == 6);  // back-to-back, and the third clear in a row
    CHECK(sends({0, Spin::Full}) == 0);
    CHECK(sends({1, Spin::Mini}) == 1);  // the chain has held, and the combo has not
    CHECK(sends({3}) == 2);
    CHECK(sends({3, Spin::Full}) == 7);  // the triple broke the chain
    CHECK(sends({4, Spin::None, true}) == 10);
    counters = {};
    for (const int extra : {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5}) CHECK(sends({1}) == extra);
}

Board with_column(int x, int height) {
    Board board;
    board.columns[x] = (Column{1} << height) - 1;
    return board;
}

TEST_CASE("a solid row comes every 15 rounds, and ends a game whose stack has no room for it") {
    const GameLoop loop(load_rules("blockbattle"));
    for (const int height : {19, 20}) {
        Game game = loop.start({}, with_column(0, height));
        game.position.counters.skips = 15;
        for (int round = 1; round <= 15; ++round) {
            CHECK(game.position.counters.solid_rows == 0);
            CHECK(loop.apply(game, {}, {.use = Use::Skip}).died == (round == 15 && height == 20));
        }
        CHECK(game.position.counters.solid_rows == 20 - height);
    }
}

TEST_CASE("a guideline piece tries a second row to spawn in, and loses if it locks wholly above the skyline") {
    const Rules rules = load_rules("guideline");
    const ExpectimaxSearcher bot(load_bot("dellacherie").bot, rules, best_isa());
    const auto placements = [&](int height) {
        Position position = position_with(Piece::O, "");
        position.board = with_column(4, height);
        return bot.analyse(position).candidates.size();
    };
    CHECK(placements(19) == 9);
    CHECK(placements(20) == 7);  // the two on top of the column lock out
    CHECK(placements(21) == 0);
    CHECK(perft(rules, with_column(4, 20), parse_queue("OO"), MoveSet::Auto, best_isa()).counts == Counts{0, 0});
}

std::vector<Piece> deal(const GameLoop& loop, Game& game, int count) {
    std::vector<Piece> pieces;
    for (; count > 0; --count) {
        pieces.push_back(game.position.pieces[0]);
        loop.apply(game, {});
    }
    return pieces;
}

TEST_CASE("a bag deals each piece as often as the others, in an order that is uniform") {
    for (const int copies : {1, 3}) {
        Rules rules;
        rules.bag_copies = copies;
        const GameLoop loop(rules);
        Game game = loop.start({});
        std::map<std::pair<int, Piece>, int> seen;
        for (int bag = 0; bag < 7000; ++bag) {
            const std::vector<Piece> pieces = deal(loop, game, 7 * copies);
            for (const Piece piece : PieceSet::all()) REQUIRE(std::ranges::count(pieces, piece) == copies);
            for (int place = 0; place < 7 * copies; ++place) ++seen[{place, pieces[place]}];
        }
        CHECK(std::ssize(seen) == 49 * copies);
        for (const auto& entry : seen) CHECK(std::abs(entry.second - 1000) < 150);  // five standard deviations
    }
}

TEST_CASE("a fork keeps the previews, the hold and the bag, and deals the rest of the bag in another order") {
    const GameLoop loop(load_rules("guideline"));
    Game game = loop.start({});
    std::vector<Piece> bag = deal(loop, game, 9);
    bag.erase(bag.begin(), bag.begin() + 7);
    game.position.held = Piece::I;
    std::map<std::vector<Piece>, int> futures;
    for (std::uint64_t seed = 2; seed < 50; ++seed) {
        Game clone = game;
        GameLoop::fork(clone, {seed});
        CHECK((std::tie(clone.position.pieces, clone.position.held, clone.position.bag) ==
               std::tie(game.position.pieces, game.position.held, game.position.bag)));
        const std::vector<Piece> next = deal(loop, clone, 12);
        for (const Piece piece : PieceSet::all())
            CHECK(std::ranges::count(bag, piece) + std::ranges::count(next, piece) == 2);
        ++futures[next];
    }
    CHECK(futures.size() > 40);
}

TEST_CASE("a queue tells what is left in its bag, or where no bag could deal it") {
    const auto left = [](std::string_view queue, int copies) {
        std::string letters;
        const Bag bag = read_bag(parse_queue(queue), copies).left;
        for (const Piece piece : PieceSet::all()) letters.append(bag[piece], letter_of(piece));
        return letters;
    };
    CHECK(left("TSZ", 1) == "IOJL");
    CHECK(left("TSTZ", 1) == "IOJL");  // the first T ended a bag
    CHECK(left("IOTZSJL", 1).empty());
    CHECK(left("IIIOOOTTTZZZSSSJL", 3) == "JJLL");
    CHECK(read_bag(parse_queue("TSTZT"), 1).dealt == 4);
    CHECK(read_bag(parse_queue("TTTTTTT"), 3).dealt == 6);
}

TEST_CASE("the first hold uses up two pieces, and a later one swaps") {
    const GameLoop loop(load_rules("guideline"), parse_queue("TOISZJL"));
    Game game = loop.start({});
    loop.apply(game, Move::at(2, 0, 0), {.use = Use::Hold});
    CHECK((game.position.held == Piece::T && queue_text(game.position.pieces).starts_with("ISZJL")));
    loop.apply(game, Move::at(4, 4, 0), {.use = Use::Hold});
    CHECK((game.position.held == Piece::I && queue_text(game.position.pieces).starts_with("SZJL")));
    CHECK(game.position.pieces.size() == 6);
}

TEST_CASE("Dee's game never begins with S or Z, and tightens with the level") {
    const Rules rules = load_rules("dee");
    PieceSet firsts;
    for (std::uint64_t seed = 0; seed < 200; ++seed) firsts.add(GameLoop(rules).start({seed}).position.pieces[0]);
    CHECK((firsts.size() == 5 && !firsts.contains(Piece::S) && !firsts.contains(Piece::Z)));
    CHECK(rules.after({.level = 10}, {4}).level == 17);
    CHECK(rules.after({.level = 998}, {1}).level == 999);
    // By hand from the formulas: 60 * 128 / 256, 240 / 60; 60 * 64 / 256, 60 * 85 / 256, 960 / 60.
    CHECK((rules.timing.value().at(0) == Pace{30, 30, 60, 4}));
    CHECK((rules.timing.value().at(999) == Pace{15, 15, 19, 16}));
}

TEST_CASE("under Dee's timing a slow player's piece falls and locks by itself") {
    const Rules rules = load_rules("dee");
    const std::string roof = "####....../........../..........";
    // It has 30 frames at rest: time for two shifts 14 frames apart, and for only one at 15.
    CHECK(after(rules, Piece::O, roof, "sll!", 14).first == "####....../..##....../..##......");
    CHECK(after(rules, Piece::O, roof, "sll!", 15).first == "####....../...##...../...##.....");

    const Board empty;
    TimedPiece piece(FallingPiece::spawn(rules, empty, Piece::I).value(), rules.timing.value().at(0));
    piece.wait(30 + 63);  // the spawn delay, then 64 frames a row
    CHECK(piece.piece().placement().move.y() == 19);
    piece.wait(1);
    CHECK(piece.piece().placement().move.y() == 18);
}

}  // namespace
}  // namespace minolab::test
