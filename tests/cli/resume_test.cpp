// `status`, `report` and `resume`, which have nothing but a checkpoint to go by.
#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

json without_standing(json result) {
    for (const char* key : {"running", "checkpoint"}) result.erase(key);
    return without_timings(std::move(result));
}

bool tells_of(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

void take_old_checkpoints(const Sandbox& box) {
    std::filesystem::copy(MINOLAB_SOURCE_FOLDER "/tests/saved", box.path(""));
}

void check_status_and_resume(const std::string& command, const std::string& shorter, const std::string& longer) {
    INFO(command);
    Sandbox box;
    const json first = without_timings(box.result(fmt::format("{} {} --checkpoint run.ckpt", command, shorter)));
    const std::string saved = box.read("run.ckpt");
    const json status = box.result("status run.ckpt");
    CHECK(status["running"] == false);
    CHECK(status["checkpoint"]["finished"] == true);
    CHECK(without_standing(status) == first);
    CHECK(tells_of(box.run("minolab status run.ckpt").out, "has finished"));
    CHECK(tells_of(box.run("minolab status run.ckpt --csv").out, ",running\n"));
    CHECK(box.result("report run.ckpt")["warnings"].is_array());
    CHECK(without_timings(box.result("resume run.ckpt")) == first);
    CHECK(box.read("run.ckpt") == saved);

    const json unbroken = without_timings(box.result(command + " " + longer));
    CHECK(without_timings(box.result("resume run.ckpt " + longer)) == unbroken);
    CHECK(without_standing(box.result("status run.ckpt")) == unbroken);
}

TEST_CASE("status gives the result of a finished run and resume takes it to a larger target") {
    check_status_and_resume("endure --size 10x6 --streams 3 --keep-deaths 4", "--lines 100", "--lines 400");
    check_status_and_resume("survival --size 10x5 --keep-deaths 2", "--deaths 10", "--deaths 30");
    check_status_and_resume("sweep --size 10x4 --depths 1..2", "--pieces 100", "--pieces 200");
    check_status_and_resume("arena --bot dt10 --bot bcts --max-pieces 20 --moves drop", "--games 2", "--games 6");
    check_status_and_resume("tune --size 10x4 --population 4 --games 2 --validation-games 4", "--generations 1",
                            "--generations 2");
    check_status_and_resume("regret --size 4x4 --preview 0 --depths 1..2", "--positions 10", "--positions 40");
}

TEST_CASE("status and resume serve the solver and the trainer and the rare-event methods", "[long]") {
    check_status_and_resume("solve --size 4x4 --preview 0 --bot dt10", "--time 1h", "--time 2h");
    check_status_and_resume("train --size 4x4 --preview 0", "--samples 2k", "--samples 6k");
    check_status_and_resume("survival --size 10x5 --method splitting", "--precision 0.5", "--precision 0.05");
    check_status_and_resume("survival --size 5x5 --method guided", "--precision 0.5", "--precision 0.2");
}

TEST_CASE("status looks in on a run without disturbing it") {
    Sandbox box;
    Sandbox::Process process = box.start(
        "minolab endure --size 10x8 --lines 1e12 --threads 1 --keep-deaths 1 --checkpoint run.ckpt --checkpoint-every "
        "10ms --out end.json");
    box.wait_for_change("run.ckpt");
    const json early = box.result("status run.ckpt --threads 2 --out early.json");
    CHECK(early["running"] == true);
    CHECK(early["checkpoint"]["finished"] == false);
    CHECK(early["machine"]["threads"] == 1);
    box.result("report run.ckpt");
    CHECK(tells_of(box.read("report.html"), "still going"));
    box.check_refused("resume run.ckpt", {"in use"});
    box.wait_for_change("run.ckpt");
    CHECK(box.result("status run.ckpt")["pieces"] > early["pieces"]);

    const Finished stopped = process.stop_with(SIGTERM);
    CHECK(tells_of(stopped.err, "`minolab resume run.ckpt --out end.json`"));
    const json late = box.result("status run.ckpt");
    CHECK(late["running"] == false);
    CHECK(late["checksum"] == json::parse(box.read("end.json"))["checksum"]);
    CHECK(box.result("rerun early.json")["matches"] == true);
}

TEST_CASE("a killed run is not running though its lock file stays and resume ends it as if unbroken") {
    Sandbox box;
    const std::string command = "endure --size 10x9 --streams 4 --lines 60k";
    Sandbox::Process process = box.start("minolab " + command + " --isa scalar --threads 1 --checkpoint run.ckpt");
    box.wait_for_change("run.ckpt");
    REQUIRE(process.stop_with(SIGKILL).status == 128 + SIGKILL);
    CHECK(box.result("status run.ckpt")["running"] == false);
    CHECK(std::filesystem::exists(box.path("run.ckpt.lock")));
    CHECK(without_timings(box.result("resume run.ckpt")) == without_timings(box.result(command)));
}

TEST_CASE("a young run is seen to move and is not told to take more time") {
    Sandbox box;
    const Sandbox::Process process =
        box.start("minolab sweep --depths 1..2 --time 8h --threads 1 --checkpoint run.ckpt");
    box.wait_for_change("run.ckpt");
    box.wait_for_change("run.ckpt");
    CHECK(box.result("status run.ckpt")["seconds"] < 9);  // the usual interval is 10 s
    const std::string text = box.run("minolab status run.ckpt").out;
    INFO(text);
    CHECK(tells_of(text, "under 1% of its target, with about 8 h left"));
    CHECK(tells_of(text, "so far, so only a bound"));
    CHECK_FALSE(tells_of(text, "--time"));
}

TEST_CASE("status tells of a run that has not saved yet") {
    Sandbox box;
    const Sandbox::Process process =
        box.start("minolab endure --time 5m --threads 1 --checkpoint run.ckpt --checkpoint-every 5m");
    while (!std::filesystem::exists(box.path("run.ckpt.lock")))
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    CHECK(box.result("status run.ckpt")["running"] == true);
    box.check_refused("report run.ckpt", {"not saved yet"});
}

TEST_CASE("a new target replaces a time that is spent and a validation that time began is shown") {
    Sandbox box;
    const json tuned =
        box.result("tune --size 10x4 --population 4 --games 2 --validation-games 4 --time 30ms --checkpoint tune.ckpt");
    const json status = box.result("status tune.ckpt");
    CHECK(status["checkpoint"]["finished"] == true);
    CHECK(status["validation"] == tuned["validation"]);
    const std::string more = std::to_string(tuned["generations"].size() + 1);
    CHECK(box.result("resume tune.ckpt --out-bot mine.toml --generations " + more)["generations"].size() ==
          tuned["generations"].size() + 1);
    CHECK(box.result("play --bot mine.toml --pieces 1")["pieces"] == 1);
}

TEST_CASE("only resume starts the outside bot of a checkpoint and only when allowed") {
    for (const auto& [command, more] :
         {std::pair{"endure --lines 1", "--lines 5"}, {"arena --bot dt10 --max-pieces 4 --games 2", "--games 4"}}) {
        INFO(command);
        Sandbox box;
        box.result(
            fmt::format("{} --rules guideline --bot 'tbp:touch started; exec minolab tbp --patience 1m' --threads 1 "
                        "--tbp-move-time 1ms --tbp-timeout 1m --checkpoint run.ckpt",
                        command));
        REQUIRE(std::filesystem::remove(box.path("started")));
        box.result("status run.ckpt --report page.html");
        box.result("report run.ckpt");
        box.check_refused(fmt::format("resume run.ckpt {}", more), {"run.ckpt", "--allow-commands"});
        CHECK_FALSE(std::filesystem::exists(box.path("started")));
        box.result(fmt::format("resume run.ckpt --allow-commands {}", more));
        CHECK(std::filesystem::exists(box.path("started")));
    }
}

TEST_CASE("status and report read each checkpoint of version 0.1.0 from any folder") {
    Sandbox box;
    for (const std::string name : {"endure", "arena", "tune", "evaluator", "fewer-keys", "guided"}) {
        INFO(name);
        const std::string path = MINOLAB_SOURCE_FOLDER "/tests/saved/" + name + ".ckpt";
        const json status = box.result("status '" + path + "'");
        CHECK(status["running"] == false);
        CHECK(status["checkpoint"]["done"] > 0);
        CHECK(box.result("report '" + path + "'")["figures"] > 0);
    }
}

TEST_CASE("checkpoints of version 0.1.0 resume alone or say which target they need") {
    Sandbox box;
    take_old_checkpoints(box);
    const std::string game = " --bot weights.dat --rules rules.toml";
    const json found = box.result("resume endure.ckpt");
    CHECK(found["checksum"] == box.result("endure --lines " + found["config"]["lines"].dump() + game)["checksum"]);
    CHECK(box.result("resume endure.ckpt --lines 100")["checksum"] ==
          box.result("endure --lines 100" + game)["checksum"]);
    box.result("status endure.ckpt --out resumed.json");
    CHECK(box.result("rerun resumed.json")["matches"] == true);
    box.check_refused("resume arena.ckpt", {"arena.ckpt", "--games or --time"});
    CHECK(box.result("resume arena.ckpt --games 6")["results"] ==
          box.result("arena --bot bot.toml --max-pieces 30 --games 6" + game)["results"]);
    CHECK(box.result("resume tune.ckpt")["validation"].is_object());
    CHECK(box.result("resume tune.ckpt --generations 2")["bot"] ==
          box.result("tune --size 10x4 --population 4 --games 2 --generations 2 --validation-games 4")["bot"]);
    box.check_refused("resume evaluator.ckpt", {"evaluator.ckpt", "another program"});
}

TEST_CASE("a run with a net of its own resumes again and again from another folder") {
    Sandbox box;
    std::filesystem::copy(MINOLAB_SOURCE_FOLDER "/tests/saved", box.path("bots"));
    const std::string game = " --size 4x4 --preview 0 --lines ";
    REQUIRE(box.run("env -C bots minolab endure --bot net-bot.toml --checkpoint ../run.ckpt" + game + "10").status ==
            0);
    box.result("resume run.ckpt --lines 20");
    CHECK(box.result("resume run.ckpt --lines 30")["checksum"] ==
          box.result("endure --bot bots/net-bot.toml" + game + "30")["checksum"]);
}

TEST_CASE("status and resume refuse what is no checkpoint and options that its run does not take") {
    Sandbox box;
    box.result("endure --lines 100 --checkpoint run.ckpt --out result.json");
    const std::string good = box.read("run.ckpt");
    box.write("cut.ckpt", good.substr(0, good.size() / 2));
    REQUIRE(box.run("mkfifo pipe").status == 0);
    for (const std::string command : {"status ", "resume "}) {
        box.check_refused(command + "none.ckpt", {"none.ckpt", "does not exist"});
        box.check_refused(command + "pipe", {"not a plain file"});
        box.check_refused(command + "result.json", {"not a minolab checkpoint", "name the file"});
        box.check_refused(command + "cut.ckpt", {"cut off", "start the run afresh"});
        box.check_refused(command + "run.ckpt --out run.ckpt", {"overwrite"});
    }
    box.check_refused("resume run.ckpt --games 4", {"--games", "--lines or --time"});
    box.check_refused("resume run.ckpt --lines many", {"--lines"});
    box.check_refused("resume run.ckpt --lines 50", {"past"});
    CHECK(box.read("run.ckpt") == good);
}

}  // namespace
}  // namespace minolab::test
