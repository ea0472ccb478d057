// The guideline game as its players meet it: mino-modern, its measures and races, and outside bots alone.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

const std::string kQuickModern = "--bot mino-modern@beam_width=24@depth=6 ";
const std::string kOwnTbp = "--bot 'tbp:minolab tbp --bot dt20 --depth 1' --tbp-move-time 1ms ";

TEST_CASE("mino-modern spins, chains and lives, and play and endure count that alike", "[long]") {
    Sandbox box;
    const nlohmann::json played = box.result("play " + kQuickModern + "--lines 200 --report page.html");
    CHECK((played["finished"] == true && played["died"] == false));
    CHECK(played["attack_per_piece"] > 0.6);
    CHECK((played["t_spin_doubles"] > 20 && played["back_to_backs"] > 10));
    const nlohmann::json endured = box.result("endure " + kQuickModern + "--lines 200");
    for (const char* key :
         {"pieces", "attack_per_piece", "t_spins", "back_to_backs", "combos", "perfect_clears", "keys"}) {
        INFO(key);
        CHECK(played[key] == endured[key]);
    }
    CHECK((endured["attack_interval"][0] < endured["attack_per_piece"] &&
           endured["attack_per_piece"] < endured["attack_interval"][1]));
    CHECK(box.read("page.html").find("T-spin doubles") != std::string::npos);
    CHECK(box.run("minolab play " + kQuickModern + "--pieces 3 --csv").out.find("t_spin_triples") != std::string::npos);
}

TEST_CASE("keys are counted alike in runs of greedy moves and one move at a time") {
    Sandbox box;
    const nlohmann::json played = box.result("play --lines 300");
    CHECK(played["keys"] > played["pieces"]);
    CHECK(played["keys"] == box.result("endure --lines 300")["keys"]);
}

TEST_CASE("a cheese race ends when it is dug, repeats, replays and resumes") {
    Sandbox box;
    const nlohmann::json race = box.result("play --bot dt20 --cheese 18 --record race.json --fumen race.txt");
    CHECK((race["finished"] == true && race["garbage_rows"] == 18));
    CHECK(race["pieces_per_garbage_row"] == race["pieces"].get<double>() / 18);
    CHECK(box.result("rerun race.json")["matches"] == true);
    CHECK(box.result("features --board-file race.txt --page " +
                     std::to_string(race["pieces"].get<int>() + 1))["config"]["board"] == race["board"]);

    const std::string endure = "endure --size 10x13 --cheese 1000 --streams 3 --lines ";
    box.result(endure + "100 --checkpoint run.ckpt");
    CHECK(without_timings(box.result(endure + "400 --checkpoint run.ckpt")) ==
          without_timings(box.result(endure + "400")));

    CHECK(box.result("endure --bot dt20 --cheese 5 --lines 100")["garbage_rows"] > 2 * 5);  // race after race

    box.check_refused("play --cheese 5 --garbage-every 3", {"--garbage-every"});
    box.check_refused("arena --bot dt10 --bot dt20 --cheese 5", {"--cheese"});
}

TEST_CASE("sweep and tune aim at attack or at cheese", "[long]") {
    Sandbox box;
    box.write("keen.toml", box.run("minolab info --bot dt20").out + "attack = 20\n");
    const nlohmann::json attack = box.result(
        "sweep --rules guideline --bot dt20 --bot keen.toml --depths 3 --objective attack --pieces 1500 --report "
        "a.html")["rows"];
    CHECK(attack[0]["attack_interval"][1] < attack[1]["attack_interval"][0]);
    CHECK((attack[1]["ranked"] == true && attack[1]["ratio"]["value"] > 1));
    CHECK(box.read("a.html").find("attack a piece") != std::string::npos);

    const std::string dig = "sweep --bot dt20 --preview 2 --depths 1,3 --objective cheese --pieces 4000";
    const nlohmann::json cheese = box.result(dig)["rows"];
    CHECK(cheese[1]["pieces_per_garbage_row"] < cheese[0]["pieces_per_garbage_row"]);
    CHECK((cheese[1]["pareto"] == true && cheese[1]["ratio"]["value"] < 1));
    CHECK(box.run("minolab " + dig).out.find("the strongest is dt20 at depth 3") != std::string::npos);

    const nlohmann::json tuned = box.result(
        "tune --bot ai2 --objective cheese --generations 3 --population 20 --max-pieces 100 --validation-games 100");
    CHECK(tuned["validation"]["gain"]["verdict"] == "better");
    box.check_refused("sweep --objective attack", {"guideline"});
    box.check_refused("sweep --objective cheese --deaths 5", {"--deaths"});
}

