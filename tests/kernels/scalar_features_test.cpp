// Features that have only a plain form. The comparisons with the reference cover them on every ISA.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

TEST_CASE("a plain feature of the board has its value, and can be weighed") {
    Sandbox box;
    box.write("bot.toml", "[weights]\nparity = -1.5\n");
    const nlohmann::json result = box.result("features --size 4x4 --board '.#../###.' --bot bot.toml");
    CHECK(result["features"]["parity"] == 2);  // by hand: a T covers three of one colour and one of the other
    CHECK(result["score"] == -3);
}

TEST_CASE("a plain feature of the move steers a search, and is summed along its path") {
    Sandbox box;
    box.write("bot.toml", "[weights]\nwall_distance = 1\n");
    const nlohmann::json result = box.result("analyse --bot bot.toml --queue OO --depth 2");
    CHECK(result["move"]["cells"][0][0] == 4);  // by hand: an O in the middle has four columns on each side
    CHECK(result["value"] == 8);
}

}  // namespace
}  // namespace minolab::test
