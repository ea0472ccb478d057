// `solve` and the bot `optimal`, through the real program.
#include <fmt/format.h>

#include <csignal>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

bool interval_holds(const json& result, double truth) {
    return result["interval"][0] <= truth && truth <= result["interval"][1];
}

// Two solvers that share nothing with this one agree on the first two. tests/checks/by_name/solve.sh has larger sizes.
TEST_CASE("solve gives the known answers") {
    Sandbox box;
    const auto check = [&](const std::string& game, double lines, double margin = 5e-7) {
        INFO(game);
        json result = box.result("solve " + game);
        CHECK(result["status"] == "solved");
        CHECK(result["error"] <= 1.1e-8 * lines);
        CHECK(result["lines"].get<double>() == Approx(lines).epsilon(0).margin(margin + result["error"].get<double>()));
        CHECK(result["bots"].empty());
        return result;
    };
    CHECK(check("--size 4x4 --preview 0", 7.066942)["boards"] == 2582);
    CHECK(check("--size 5x4 --preview 0", 6.488693)["boards"] == 218'218);
    check("--size 4x4 --preview 1", 12.824105);
    check("--size 4x4 --preview 0 --rules classic-after", 9.787659);
}

TEST_CASE("solve gives the same bits on any ISA and thread count") {
    Sandbox box;
    const std::string command = "solve --size 5x4 --preview 0 --bot dellacherie";
    CHECK(without_timings(box.result(command + " --isa scalar --threads 1")) ==
          without_timings(box.result(command + " --threads 5")));
}

TEST_CASE("mirrored odds have the same optimum") {
    Sandbox box;
    const json one = box.result("solve --size 4x4 --piece-odds S=3,J=2");
    const json other = box.result("solve --size 4x4 --piece-odds Z=3,L=2");
    CHECK(one["lines"].get<double>() == Approx(other["lines"].get<double>()).epsilon(2e-8));
    CHECK(one["boards"] == 2582);
}

TEST_CASE("each bot is named as it was given, and has its share of the optimum") {
    Sandbox box;
    const json result =
        box.result("solve --size 4x4 --preview 0 --bot dellacherie --bot dellacherie@depth=3@exact --bot dt10@depth=2");
    REQUIRE(result["bots"].size() == 3);
    CHECK(result["bots"][0]["name"] == "dellacherie");
    CHECK(result["bots"][1]["name"] == "dellacherie@depth=3@exact");
    for (const json& bot : result["bots"]) {
        CHECK(bot["lines"] < result["lines"]);
        CHECK(bot["share"].get<double>() * 7.066942 == Approx(bot["lines"].get<double>()));
    }
    const json depths = box.result("solve --size 4x4 --preview 0 --bot dellacherie@exact --depths 1,3");
    CHECK(depths["bots"][1]["name"] == "dellacherie@exact@depth=3");
    CHECK(depths["bots"][1]["lines"] == result["bots"][1]["lines"]);
}

TEST_CASE("survival's intervals hold the exact mean about 19 times in 20, by either method", "[long]") {
    Sandbox box;
    const std::string game = " --size 4x6 --preview 0 --bot dellacherie";
    const double truth = box.result("solve" + game)["bots"][0]["lines"];

    for (const char* method : {"--deaths 300", "--method splitting --precision 0.1"}) {
        int held = 0;
        for (int seed = 1; seed <= 40; ++seed)
            held +=
                interval_holds(box.result(fmt::format("survival{} {} --seed {}", game, method, seed)), truth) ? 1 : 0;
        INFO(method);
        CHECK(held >= 34);  // a true 95% falls short of this once in 300
    }
}

TEST_CASE("a bot's exact mean with a preview is what it lives in play") {
    Sandbox box;
    const std::string game = " --size 4x4 --bot dt10@depth=2";
    const json played = box.result("survival --deaths 20000" + game);
    const double half_width = (played["interval"][1].get<double>() - played["interval"][0].get<double>()) / 2;
    CHECK(box.result("solve" + game)["bots"][0]["lines"].get<double>() ==
          Approx(played["lines_per_death"].get<double>()).margin(2 * half_width));
}

TEST_CASE("solve says when games need never end") {
    Sandbox box;
    const std::string command = "solve --size 4x4 --preview 0 --piece-odds ITSZJL=0 --bot dellacherie";
    const json result = box.result(command);
    CHECK(result["status"] == "endless");
    CHECK(result["lines"].is_null());
    CHECK(result["bots"][0]["share"].is_null());
    CHECK(box.run("minolab " + command).out.find("never end") != std::string::npos);
}

TEST_CASE("solve refuses what it cannot do, and says why") {
    Sandbox box;
    box.check_refused("solve", {"10x20", "memory"});
    box.check_refused("solve --size 6x6", {"6x6", "GB of memory"});
    box.check_refused("solve --piece-odds ITSZJL=0", {"too large"});
    box.check_refused("solve --size 4x4 --randomiser 7-bag", {"bag"});
    box.check_refused("solve --size 4x4 --garbage-every 5", {"garbage"});
    box.check_refused("solve --size 4x4 --preview 2", {"preview"});
    box.check_refused("solve --size 4x4 --hold on", {"hold", "--preview 0"});
    box.check_refused("solve --size 4x4 --size 4x5", {"one game"});
    box.check_refused("solve --size 4x4 --preview 0 --bot dt10@depth=3", {"dt10@depth=3", "ply 3", "--exact"});
    box.check_refused("solve --size 4x4 --bot dt10 --move-time 1ms", {"clock", "--nodes"});
    box.check_refused("solve --size 4x4 --bot dt10 --moves reach", {"--moves drop"});
    box.write("streaky.toml", "[weights]\nholes = -1\nclear_run = 1\n");
    box.check_refused("solve --size 4x4 --bot streaky.toml", {"clear_run", "earlier moves"});
}

TEST_CASE("a solve that is stopped has true bounds, repeats, and resumes to the same bits", "[long]") {
    Sandbox box;
    const std::string command = "solve --size 4x6 --preview 0 --hold on --bot dellacherie";
    const json whole = box.result(command);
    const std::string saving = " --checkpoint run.ckpt --checkpoint-every 10ms";
    Sandbox::Process process = box.start("minolab " + command + saving + " --threads 1 --json --out part.json");
    while (box.read("run.ckpt").find("\"clears\"") == std::string::npos) box.wait_for_change("run.ckpt");
    const Finished stopped = process.stop_with(SIGINT);
    CHECK(stopped.status == 130);
    CHECK(stopped.json()["status"] == "unfinished");
    CHECK(stopped.json()["interval"][0] > 0);
    CHECK(stopped.json()["interval"][0] <= whole["lines"]);
    CHECK(box.result("rerun part.json")["matches"] == true);
    CHECK(without_timings(box.result(command + " --checkpoint run.ckpt")) == without_timings(whole));
    CHECK(without_timings(box.result(command + " --checkpoint run.ckpt")) == without_timings(whole));
}

TEST_CASE("a solve that has no time gives no figure, in every form") {
    Sandbox box;
    const std::string command = "solve --size 4x7 --bot dt10 --time 1ms";
    const json result = box.result(command + " --out none.json --report none.html");
    CHECK(result["lines"].is_null());
    CHECK(result["boards"].is_null());
    CHECK(box.result("rerun none.json")["matches"] == true);
    CHECK(box.run("minolab " + command).out.find("give more --time") != std::string::npos);
}

TEST_CASE("a solve's table, CSV and page give the optimum") {
    Sandbox box;
    const std::string command = "minolab solve --size 4x4 --preview 0 --bot dt10";
    CHECK(box.run(command + " --report page.html").out.find("7.066942") != std::string::npos);
    CHECK(box.run(command + " --csv").out.find("optimum,7.066942") != std::string::npos);
    CHECK(box.read("page.html").find("clears 7.066942 lines") != std::string::npos);
    CHECK(box.read("page.html").find("Each bot beside the optimum") != std::string::npos);
}

#ifdef MINOLAB_MPIEXEC
TEST_CASE("under mpirun, solve gives its one result", "[mpi]") {
    Sandbox box;
    const Finished finished = box.run(fmt::format("'{}' -n 2 minolab solve --size 4x4 --json", MINOLAB_MPIEXEC));
    REQUIRE(finished.status == 0);
    CHECK(without_timings(finished.json()) == without_timings(box.result("solve --size 4x4")));
}
#endif

TEST_CASE("the optimal bot's own exact mean is the optimum") {
    Sandbox box;
    for (const char* game : {"--size 4x5 --preview 0", "--size 4x4 --overflow after --piece-odds S=2",
                             "--size 4x4 --preview 0 --hold on"}) {
        INFO(game);
        const json result = box.result(fmt::format("solve {} --bot optimal", game));
        CHECK(result["bots"][0]["lines"].get<double>() == Approx(result["lines"].get<double>()).epsilon(1e-7));
    }
}

TEST_CASE("the optimal bot lives as long as the known optimum, in real games") {
    Sandbox box;
    const json played = box.result("survival --bot optimal --size 4x4 --deaths 20000");
    CHECK(played["lines_per_death"].get<double>() == Approx(12.824105).margin(0.3));  // three standard errors
    CHECK(box.result("sweep --bot optimal --size 4x4 --pieces 100")["rows"].size() == 1);
    const std::string endure = "endure --bot optimal --size 4x4 --preview 0 --hold on --streams 8 --lines 3000";
    CHECK(box.result(endure + " --threads 1 --isa scalar")["checksum"] ==
          box.result(endure + " --threads 4")["checksum"]);
}

TEST_CASE("the optimal bot values a move in lines, and plays from a board that no game reaches") {
    Sandbox box;
    const json flat = box.result("analyse --bot optimal --size 4x4 --preview 0 --queue I");
    CHECK(flat["value"].get<double>() == Approx(1 + 7.066942).margin(1e-6));
    CHECK(flat["candidates"].size() == 5);
    // Without the next piece, it takes the mean over those that the preview could show.
    CHECK(box.result("analyse --bot optimal --size 4x4 --queue I")["value"].get<double>() >= 1 + 12.824105 - 1e-6);
    CHECK(box.result("play --bot optimal --size 4x4 --board '###./###./###.' --queue I")["lines"] >= 3);
}

TEST_CASE("the optimal bot refuses a game that it cannot solve") {
    Sandbox box;
    box.check_refused("play --bot optimal", {"10x20", "memory", "--size"});
    box.check_refused("play --bot optimal --rules guideline --size 4x6", {"bag"});
    box.check_refused("play --bot optimal --size 4x4 --piece-odds ITSZJL=0", {"never end"});
    box.check_refused("analyse --bot optimal --size 4x4 --piece-odds S=0 --queue TS", {"S", "odds are 0"});
}

}  // namespace
}  // namespace minolab::test