TEST_CASE("an outside bot plays alone just as the same bot does inside") {
    Sandbox box;
    const std::string inside = "--bot dt20 --rules guideline ";
    const nlohmann::json played = box.result("play " + kOwnTbp + "--pieces 30 --record game.json");
    CHECK(played["board"] == box.result("play " + inside + "--pieces 30")["board"]);
    CHECK((played["repeatable"] == false && played["forfeits"] == 0));
    const std::string endure = "--lines 20 --streams 2 --threads 1";
    CHECK(box.result("endure " + kOwnTbp + endure)["checksum"] == box.result("endure " + inside + endure)["checksum"]);
    CHECK(box.result("survival " + kOwnTbp + "--time 200ms")["pieces"] > 0);
    const nlohmann::json rows = box.result("sweep " + kOwnTbp + "--bot dt20 --depths 1,2 --pieces 12")["rows"];
    REQUIRE(rows.size() == 3);
    CHECK(rows[0]["keys"] == rows[1]["keys"]);
}

TEST_CASE("an outside bot alone is refused where it cannot play, and starts from a file only when allowed") {
    Sandbox box;
    box.check_refused("analyse --bot tbp:true", {"outside bot", "endure"});
    box.check_refused("regret --judge tbp:true", {"--judge", "outside bot"});
    box.check_refused("play --bot tbp:true", {"has ended"});
    box.check_refused("play --bot tbp:true --rules classic", {"--tbp-any-rules"});
    box.check_refused("survival " + kOwnTbp + "--method splitting", {"direct"});
    box.write("sly.toml", "[outside]\ncommand = 'touch started'\nmove_time = 1\ntimeout = 1\n");
    box.check_refused("play --bot sly.toml", {"starts no program"});

    nlohmann::json saved = box.result("play --bot 'tbp:touch started; minolab tbp --depth 1' --pieces 1");
    REQUIRE(std::filesystem::remove(box.path("started")));
    nlohmann::json& outside = saved["config"]["bot"]["outside"];
    outside["COMMAND"] = outside["command"];
    outside.erase("command");
    box.write("saved.json", saved.dump());
    box.check_refused("rerun saved.json", {"touch started", "--allow-commands"});
    CHECK_FALSE(std::filesystem::exists(box.path("started")));

    box.write("quitter.sh", R"(echo '{"type":"info"}'; read -r line; echo '{"type":"ready"}'; read -r line)");
    const Finished stuck = box.run("minolab endure --bot 'tbp:sh quitter.sh' --tbp-move-time 1ms");
    CHECK((stuck.status == 1 && stuck.err.find("in a row") != std::string::npos));
}

TEST_CASE("a blind bot plays a match as it would behind the protocol", "[long]") {
    Sandbox box;
    box.write("keen.toml",
              box.run("minolab info --bot dt20").out + "attack = 20\npending_rows = -30\n[search]\ndepth = 3\n");
    const std::string arena = "arena --rules guideline --games 2 --max-pieces 120 --bot keen.toml@depth=4 ";
    const auto second_of = [&](const std::string& options) {
        const nlohmann::json player = box.result(arena + options)["players"][1];
        return nlohmann::json{player["pieces"], player["lines"], player["keys"]};
    };
    const nlohmann::json blind = second_of("--bot keen.toml --blind");
    CHECK(blind == second_of("--bot 'tbp:minolab tbp --bot keen.toml' --tbp-move-time 1ms --blind"));
    CHECK(blind != second_of("--bot keen.toml"));
}

}  // namespace
}  // namespace minolab::test
