// Block Battle and guideline matches, against the official engine's answers and rounds worked by hand.
#include <set>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/formats/rules_file.hpp"
#include "search/game/garbage.hpp"
#include "search/searcher/searcher.hpp"
#include "support/catch.hpp"
#include "support/matches.hpp"

namespace minolab::test {
namespace {

const std::string kSlot = "####....../###...####/####.#####";
const std::string kDouble = "#........./####..####/####..####";
const std::string kTetris = "#........./" + tower("#########.", 4);

/// A digit for each of the lowest rows, top first: its empty cells.
std::string holes_in(const Board& board, int rows) {
    std::string digits;
    for (int y = rows - 1; y >= 0; --y) {
        int holes = 0;
        for (int x = 0; x < 10; ++x) holes += board.filled(x, y) ? 0 : 1;
        digits += std::to_string(holes);
    }
    return digits;
}

TEST_CASE("a Block Battle round gives the official engine's twenty known answers") {
    struct Known {
        std::string board, piece, words;
        std::array<int, 3> before, after;  ///< Points, combo and skips.
        std::string holes, board_after;
    };
    const std::string spin = "turnright,down*18,turnright";
    // clang-format off
    const std::vector<Known> answers = {
        {"", "T", "turnright,left*4,drop", {0, 0, 0}, {0, 0, 0}, "", "#........./##......../#........."},
        {"", "O", "left*6,right,drop", {0, 0, 0}, {0, 0, 0}, "", ".##......./.##......."},
        {"", "I", "turnright,left*5,turnright,drop", {0, 0, 0}, {0, 0, 0}, "", tower("#.........", 4)},
        {"#........./###....###", "I", "drop", {4, 2, 0}, {6, 2, 0}, "1", "#........."},
        {kDouble, "O", "drop", {0, 0, 0}, {3, 1, 0}, "2", "#........."},
        {"#........./" + tower("#########.", 3), "I", "turnright,right*4,drop", {2, 1, 0}, {9, 2, 0}, "212", "#........#"},
        {kTetris, "I", "turnright,right*4,drop", {0, 0, 0}, {10, 1, 1}, "212", "#........."},
        {kSlot, "T", spin, {0, 0, 0}, {10, 1, 1}, "212", "####......"},
        {kSlot, "T", spin + ",drop", {0, 0, 0}, {10, 1, 1}, "212", "####......"},
        {"####....../###...###./####.#####", "T", spin, {0, 1, 0}, {6, 2, 0}, "21", "####....../#########."},
        {kSlot, "T", "turnright,drop", {0, 0, 0}, {0, 0, 0}, "", "#####...../###.######"},
        {kSlot, "T", "turnright,drop,drop", {0, 0, 0}, {5, 1, 0}, "2", "#####...../###.######"},
        {"####....../####..####/####.#####", "T", "turnright,down*18,turnleft", {0, 0, 0}, {10, 1, 1}, "212", "#####....."},
        {"####..####/####..####", "O", "drop", {0, 3, 0}, {18, 4, 0}, "212121", ""},
        {"#.........", "S", "skip", {0, 2, 1}, {0, 2, 0}, "", "#........."},
        {"#.........", "S", "left,skip,right", {0, 2, 0}, {0, 0, 0}, "", "...##...../#.##......"},
        {"", "S", "skip", {0, 0, 1}, {18, 0, 0}, "212121", ""},
        {"..########", "O", "left*4,drop", {0, 0, 0}, {0, 0, 0}, "", "##........"},
        {"..########", "O", "left*4,down*18,down,right", {0, 0, 0}, {0, 0, 0}, "", "##........"},
        {"", "O", "turnleft*40,left,left", {0, 0, 0}, {0, 0, 0}, "", "...##...../...##....."}};
    // clang-format on
    const Rules rules = load_rules("blockbattle");
    for (int number = 0; const Known& known : answers) {
        INFO("case " << ++number);
        Bout bout(rules, 2);
        bout.set(0, known.board, known.piece + "O");
        bout.set(1, "", "OO");
        Counters& counters = bout.position(0).counters;
        counters = {.points = known.before[0], .combo = known.before[1], .skips = known.before[2]};
        counters.since_solid_row = number == 18 ? 14 : 0;
        bout.match.seats[0].sent = known.before[0] / 3;
        bout.play({known.words, "drop"});
        CHECK(std::array{static_cast<int>(counters.points), counters.combo, counters.skips} == known.after);
        CHECK(holes_in(bout.position(1).board, bout.position(1).board.height() - 2) == known.holes);
        CHECK(bout.board(0) == known.board_after);
        CHECK(counters.solid_rows == (number == 18 ? 1 : 0));
        CHECK_FALSE(bout.match.is_over);
    }
}

TEST_CASE("an answer ignores case and unknown words, and ends at an empty one") {
    CHECK(read_answer("LEFT,no_moves, drop,TurnRight,,down", 41) == Path{Input::Left, Input::Clockwise});
    CHECK(read_answer("x,left,right", 2) == Path{Input::Left});
}

TEST_CASE("Block Battle ends as in the official engine") {
    Bout bout(load_rules("blockbattle"), 2);
    const std::vector<Seat>& seats = bout.match.seats;
    bout.set(0, "", "OO");
    bout.set(1, "", "OO");
    SECTION("a piece that locks above the field loses") {
        bout.set(0, tower("....#.....", 19), "OO");
        bout.play({"drop", "drop"});
        CHECK(bout.match.winner == 1);
        CHECK(seats[0].loss == Loss::LockedOut);
    }
    SECTION("if both do so it is a draw") {
        for (const int seat : {0, 1}) bout.set(seat, tower("....#.....", 19), "OO");
        bout.play({"drop", "drop"});
        CHECK_FALSE(bout.match.winner);
    }
    SECTION("a piece that cannot spawn loses") {
        bout.set(1, tower("....#.....", 18), "OO");
        bout.play({"drop", "drop"});
        CHECK(bout.match.winner == 0);
        CHECK(seats[1].loss == Loss::BlockedOut);
    }
    SECTION("a loss at the next spawn comes too late to make a draw") {
        bout.set(0, tower("....#.....", 19), "OO");
        bout.set(1, tower("....#.....", 18), "OO");
        bout.play({"drop", "drop"});
        CHECK(bout.match.winner == 1);
    }
    SECTION("garbage that pushes a cell out wins at once") {
        bout.set(0, kDouble, "OO");
        bout.set(1, tower("#.........", 20), "OO");
        bout.play({"drop", "drop"});
        CHECK(bout.match.winner == 0);
        CHECK(seats[1].loss == Loss::ToppedOut);
    }
    CHECK(bout.match.is_over);
}

TEST_CASE("each of the engine's oddities can be turned off") {
    const bool is_odd = GENERATE(true, false);
    Rules rules = load_rules("blockbattle");
    if (!is_odd) rules.oddities = {};
    Bout bout(rules, 2);
    SECTION("the spare word") {
        bout.set(0, kSlot, "TO");
        bout.play({"turnright,drop,drop", "drop"});
        CHECK(bout.position(0).counters.points == (is_odd ? 5 : 0));
    }
    SECTION("the skip on an empty field") {
        bout.position(0).counters.skips = 1;
        bout.play({"skip", "drop"});
        CHECK(bout.position(0).counters.points == (is_odd ? 18 : 0));
    }
    SECTION("the winner slot") {
        // Both lock out, which empties the slot. The first seat's solid row then fills it with the second.
        for (const int seat : {0, 1}) bout.set(seat, tower("....#.....", 19), "OO");
        bout.position(0).counters.since_solid_row = 14;
        bout.play({"drop", "drop"});
        CHECK(bout.match.winner == (is_odd ? std::optional(1) : std::nullopt));
    }
}

TEST_CASE("a placement that needs more than 41 inputs stops where those end") {
    // A zigzag of shelves for an O: 4 right, then 8 across at each of 5 levels, and 19 down.
    const std::string gap = "/........../........../";
    const std::string maze = "########.." + gap + "..########" + gap + "########.." + gap + "..########" + gap +
                             "########../........../..........";
    Rules rules = load_rules("blockbattle");
    const Move corner = Move::at(first_shape(Piece::O), 0, 0);
    for (const int limit : {0, 41}) {
        rules.versus.most_inputs = limit;
        Bout bout(rules, 1);
        bout.set(0, maze, "OO");
        bout.loop.apply(bout.match, std::array{Answer{{corner}}});
        CHECK((bout.match.seats[0].last.turn.move == corner) == (limit == 0));
        CHECK(bout.match.seats[0].is_alive());
    }
}

TEST_CASE("the time bank refills, voids a late answer, and stops a bot at its third") {
    Bout bout(load_rules("blockbattle"), 1);
    const auto is_obeyed = [&](double milliseconds) {
        bout.set(0, "", "OO");
        Answer answer = bout.answer(0, "left*4");
        answer.milliseconds = milliseconds;
        bout.loop.apply(bout.match, std::array{answer});
        return bout.board(0) == tower("##........", 2);
    };
    const double& bank = bout.match.seats[0].time_bank;
    CHECK((is_obeyed(100) && bank == 10'000));
    CHECK((is_obeyed(9000) && bank == 1500));
    CHECK((!is_obeyed(1501) && bank == 500));
    CHECK(bout.board(0) == tower("....##....", 2));
    CHECK(is_obeyed(500));
    CHECK_FALSE(is_obeyed(600));
    CHECK(is_obeyed(0));
    CHECK_FALSE(is_obeyed(1001));
    CHECK_FALSE(is_obeyed(0));
    CHECK_FALSE(bout.match.is_over);
}

TEST_CASE("guideline garbage waits, is cancelled, and enters after a move that clears nothing") {
    Bout bout(load_rules("guideline"), 2);
    const auto pending = [&](int seat) -> int& { return bout.position(seat).counters.pending; };
    const std::string tetris = "turnright,right*4,drop";
    bout.set(0, kTetris, "IO");
    bout.set(1, "", "OO");
    SECTION("an attack becomes pending only after the round's garbage has entered") {
        bout.play({tetris, "drop"});
        CHECK((pending(1) == 4 && bout.position(1).board.height() == 2));
        bout.play({"drop", "left*4,drop"});
        CHECK(pending(1) == 0);
        CHECK(bout.match.seats[1].last.received == 4);
        CHECK(holes_in(bout.position(1).board, 4) == "1111");
    }
    SECTION("both cancel against the counts as they stood") {
        bout.set(1, kTetris, "IO");
        pending(0) = 1;
        pending(1) = 6;
        bout.play({tetris, tetris});
        CHECK((pending(0) == 0 && pending(1) == 2 + 3));
        CHECK(bout.board(1) == "#.........");
    }
    SECTION("ten enter at a time") {
        pending(1) = 13;
        bout.play({"drop", "drop"});
        CHECK((pending(1) == 3 && bout.position(1).board.height() == 12));
    }
}

TEST_CASE("messiness moves the hole as often as it says") {
    for (const int messiness : {0, 30, 100}) {
        minolab::Dice dice;
        int moves = 0;
        for (int batch = 0; batch < 1000; ++batch) {
            Board board;
            add_garbage_rows(board, 10, 11, 0, {.messiness = messiness, .time_bank = {}, .specials = {}}, dice);
            for (int x = 0; x < 10; ++x) moves += std::popcount(board.columns[x] >> 1U & ~board.columns[x]);
        }
        // A redraw repeats the column one time in ten. The margin is over three standard errors.
        CHECK(std::abs(moves - 90 * messiness) <= (messiness == 0 ? 0 : 150));
    }
}

TEST_CASE("an attack among six goes to one living opponent, the next one or all") {
    Rules rules = load_rules("guideline");
    const auto targets = [&](Targeting target) {
        rules.versus.target = target;
        std::set<std::string> seen;
        for (int seed = 1; seed <= 50; ++seed) {
            Bout bout(rules, 6, seed);
            bout.match.seats[1].loss = Loss::Resigned;
            bout.set(0, kTetris, "IO");
            bout.play({"turnright,right*4,drop", "drop", "drop", "drop", "drop", "drop"});
            std::string rows;
            for (int seat = 0; seat < 6; ++seat) rows += std::to_string(bout.position(seat).counters.pending);
            seen.insert(rows);
        }
        return seen;
    };
    CHECK(targets(Targeting::Random) == std::set<std::string>{"004000", "000400", "000040", "000004"});
    CHECK(targets(Targeting::Next) == std::set<std::string>{"004000"});
    CHECK(targets(Targeting::All) == std::set<std::string>{"004444"});
}

TEST_CASE("solid rows can begin late in a game") {
    Rules rules = load_rules("guideline");
    rules.solid_rows_after = 5;
    rules.solid_row_every = 2;
    Bout bout(rules, 2);
    std::string rows;
    for (int round = 1; round <= 11; ++round) {
        for (const int seat : {0, 1}) bout.set(seat, "", "OO");
        bout.play({"drop", "drop"});
        rows += std::to_string(bout.position(1).counters.solid_rows);
    }
    CHECK(rows == "00000011223");
}

TEST_CASE("the cap on pieces makes a draw") {
    Bout bout(load_rules("blockbattle"), 2, 1, 2);
    bout.play({"drop", "drop"});
    CHECK_FALSE(bout.match.is_over);
    bout.play({"drop", "drop"});
    CHECK((bout.match.is_over && !bout.match.winner && bout.match.compare(0, 1) == 0));
}

TEST_CASE("a match of one is the solo game") {
    for (const char* name : {"classic", "blockbattle", "guideline", "tetrinet"}) {
        const Rules rules = load_rules(name);
        const auto bot =
            make_searcher(read_bot_file(find_source("dellacherie", builtin_bots(), "bot")).bot, rules, best_isa());
        Bout bout(rules, 1, 7, 100);
        GameLoop loop(rules);
        Game game = loop.start({7});
        while (!bout.match.is_over) {
            bout.loop.play_round(std::array{Contender{bot.get()}}, std::array{&bout.match});
            loop.play_round(*bot, std::array{&game});
        }
        CHECK(bout.match.rounds == 100);
        CHECK(bout.match.seats[0].game == game);
    }
}

TEST_CASE("a bot is asked once for all its positions, and sees the round and the other fields") {
    struct Spy : Bot {
        mutable std::vector<std::string> calls;
        void choose(PositionList positions, std::span<Decision> decisions) const override {
            std::string& seen = calls.emplace_back();
            for (const Position* position : positions) {
                const MatchView& view = *position->match;
                seen +=
                    std::to_string(view.seat) + std::to_string(view.round) + board_text(view.sole_opponent()->board, 2);
            }
            decisions[0].loss = Loss::Resigned;
        }
    } spy;
    Bout first(load_rules("blockbattle"), 2);
    Bout second = first;
    first.set(0, "#.", "OO");
    second.set(1, ".#", "OO");
    second.match.rounds = 4;
    first.loop.play_round(std::array{Contender{&spy}}, std::array{&first.match, &second.match});
    CHECK(spy.calls == std::vector<std::string>{"01"
                                                "11#."
                                                "05.#"
                                                "15"});
    CHECK(first.match.seats[0].loss == Loss::Resigned);
    CHECK(first.position(0).match == nullptr);
}

}  // namespace
}  // namespace minolab::test
