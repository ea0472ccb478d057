// The public header alone, against the shared library. The program is the reference where no count by hand is.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <minolab/minolab.hpp>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using Strings = std::vector<std::string>;

/// The same bot twice: with its holes and heights weighed by the kernels, and by the function below.
constexpr const char* kSharedWeights = "[weights]\nlanding_height = -1\neroded_cells = 1\nrow_transitions = -1\n";
constexpr const char* kKernelWeights = "holes = -4.25\naggregate_height = -0.0625\n";

void weigh_columns(std::span<const Board> boards, std::span<double> scores) {
    for (std::size_t i = 0; i < boards.size(); ++i) {
        scores[i] = 0;
        for (const std::uint64_t column : boards[i].columns) {
            const auto height = static_cast<int>(std::bit_width(column));
            scores[i] -= 4.25 * (height - std::popcount(column)) + 0.0625 * height;
        }
    }
}

void add_dellacherie_as_a_function(const std::string& name) {
    const auto choose = [](const Position& /*position*/, const NextStates& next) {
        constexpr std::array kWeights = {-1, 1, -1, -1, -4, -1};
        std::vector<double> scores(next.states.size());
        for (std::size_t i = 0; i < next.features.size(); ++i) scores[i / 6] += kWeights[i % 6] * next.features[i];
        return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
    };
    add_bot(name, choose,
            {"landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "well_sum"});
}

/// Runs a command line that has no quoted word.
nlohmann::json outcome_of(const std::string& line) {
    Strings words = {""};
    for (const char c : line) c == ' ' ? words.emplace_back() : words.back() += c;
    nlohmann::json result = without_timings(nlohmann::json::parse(run(words).json()));
    result.erase("config");
    return result;
}

TEST_CASE("the library lists every drop of a batch of boards, with its features") {
    const Rules rules;
    const std::vector<Position> positions = {{rules, {}, {Piece::O}},
                                             {rules, rules.parse_board("#########."), {Piece::I}}};
    const NextStates next = next_states(positions, {"rows_cleared", "landing_height", "column_height[9]"});
    REQUIRE(next.states.size() == 9 + 17);  // by hand: an O has 9 columns; an I has 10 upright and 7 flat
    CHECK(next.states[8].parent == 0);
    CHECK(rules.board_text(next.states[8].board) == "........##/........##");

    const std::size_t in_the_gap = 9 + 9;
    const NextState& state = next.states[in_the_gap];
    CHECK(state.parent == 1);
    CHECK(state.rows_cleared == 1);
    CHECK((state.move == Move{Piece::I, {{{9, 0}, {9, 1}, {9, 2}, {9, 3}}}}));
    CHECK(rules.board_text(state.board) == ".........#/.........#/.........#");
    CHECK(next.features[3 * in_the_gap] == 1);
    CHECK(next.features[3 * in_the_gap + 1] == 1.5);
    CHECK(next.features[3 * in_the_gap + 2] == 3);

    CHECK(next_states(std::vector(600, positions[0])).states.back().parent == 599);
}

TEST_CASE("the library's next states include holds and spins, and what the rules pay for them") {
    const Rules rules("guideline");
    const Position position(rules, rules.parse_board("####....../###...####/####.#####"), {Piece::O, Piece::T});
    const NextStates next = next_states({&position, 1}, {"attack"});
    const auto spin = std::ranges::find_if(
        next.states, [](const NextState& state) { return state.rows_cleared == 2 && state.move.spin == Spin::Full; });
    REQUIRE(spin != next.states.end());
    CHECK(spin->move.hold);
    CHECK(spin->move.piece == Piece::T);
    CHECK(next.features[spin - next.states.begin()] == 4);  // a T-spin double
}

TEST_CASE("a game stepped through the library is the game that play plays") {
    const std::string name = GENERATE("classic", "guideline", "blockbattle");
    const Rules rules(name, {{"size", "10x8"}});
    const Bot bot("dt10@depth=2", rules);
    Game game(rules, 7);
    const Game at_first = game;
    for (int piece = 0; piece < 60 && !game.is_over(); ++piece) game.play(*bot.analyse(game.position()).move);

    const auto played = Sandbox().result("play --size 10x8 --seed 7 --bot dt10@depth=2 --pieces 60 --rules " + name);
    CHECK(played["lines"] == game.lines());
    CHECK(played["board"] == rules.board_text(game.position().board()));
    CHECK((at_first.position().board() == Board{}));
}

TEST_CASE("the library analyses a position as the program does") {
    const Rules rules("guideline");
    const Position position(rules, rules.parse_board("###..#..#./#########."), {Piece::T, Piece::S}, Piece::I);
    const Analysis found = Bot("dt20@depth=4", rules, 1).analyse(position);
    const auto expected = Sandbox().result(
        "analyse --rules guideline --bot dt20@depth=4 --board '###..#..#./#########.' --queue TS --held I");
    CHECK(expected["value"] == found.value);
    CHECK(expected["evaluations"] == found.evaluations);
}

TEST_CASE("a bot in one function plays every experiment as its twin in a file does") {
    add_dellacherie_as_a_function("twin");
    for (const std::string command : {"survival --size 10x5 --deaths 20", "play --rules guideline --pieces 40",
                                      "play --rules blockbattle --pieces 40"}) {
        CHECK(outcome_of(command + " --bot twin") == outcome_of(command + " --bot dellacherie"));
    }
    const Result arena = run({"arena", "--bot", "twin", "--bot", "dellacherie", "--games", "4", "--max-pieces", "60"});
    CHECK(arena.number("/players/0/wins") == arena.number("/players/1/wins"));
    const auto rows = outcome_of("sweep --bot twin --depths 1..3 --pieces 20")["rows"];
    CHECK(rows.size() == 1);
}

TEST_CASE("an evaluator under the search gives what the same weights in a file give") {
    Sandbox box;
    box.write("file.toml", std::string(kSharedWeights) + kKernelWeights);
    add_evaluator("columns", weigh_columns, kSharedWeights);
    const std::string command = GENERATE("endure --size 10x5 --lines 200 --streams 40", "play --pieces 30",
                                         "play --size 10x5 --depth 4 --widths 3,2 --samples 3 --blend 0.5 --pieces 10",
                                         "play --rules guideline --depth 2 --pieces 10",
                                         "play --rules blockbattle --search kubisme --depth 3 --pieces 5");
    CHECK(outcome_of(command + " --death=-900 --bot columns") ==
          outcome_of(command + " --death=-900 --bot " + box.path("file.toml").string()));
}

TEST_CASE("a result of an added bot repeats in the library, and the program says why it cannot") {
    Sandbox box;
    add_evaluator("columns", weigh_columns);
    const std::string file = box.path("result.json");
    run({"play", "--bot", "columns", "--pieces", "20", "--out", file});
    CHECK(run({"rerun", file}).number("/matches") == 1);
    box.check_refused("rerun result.json", {"columns", "another program"});

    add_evaluator("columns", [](auto /*boards*/, std::span<double> scores) { std::ranges::fill(scores, 0); });
    CHECK_FALSE(run({"rerun", file}).succeeded());
}

TEST_CASE("a result and a checkpoint that version 0.1.0 saved of an evaluator still repeat and resume") {
    Sandbox box;
    add_evaluator("columns", weigh_columns, kSharedWeights);
    const std::filesystem::path saved = MINOLAB_SOURCE_FOLDER "/tests/saved";
    CHECK(run({"rerun", saved / "evaluator-analysis.json"}).number("/matches") == 1);

    std::filesystem::copy(saved / "evaluator.ckpt", box.path("c"));
    const std::string endure = "endure --bot columns --size 10x8 --lines 90 --keep-deaths 0";
    CHECK(outcome_of(endure + " --checkpoint " + box.path("c").string()) == without_later_measures(outcome_of(endure)));
}

TEST_CASE("the library answers bad input with an InputError") {
    const Rules rules;
    const Position position(rules, {}, {Piece::T});
    CHECK_THROWS_AS(Rules("modern"), InputError);
    CHECK_THROWS_AS(Rules("classic", {{"sise", "10x8"}}), InputError);
    CHECK_THROWS_AS(rules.parse_board("##"), InputError);
    CHECK_THROWS_AS(Position(rules, {}, {}), InputError);
    CHECK_THROWS_AS(Position(rules, {}, {Piece{'X'}}), InputError);
    CHECK_THROWS_AS(Position(rules, {}, {Piece::T}, Piece::I), InputError);
    CHECK_THROWS_AS(Position(rules, {{std::uint64_t{1} << 20U}}, {Piece::T}), InputError);
    CHECK_THROWS_AS(Position(rules, {{1, 1, 1, 1, 1, 1, 1, 1, 1, 1}}, {Piece::T}), InputError);
    CHECK_THROWS_AS(Position(Rules("guideline"), {}, {Piece::T, Piece::T, Piece::T}), InputError);
    CHECK_THROWS_AS(next_states({&position, 1}, {"column_height[10]"}), InputError);
    CHECK_THROWS_AS(Game(rules).play({}), InputError);
    CHECK_THROWS_AS(Bot("dt20", Rules("guideline")).analyse(position), InputError);
    CHECK_THROWS_AS(Bot("dt20@exact@depth=12", rules).analyse(position), InputError);
    CHECK_THROWS_AS(add_evaluator("a@b", weigh_columns), InputError);
    CHECK_THROWS_AS(add_evaluator("typo", weigh_columns, "[weights]\nhols = 1"), InputError);
    CHECK_THROWS_AS(run({"play", "--depth", "0"}), InputError);
    CHECK_THROWS_AS(run({"info"}).number("/isa"), InputError);

    add_bot("wild", [](const Position& /*position*/, const NextStates& next) { return next.states.size(); });
    CHECK_THROWS_AS(run({"play", "--bot", "wild"}), InputError);
    add_evaluator("wild", [](auto /*boards*/, std::span<double> scores) { scores[0] = NAN; });
    CHECK_THROWS_AS(Bot("wild", rules).analyse(position), InputError);
}

TEST_CASE("the first game of a batch is the lone game of its seed") {
    for (const char* name : {"classic", "guideline", "blockbattle"}) {
        const Rules rules(name);
        Games games(rules, 130, 9, 2);
        Game game(rules, 9);
        for (bool died = false; !died;) {
            const NextStates next = next_states(std::array{game.position()}, {"holes", "attack"});
            const BatchStates states = games.next_states({"holes", "attack"});
            REQUIRE(states.offsets[1] == std::ssize(next.states));
            CHECK(std::equal(next.features.begin(), next.features.end(), states.features.begin()));
            CHECK(games.actions().size() == games.moves().size());
            game.play(next.states[0].move);
            died = games.play(std::vector<std::int64_t>(games.size(), 0)).died[0] != 0;
            REQUIRE(died == game.is_over());
            CHECK(games.position(0).board() == (died ? Board{} : game.position().board()));
        }
        CHECK_THROWS_AS(games.play(std::vector<std::int64_t>(games.size(), 999)), InputError);
        CHECK_THROWS_AS(games.play({}), InputError);
    }
}

TEST_CASE("a stop ends one run with its result, and not the next") {
    static std::stop_source stop;
    add_sized_evaluator("stopper", [](int width, int height, auto /*boards*/, auto /*scores*/) {
        if (width == 7 && height == 9) stop.request_stop();
    });
    const Strings endless = {"endure", "--bot", "stopper", "--size", "7x9", "--time", "1h"};
    CHECK(run_until(endless, stop.get_token()).number("/interrupted") == 1);
    CHECK(run({"play", "--pieces", "5"}).number("/interrupted") == 0);
}

TEST_CASE("an exception from a user's function reaches the caller, and the library goes on working") {
    struct Tired {};
    static std::atomic<int> calls = 0;
    add_evaluator("tired", [](auto /*boards*/, auto /*scores*/) {
        if (++calls > 5) throw Tired{};
    });
    CHECK_THROWS_AS(run({"endure", "--bot", "tired", "--depth", "3", "--streams", "8", "--time", "1h"}), Tired);
    CHECK(run({"play", "--pieces", "5"}).number("/pieces") == 5);
}

}  // namespace
}  // namespace minolab::test
