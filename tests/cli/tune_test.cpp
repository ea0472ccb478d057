#include <fmt/format.h>

#include <csignal>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test::tune {

using nlohmann::json;

constexpr const char* kZeros =
    "[weights]\nlanding_height = 0\nrow_transitions = 0\ncolumn_transitions = 0\nholes = 0\n";
/// It minds only how high the piece lands.
constexpr const char* kPoor =
    "[weights]\nlanding_height = -1\nrow_transitions = 0\ncolumn_transitions = 0\nholes = 0\n";

TEST_CASE("each method improves a poor start, and the file that it writes is that much better on other seeds",
          "[long]") {
    for (const std::string method : {"cross-entropy --generations 6 --population 40", "swarm --generations 8",
                                     "genetic --generations 12 --games 8"}) {
        INFO(method);
        Sandbox box;
        box.write("poor.toml", kPoor);
        const json result = box.result("tune --bot poor.toml --size 10x6 --out-bot tuned.toml --method " + method);
        const json& validation = result["validation"];
        CHECK(validation["gain"]["interval"][0] > 1.5);
        CHECK(validation["gain"]["verdict"] == "better");
        const auto lines = [&](const std::string& bot) {
            return box.result("survival --size 10x6 --deaths 1000 --seed 77 --bot " + bot)["lines_per_death"]
                .get<double>();
        };
        CHECK(std::abs(lines("tuned.toml") / validation["value"].get<double>() - 1) < 0.2);
        CHECK(std::abs(lines("poor.toml") / validation["start"]["value"].get<double>() - 1) < 0.2);
    }
}

TEST_CASE("a tuner finds its first lines from weights of zero", "[long]") {
    Sandbox box;
    box.write("zeros.toml", kZeros);
    const json validation = box.result("tune --bot zeros.toml --size 10x6 --generations 4 --games 4")["validation"];
    CHECK(validation["start"]["value"] < 1);
    CHECK(validation["interval"][0] > 10);
}

TEST_CASE("attack and wins are tuned too", "[long]") {
    Sandbox box;
    box.write("poor.toml", std::string(kPoor) + "attack = 0\n");
    const std::string command = "tune --bot poor.toml --generations 3 --population 20 --games 4 --validation-games 40 ";
    const json attack = box.result(command + "--objective attack --rules guideline --moves drop --max-pieces 100");
    CHECK(attack["validation"]["gain"]["verdict"] == "better");
    const json wins = box.result(command + "--objective wins --moves drop");
    CHECK(wins["bot"]["rules"] == "blockbattle");
    CHECK(wins["validation"]["start"]["value"] == 0.5);  // a bot splits every pair with itself
    CHECK(wins["validation"]["gain"]["verdict"] == "better");
}

TEST_CASE("curves and presets come out tuned, in the form that they went in, at the depth played") {
    Sandbox box;
    const std::string brief = " --population 4 --games 2 --max-pieces 20 --validation-games 4 --out-bot out.toml";
    const json heuristic = box.result("tune --bot heuristic --generations 1" + brief)["bot"];
    CHECK(heuristic["presets"][0]["when"] == json::array({"holes > 10"}));
    CHECK(heuristic["presets"][0]["weights"]["shadows"] != -60000);
    CHECK(box.result("play --bot out.toml --pieces 5")["config"]["rules"]["hold"] == true);

    const json kubisme = box.result("tune --bot kubisme --depth 2 --method genetic --generations 1" + brief);
    CHECK(kubisme["objective"] == "wins");
    const json played = box.result("play --bot out.toml --pieces 5")["config"]["bot"];
    CHECK(played["name"] == "out");
    CHECK(played["search"] == kubisme["config"]["bot"]["search"]);
    CHECK(played["terms"][0]["curve"].contains("p"));
}

TEST_CASE("an ablation plays the bot without each term") {
    Sandbox box;
    box.write("bot.toml", "[weights]\nlanding_height = -1\nholes = -4\nconstant = 5\n");
    const json result = box.result("tune --bot bot.toml --size 10x6 --ablate --report page.html");
    CHECK(result["generations"].empty());
    REQUIRE(result["ablation"].size() == 3);
    CHECK(result["ablation"][1]["term"] == "holes");
    CHECK(result["ablation"][1]["gain"]["verdict"] == "worse");
    CHECK(result["ablation"][2]["gain"]["value"] == 1);  // a constant changes no move
    box.write("less.toml", "[weights]\nlanding_height = -1\n");
    CHECK(box.result("survival --bot less.toml --size 10x6 --deaths 1000 --seed " +
                     result["validation"]["seed"].dump())["lines_per_death"] == result["ablation"][1]["value"]);
    CHECK(box.read("page.html").find("Without each term") != std::string::npos);
}

