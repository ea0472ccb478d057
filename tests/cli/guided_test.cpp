// Guided survival against exact answers and direct counts, and what it shows of depth.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

bool holds(const json& result, double truth) {
    return result["interval"][0] <= truth && truth <= result["interval"][1];
}

TEST_CASE("guided intervals hold the solver's answer, under a poor guide and a trained one", "[long]") {
    Sandbox box;
    box.result("train --size 4x6 --preview 0 --samples 50k --out-bot guide.toml");
    for (const std::string game : {"--size 4x6 --preview 0", "--size 4x5 --preview 1 --depth 2 --exact"}) {
        const double truth = box.result("solve --bot dellacherie " + game)["bots"][0]["lines"];
        for (const char* guide : {"", "--guide guide.toml"}) {
            INFO(game << " " << guide);
            int held = 0;
            for (int seed = 1; seed <= 20; ++seed)
                held += holds(box.result(fmt::format("survival --method guided --precision 0.2 --seed {} {} {}", seed,
                                                     game, guide)),
                              truth)
                            ? 1
                            : 0;
            CHECK(held >= 16);  // a true 95% fails this 3 times in 1,000
        }
    }
}

TEST_CASE("guided survival agrees with a direct count with previews, hold, a bag, odds and garbage", "[long]") {
    Sandbox box;
    for (const std::string game :
         {"--size 10x8 --preview 0", "--size 10x4 --preview 2 --depth 3 --widths 2", "--size 6x4 --hold on",
          "--size 10x5 --randomiser 7-bag", "--size 10x7 --piece-odds S=3,I=0.2", "--size 10x12 --garbage-every 8"}) {
        INFO(game);
        const json direct = box.result("survival --deaths 3000 --keep-deaths 0 " + game)["interval"];
        const json guided = box.result("survival --method guided --precision 0.05 " + game)["interval"];
        CHECK(guided[0] < direct[1]);
        CHECK(guided[1] > direct[0]);
    }
}

TEST_CASE("guided survival ends with a bound when the bot cannot die, and refuses what it cannot measure") {
    Sandbox box;
    const json result = box.result("survival --method guided --precision 0.1 --size 4x4 --piece-odds ITZSJL=0");
    CHECK(result["lines_per_death"].is_null());
    CHECK(result["interval"][0] > 1000);
    box.check_refused("survival --method guided --solid-row-every 20", {"solid rows", "--method direct"});
    box.check_refused("survival --method guided --guide dt20", {"--guide", "no net"});
    box.check_refused("survival --method guided --deaths 5", {"--deaths"});
    box.check_refused("survival --guide mino-net", {"--method guided"});
}

TEST_CASE("mino-net lives far longer than the published record, and longer still with a second ply", "[long]") {
    Sandbox box;
    const json rows =
        box.result("sweep --bot mino-net --size 10x10 --preview 0 --depths 1,2 --method guided --pieces 300k")["rows"];
    CHECK(rows[0]["interval"][0] > 50'000);  // Gabillon and others report 5,000
    CHECK(rows[1]["ratio"]["interval"][0] > 1.5);
}

TEST_CASE("corrected sampling makes depth pay on a solved board, and a sweep names it as the cure", "[long]") {
    Sandbox box;
    const std::string game = " --size 4x6 --preview 0 --widths 6,3,1 --samples 7,3,2,1 --depths 2,4,8";
    const json rows = box.result("regret --positions 4000 --sampling corrected" + game)["rows"];
    CHECK(rows[1]["regret"] < rows[0]["regret"]);
    CHECK(rows[2]["interval"][1] < rows[0]["interval"][0]);
    const std::string text = box.run("minolab sweep --method guided --precision 0.03" + game).out;
    CHECK(text.find("The cure is --sampling corrected") != std::string::npos);
    CHECK(text.find("Within 0.1") > text.find("The cure"));
}

}  // namespace
}  // namespace minolab::test
