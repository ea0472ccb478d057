// `regret`, against the solver's exact means and against what it promises of itself.
#include <fmt/format.h>
#include <csignal>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

const std::string kSolvedGame = " --size 4x4 --preview 0";

TEST_CASE("a bot's regret over the moves of its own games is the lines by which it falls short of the optimum",
          "[long]") {
    // Each move's loss is the drop in the optimal value, so a game's losses add up to that gap (Kakade and Langford,
    // 2002).
    Sandbox box;
    const nlohmann::json solved = box.result("solve --bot dellacherie" + kSolvedGame);
    const double gap = solved["lines"].get<double>() - solved["bots"][0]["lines"].get<double>();
    const std::string regret = "regret --depth 1 --played-by dellacherie" + kSolvedGame;
    const nlohmann::json row = box.result(regret + " --positions 100k")["rows"][0];
    const double moves = row["moves_per_game"];
    CHECK(row["regret"].get<double>() * moves == Approx(gap).epsilon(0.05));

    std::string seeds;
    for (int seed = 2; seed < 202; ++seed) seeds += " --seed " + std::to_string(seed);
    int covering = 0;
    const nlohmann::json rows = box.result(regret + " --positions 500" + seeds)["rows"];
    for (const auto& one : rows)
        covering += one["interval"][0] < gap / moves && gap / moves < one["interval"][1] ? 1 : 0;
    CHECK(covering >= 180);
    CHECK(covering <= 198);
}

TEST_CASE("the optimal bot loses nothing, and any judge agrees with itself") {
    Sandbox box;
    const nlohmann::json exact =
        box.result("regret --bot optimal --bot ai1 --rules classic --depth 1 --positions 300" + kSolvedGame);
    CHECK(exact["judge"] == "optimal");
    CHECK(exact["unit"] == "lines");
    CHECK(exact["caveat"].is_null());
    CHECK(exact["rows"][0]["regret"] == 0);
    CHECK(exact["rows"][0]["agreement"] == 1);
    CHECK(exact["rows"][0]["interval"][1] > 0);
    CHECK(exact["rows"][1]["over_first"]["interval"][0] > 0);
    CHECK(exact["rows"][1]["positions"] == 300);

    const std::string rules = GENERATE("--size 10x5", "--rules guideline --size 6x8", "--rules blockbattle --size 6x8");
    const std::string regret =
        "regret --depths 1,3 --widths 3,2 --judge dellacherie@depth=3@widths=3,2 --positions 60 " + rules;
    const nlohmann::json own = box.result(regret);
    CHECK(own["rows"][0]["regret"] > 0);
    CHECK(own["rows"][1]["regret"] == 0);
    CHECK(box.run("minolab " + regret).out.find("favours bots that are like itself") != std::string::npos);
}

TEST_CASE("a mistake's loss is the gap between its move and the best in the judge's analysis") {
    Sandbox box;
    const nlohmann::json result = box.result("regret --depth 1 --positions 200 --report page.html" + kSolvedGame);
    REQUIRE(result["mistakes"].size() == 3);
    for (const auto& mistake : result["mistakes"]) {
        const std::string position =
            fmt::format("{} --board '{}' --queue {}", kSolvedGame, mistake["board"].get<std::string>(),
                        mistake["queue"].get<std::string>());
        const nlohmann::json judged = box.result("analyse --bot optimal" + position);
        CHECK(box.result("analyse" + position)["move"]["cells"] == mistake["played"]["cells"]);
        CHECK(judged["move"]["cells"] == mistake["best"]["cells"]);
        const auto played = std::ranges::find_if(
            judged["candidates"], [&](const auto& one) { return one["cells"] == mistake["played"]["cells"]; });
        REQUIRE(played != judged["candidates"].end());
        CHECK(judged["value"].get<double>() - (*played)["value"].get<double>() ==
              Approx(mistake["loss"].get<double>()));
    }
    for (const char* title : {"Regret against time a move", "The worst mistakes"}) {
        CHECK(box.read("page.html").find(title) != std::string::npos);
    }
}

TEST_CASE("a regret is the same when it is extended, interrupted or shared out") {
    Sandbox box;
    const std::string regret = "regret --size 6x5 --size 7x5 --depths 1..2 --judge dt10@depth=2 --positions ";
    const nlohmann::json whole = without_timings(box.result(regret + "301 --threads 1"));
    box.result(regret + "77 --checkpoint c");
    CHECK(without_timings(box.result(regret + "301 --checkpoint c --threads 3")) == whole);
    box.check_refused(regret + "77 --checkpoint c", {"positions already"});
#ifdef MINOLAB_MPIEXEC
    CHECK(without_timings(box.run(MINOLAB_MPIEXEC " -n 2 minolab " + regret + "301 --json").json()) == whole);
#endif
    Sandbox::Process endless =
        box.start("minolab " + regret + "1e12 --checkpoint d --checkpoint-every 10ms --out cut.json");
    box.wait_for_change("d");
    CHECK(endless.stop_with(SIGINT).status == 130);
    CHECK(box.result("rerun cut.json")["matches"] == true);
}

TEST_CASE("regret refuses a judge that cannot value the moves, and a player that makes none") {
    Sandbox box;
    box.check_refused("regret --depth 1 --judge optimal", {"10x20"});
    box.check_refused("regret --depth 1 --judge dummy", {"--judge", "no values"});
    box.check_refused("regret --depth 1 --judge nobody", {"--judge", "nobody"});
    box.check_refused("regret --depth 1 --judge optimal --moves reach" + kSolvedGame, {"--judge", "--moves drop"});
    box.check_refused("regret --depth 1 --played-by dummy" + kSolvedGame, {"--played-by"});
    box.check_refused("regret --depth 1 --size 4x4 --size 10x20 --preview 0", {"--judge"});
}

}  // namespace
}  // namespace minolab::test