TEST_CASE("a run that time ends is validated, repeats, and has a learning curve") {
    Sandbox box;
    const json result = box.result("tune --size 10x5 --population 10 --time 500ms --out run.json --report page.html");
    CHECK(result["validation"]["games"] == 1000);
    CHECK(box.result("rerun run.json --threads 3")["matches"] == true);
    box.result("tune --size 10x5 --population 10 --generations 2 --report page.html");
    CHECK(box.read("page.html").find("Learning curve") != std::string::npos);
}

TEST_CASE("an interrupted run repeats, and one that tuned nothing leaves the bot file alone") {
    Sandbox box;
    Sandbox::Process process = box.start(
        "minolab tune --size 10x4 --population 4 --generations 1M --out part.json --checkpoint run.ckpt "
        "--checkpoint-every 10ms");
    box.wait_for_change("run.ckpt");
    CHECK(process.stop_with(SIGINT).status == 130);
    CHECK(box.result("rerun part.json")["matches"] == true);

    box.write("good.toml", kPoor);
    const Finished finished = box.run("minolab tune --size 10x4 --time 1us --validation-games 4 --out-bot good.toml");
    CHECK(finished.status == 1);
    CHECK(finished.err.find("nothing was tuned") != std::string::npos);
    CHECK(box.read("good.toml") == kPoor);
}

TEST_CASE("a run resumes alike after the weights of its file are put in another order") {
    Sandbox box;
    const std::string command = "tune --bot bot.toml --size 10x4 --population 4 --validation-games 4 --generations ";
    box.write("bot.toml", "[weights]\nholes = -40\nlanding_height = -1\n");
    const json unbroken = box.result(command + "2");
    box.result(command + "1 --checkpoint run.ckpt");
    box.write("bot.toml", "[weights]\nlanding_height = -1\nholes = -40\n");
    CHECK(box.result(command + "2 --checkpoint run.ckpt")["bot"] == unbroken["bot"]);
}

TEST_CASE("tune refuses what it cannot do before any work") {
    Sandbox box;
    box.write("mine.toml", kPoor);
    box.check_refused("tune --bot dummy", {"no weights"});
    box.check_refused("tune --objective attack", {"nothing is sent", "guideline"});
    box.check_refused("tune --objective lines --opponent dt20", {"--opponent", "wins"});
    box.check_refused("tune --method annealing", {"--method", "swarm"});
    box.check_refused("tune --games 100k --population 1000", {"--games"});
    box.check_refused("tune --bot mine.toml --out-bot mine.toml", {"overwrite"});
    box.write("low.toml", "size = \"10x4\"\n");
    box.write("ruled.toml", std::string("rules = \"low.toml\"\n") + kPoor);
    box.check_refused("tune --bot ruled.toml --out-bot low.toml", {"overwrite", "rules"});
    box.check_refused("tune --out-bot nowhere/bot.toml", {"--out-bot"});
    box.result("tune --size 10x4 --generations 2 --checkpoint run.ckpt");
    box.check_refused("tune --size 10x4 --generations 1 --checkpoint run.ckpt", {"2 generations"});
    box.check_refused("tune --size 10x4 --generations 3 --games 30 --checkpoint run.ckpt", {"games"});
}

TEST_CASE("the Elo of a tuned bot is rounded, so that it repeats under any maths library") {
    const double elo = Sandbox().result(
        "tune --bot ai2 --opponent ai3 --generations 0 --validation-games 20 --max-pieces 150")["validation"]["elo"]
                                                                                               ["value"];
    CHECK(elo != 0);
    CHECK(elo == std::stod(fmt::format("{:.9e}", elo)));
}

TEST_CASE("a candidate that never died is shown with a bound, not with its merit") {
    Sandbox box;
    const std::string table = box.run(
                                     "minolab tune --spread 0.01 --population 4 --games 2 --generations 1 --max-pieces "
                                     "50 --validation-games 4 --out tuned.json")
                                  .out;
    const auto generation = nlohmann::json::parse(box.read("tuned.json"))["generations"][0];
    // Its merit is its lines over half a death, and the bound is its lines over 3.689.
    CHECK(generation["best_at_least"].get<double>() == Approx(generation["best"].get<double>() / 2 / 3.68888));
    CHECK(table.find("  > ") != std::string::npos);
    box.result("report tuned.json --figures .");
    CHECK(box.read("01-learning-curve.csv").find("\"best candidate\",0,,") != std::string::npos);
}

}  // namespace minolab::test::tune
