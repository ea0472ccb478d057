// The files in tests/saved were written by version 0.1.0. Every later version must open them, so never make them anew.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

void copy_saved_files(const Sandbox& box) { std::filesystem::copy(MINOLAB_SOURCE_FOLDER "/tests/saved", box.path("")); }

TEST_CASE("saved results and records of version 0.1.0 repeat, and are drawn") {
    Sandbox box;
    copy_saved_files(box);
    for (const std::string name : {"sweep-result", "arena-result", "tune-result", "game-record", "match-record"}) {
        INFO(name);
        CHECK(box.result("rerun " + name + ".json")["matches"] == true);
        CHECK(box.result("report " + name + ".json")["figures"] > 0);
        if (name.ends_with("record")) CHECK(box.read("report.html").find("class=\"replay") != std::string::npos);
    }
}

TEST_CASE("results of version 0.1.0 repeat though they quote timings, or hold a figure that has been corrected") {
    Sandbox box;
    copy_saved_files(box);
    for (const std::string name :
         {"kubisme-analysis", "tune-wins-result", "short-lived-sweep-result", "claims-result"}) {
        INFO(name);
        CHECK(box.result("rerun " + name + ".json")["matches"] == true);
    }
    // The counts behind a corrected figure are still compared, and in a new result so is the figure.
    nlohmann::json then = nlohmann::json::parse(box.read("short-lived-sweep-result.json"));
    nlohmann::json now = box.result("sweep --size 10x4 --depths 1,2 --deaths 40");
    then["rows"][1]["lines"] = 7;
    now["rows"][1]["ratio"]["interval"] = then["rows"][1]["ratio"]["interval"];
    for (const nlohmann::json& changed : {then, now}) {
        box.write("changed.json", changed.dump());
        CHECK(box.run("minolab rerun changed.json").status == 1);
    }
}

TEST_CASE("saved bot, weight and rules files of version 0.1.0 play the games that they played then") {
    Sandbox box;
    copy_saved_files(box);
    const nlohmann::json then = nlohmann::json::parse(box.read("game-record.json"));
    const nlohmann::json now = box.result("play --bot bot.toml --rules rules.toml --pieces 30");
    for (const char* key : {"board", "lines", "evaluations", "attack"}) CHECK(now[key] == then[key]);
    CHECK(box.result("endure --lines 100 --bot weights.dat")["checksum"] ==
          box.result("endure --lines 100")["checksum"]);
}

TEST_CASE("saved checkpoints of version 0.1.0 resume, to the result of a run that never stopped") {
    Sandbox box;
    copy_saved_files(box);
    for (const auto& [command, key] : {std::pair<std::string, std::string>{"endure --lines 100", "checksum"},
                                       {"arena --bot bot.toml --max-pieces 30 --games 6", "players"}}) {
        const std::string line = command + " --bot weights.dat --rules rules.toml";
        const Finished resumed =
            box.run("minolab " + line + " --json --checkpoint " + command.substr(0, command.find(' ')) + ".ckpt");
        INFO(resumed.err);
        REQUIRE(resumed.status == 0);
        CHECK(resumed.err.find("resuming") != std::string::npos);
        nlohmann::json unbroken = box.result(line)[key];
        if (unbroken.is_array()) std::ranges::transform(unbroken, unbroken.begin(), without_later_measures);
        CHECK(resumed.json()[key] == unbroken);
    }
}

TEST_CASE("a saved tuning run of version 0.1.0 goes on") {
    Sandbox box;
    copy_saved_files(box);
    const std::string line = "tune --size 10x4 --population 4 --games 2 --generations 2 --validation-games 4";
    const Finished resumed = box.run("minolab " + line + " --json --checkpoint tune.ckpt");
    CHECK(resumed.err.find("resuming") != std::string::npos);
    CHECK(resumed.json()["bot"] == box.result(line)["bot"]);
}

TEST_CASE("a checkpoint from before an option existed resumes") {
    Sandbox box;
    copy_saved_files(box);
    // Its identity lacks the bot's `ties` and the rules' `solid_rows_after`.
    const Finished resumed =
        box.run("minolab endure --lines 100 --bot weights.dat --rules rules.toml --checkpoint fewer-keys.ckpt");
    CHECK(resumed.status == 0);
    CHECK(resumed.err.find("resuming") != std::string::npos);
}

TEST_CASE("a saved net plays, and saved results and checkpoints of the later bots repeat and resume", "[long]") {
    Sandbox box;
    copy_saved_files(box);
    for (const std::string name : {"guided", "train", "mino-net", "mino-modern"}) {
        INFO(name);
        CHECK(box.result("rerun " + name + "-result.json")["matches"] == true);
    }
    const std::string line =
        "survival --bot net-bot.toml --size 4x4 --preview 0 --depth 2 --method guided --ensembles 2 --precision 0.02";
    const Finished resumed = box.run("minolab " + line + " --json --checkpoint guided.ckpt");
    CHECK(resumed.err.find("resuming") != std::string::npos);
    CHECK(resumed.json()["interval"] == box.result(line)["interval"]);
}

}  // namespace
}  // namespace minolab::test
