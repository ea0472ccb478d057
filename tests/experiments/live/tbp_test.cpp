// The Tetris Bot Protocol's names for things, from its specification, and the reader of its lines.
#include <nlohmann/json.hpp>

#include "experiments/formats/rules_file.hpp"
#include "experiments/outside/tbp_messages.hpp"
#include "experiments/system/line_reader.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

std::optional<Placement> located(const char* type, const char* orientation, int x, int y) {
    return tbp::read_move({{"location", {{"type", type}, {"orientation", orientation}, {"x", x}, {"y", y}}}});
}

TEST_CASE("the protocol's several names for the same cells give one move") {
    CHECK(located("T", "north", 4, 0).value().move.cells() == std::array<Cell, 4>{{{3, 0}, {4, 0}, {4, 1}, {5, 0}}});
    CHECK(located("L", "east", 0, 1).value().move.cells() == std::array<Cell, 4>{{{0, 0}, {0, 1}, {0, 2}, {1, 0}}});
    for (const auto& other : {located("O", "east", 0, 1), located("O", "south", 1, 1), located("O", "west", 1, 0)}) {
        CHECK(other.value() == located("O", "north", 0, 0));
    }
    CHECK(located("I", "north", 3, 5).value() == located("I", "south", 4, 5));
    CHECK(located("I", "east", 3, 5).value() == located("I", "west", 3, 4));
    CHECK(located("S", "north", 3, 5).value() == located("S", "south", 3, 6));
    CHECK(located("Z", "east", 3, 5).value() == located("Z", "west", 4, 5));
    for (int shape = 0; shape < kShapeCount; ++shape) {
        const Placement placement{Move::at(shape, 2, 3), kSpins[shape % 3]};
        CHECK(tbp::read_move(tbp::move_json(placement)) == placement);
    }
}

TEST_CASE("what is no move or no message is told apart from one") {
    for (const auto& bad :
         {located("T", "north", 0, 0), located("T", "up", 4, 0), located("X", "north", 4, 0),
          located("I", "east", 4, 39), located("T", "north", 4, -1), tbp::read_move(Json::array({1}))}) {
        CHECK_FALSE(bad);
    }
    const std::string deep = R"({"type":"info","x":)" + std::string(5000, '[') + std::string(5000, ']') + "}";
    for (const std::string& line :
         std::vector<std::string>{"", "hello", "[]", R"({"type":1})", "{\"type\":\"\xff\"}", deep}) {
        CHECK(tbp::parse_message(line).is_null());
    }
    CHECK(tbp::parse_message(R"({"type":"info","name":")" + std::string(100, '[') + "\"}")["type"] == "info");
}

TEST_CASE("a start message has the bottom row first, and a whole bag at a bag's end") {
    Position position;
    position.board = draw(".#/#.");
    position.pieces.push_back(Piece::T);
    const Json start = tbp::start_message(load_rules("guideline"), position);
    CHECK((start["board"].size() == 40 && start["board"][39].size() == 10));
    CHECK((start["board"][0][0] == "G" && start["board"][1][1] == "G" && start["board"][0][1].is_null()));
    CHECK(start["queue"].dump() == R"(["T"])");
    CHECK((start["randomizer"]["type"] == "seven_bag" && start["randomizer"]["bag_state"].size() == 7));
}

TEST_CASE("lines are put together from any pieces, and one that is too long is reported once and skipped") {
    LineReader reader(5);
    std::string seen;
    for (const char* bytes : {"ab", "c\r\n\nde", "fghi", "jklmnop", "q\nlast\nrest"}) {
        reader.feed(bytes);
        while (const auto line = reader.take()) seen += line->is_too_long ? "!" : "<" + line->text + ">";
    }
    CHECK(seen == "<abc><>!<last>");
}

}  // namespace
}  // namespace minolab::test
