// Checkpoints and MPI under real faults: killed processes, damaged files and a limit on file size.
#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

const std::vector<std::string> kLongCommands = {
    "endure --size 10x9 --streams 40 --lines 2M",
    "survival --size 10x7 --deaths 6000",
    "survival --size 10x8 --method splitting --precision 0.03",
    "survival --size 7x7 --method guided --precision 0.02",
    "sweep --size 10x5 --depths 1..3 --deaths 60",
    "tune --size 10x6 --generations 4 --population 20 --games 40",
};

constexpr const char* kSaving = " --checkpoint run.ckpt --checkpoint-every 10ms";

TEST_CASE("a run that is killed again and again ends exactly as an unbroken one, on any ISA and thread count",
          "[long]") {
    for (const std::string& command : kLongCommands) {
        INFO(command);
        Sandbox box;
        for (const char* machine : {" --isa scalar --threads 1", " --isa scalar --threads 3", " --threads 1"}) {
            Sandbox::Process process = box.start("minolab " + command + kSaving + machine);
            for (int saves = 0; saves < 3; ++saves) box.wait_for_change("run.ckpt");
            REQUIRE(process.stop_with(SIGKILL).status == 128 + SIGKILL);
        }
        const Finished resumed = box.run("minolab " + command + " --checkpoint run.ckpt --json");
        CHECK(resumed.err.find("resuming") != std::string::npos);
        CHECK(without_timings(resumed.json()) == without_timings(box.result(command)));
    }
}

TEST_CASE("Ctrl-C, SIGTERM and SIGHUP save, and print a result that can be repeated") {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        Sandbox box;
        Sandbox::Process process = box.start(
            std::string("env --default-signal minolab endure --streams 3 --lines 1e12 --json --out part.json") +
            kSaving);
        box.wait_for_change("run.ckpt");
        const Finished finished = process.stop_with(signal);
        CHECK(finished.status == 130);
        CHECK(finished.json()["interrupted"] == true);
        CHECK(finished.json()["lines"] > 0);
        CHECK(box.result("rerun part.json")["matches"] == true);
        // With just that time already spent, resuming only reads what was saved.
        CHECK(box.result(fmt::format("endure --streams 3 --time {}s --checkpoint run.ckpt",
                                     finished.json()["seconds"].dump()))["checksum"] == finished.json()["checksum"]);
    }
}

TEST_CASE("under nohup a run outlives SIGHUP") {
    Sandbox box;
    const Sandbox::Process process = box.start(std::string("nohup minolab endure --lines 1e12") + kSaving);
    box.wait_for_change("run.ckpt");
    REQUIRE(kill(process.pid(), SIGHUP) == 0);
    for (int saves = 0; saves < 4; ++saves) box.wait_for_change("run.ckpt");
}

TEST_CASE("a pipe that nobody reads is no checkpoint, and does not hold up Ctrl-C") {
    Sandbox box;
    REQUIRE(box.run("mkfifo pipe").status == 0);
    box.check_refused("endure --lines 10 --checkpoint pipe", {"pipe or a device"});
    Sandbox::Process process = box.start(std::string("minolab endure --lines 1e12 --json --out pipe") + kSaving);
    box.wait_for_change("run.ckpt");
    const Finished finished = process.stop_with(SIGINT);
    CHECK(finished.status == 130);
    CHECK(finished.json()["lines"] > 0);
}

TEST_CASE("a time limit ends even a move that would take hours") {
    Sandbox box;
    CHECK(box.result("endure --exact --depth 6 --preview 0 --time 100ms")["pieces"] == 0);
}

TEST_CASE("a finished run that is extended equals one longer run", "[long]") {
    const std::vector<std::array<std::string, 3>> runs = {
        {"endure --size 10x8 --streams 7", "--lines 3001", "--lines 10000"},
        {"endure --streams 2", "--time 10ms", "--lines 1M"},
        {"survival --size 10x5", "--deaths 3000", "--deaths 9000"},
        {"survival --size 10x6 --bot ai1", "--precision 0.2", "--precision 0.05"},
        {"survival --size 10x6 --method splitting", "--precision 0.5", "--precision 0.02"},
        {"sweep --size 10x5 --depths 1..2", "--pieces 5000", "--pieces 20000"},
        {"tune --size 10x4 --method swarm", "--generations 2", "--generations 4"},
        {"tune --size 10x4 --method genetic --games 8", "--generations 3", "--generations 5"},
        {"tune --size 10x8 --opponent bcts --rules blockbattle --moves drop --games 4 --population 4 "
         "--validation-games 8",
         "--generations 1", "--generations 2"}};
    for (const auto& [command, shorter, longer] : runs) {
        INFO(command);
        Sandbox box;
        box.result(fmt::format("{} {} --checkpoint run.ckpt", command, shorter));
        const json extended = box.result(fmt::format("{} {} --checkpoint run.ckpt", command, longer));
        CHECK(without_timings(extended) == without_timings(box.result(fmt::format("{} {}", command, longer))));
    }
}

TEST_CASE("a checkpoint that is damaged, newer, of another run or past the budget is refused and left untouched") {
    Sandbox box;
    box.result("endure --lines 1000 --checkpoint run.ckpt");
    const std::string good = box.read("run.ckpt");
    const auto check_refused = [&](const std::string& content, const std::string& command, const std::string& word) {
        box.write("run.ckpt", content);
        box.check_refused(command + " --checkpoint run.ckpt", {"run.ckpt", word, "untouched"});
        CHECK(box.read("run.ckpt") == content);
    };
    const auto replaced = [&](const std::string& from, const std::string& to) {
        return std::string(good).replace(good.find(from), from.size(), to);
    };
    check_refused("", "endure", "empty");
    check_refused(good.substr(0, good.size() / 2), "endure", "cut off");
    check_refused(good.substr(0, good.size() - 1), "endure", "cut off");
    check_refused(replaced("\"deaths\":0", "\"deaths\":1"), "endure", "damaged");
    check_refused(replaced("\"format\":1", "\"format\":2"), "endure", "newer");
    check_refused("{\"notes\": 1}", "endure", "not a minolab checkpoint");
    check_refused(good, "endure --depth 2", "bot.search.depth is 1, not 2");
    check_refused(good, "endure --seed 2", "seed");
    check_refused(good, "survival", "command");
    check_refused(good, "endure --lines 900", "past");
    check_refused(good, "endure --time 1us", "past");
}

TEST_CASE("a run that its time has ended is printed again by the same command, and refused with less time") {
    for (const std::string command : {"endure", "tune --size 10x4 --population 4 --games 2 --validation-games 4"}) {
        Sandbox box;
        const std::string line = command + " --checkpoint run.ckpt --time ";
        const json first = box.result(line + "50ms");
        CHECK(box.result(line + "50ms")["config"]["work"] == first["config"]["work"]);
        box.check_refused(line + "49ms", {"past", "--time"});
    }
}

TEST_CASE("a checkpoint of another configuration names the option that was changed, not what follows from it") {
    const std::vector<std::array<std::string, 3>> changes = {
        {"endure --lines 1", "--size 10x14", "(--size)"},
        {"endure --lines 1", "--rules guideline", "(--rules)"},
        {"endure --lines 1", "--bot mino-versus", "(--bot)"},
        {"endure --lines 1", "--nodes 100", "(--nodes)"},
        {"endure --lines 1", "--piece-odds T=2", "(--piece-odds)"},
        {"endure --lines 1", "--death=-9999", "(--death)"},
        {"sweep --depths 1 --pieces 1", "--size 8x14", "(--size)"},
        {"arena --bot dt10 --bot bcts --games 2 --max-pieces 1", "--size 10x14", "(--size)"}};
    for (const auto& [command, change, blamed] : changes) {
        Sandbox box;
        box.result(fmt::format("{} {} --checkpoint run.ckpt", command, change));
        box.check_refused(command + " --checkpoint run.ckpt", {blamed});
    }
}

TEST_CASE("a link to a checkpoint that is not yet saved leads to its lock, and stays a link") {
    Sandbox box;
    std::filesystem::create_symlink("run.ckpt", box.path("link.ckpt"));
    Sandbox::Process first =
        box.start("minolab endure --time 5m --threads 1 --checkpoint link.ckpt --checkpoint-every 5m");
    while (!std::filesystem::exists(box.path("run.ckpt.lock")) &&
           !std::filesystem::exists(box.path("link.ckpt.lock"))) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    box.check_refused("endure --time 1ms --checkpoint run.ckpt", {"in use"});
    first.stop_with(SIGKILL);
    box.result("endure --lines 1 --checkpoint link.ckpt");
    CHECK((std::filesystem::is_symlink(box.path("link.ckpt")) && std::filesystem::exists(box.path("run.ckpt"))));
}

// These are tagged [long] since the sanitizers cannot run under a limit on memory.

TEST_CASE("saving and resuming many streams take less than half as much memory again as the run", "[long]") {
    Sandbox box;
    const std::string command = "endure --streams 20000 --threads 1 --lines ";
    const auto peak = [&](const std::string& rest) {
        const Finished finished = box.run("minolab " + command + rest);
        REQUIRE(finished.status == 0);
        return static_cast<double>(finished.peak_kilobytes);
    };
    const double run = peak("20k");
    CHECK(peak("20k --checkpoint run.ckpt") < 1.5 * run);
    CHECK(peak("40k --checkpoint run.ckpt") < 1.5 * run);
}

TEST_CASE("running out of memory or threads ends with status 1 and the cause", "[long]") {
    Sandbox box;
    std::string lists;
    for (int i = 0; i < 1'500'000; ++i) lists += "[[]],";
    box.write("large.json", R"({"rows":[)" + lists + "0]}");
    for (const auto& [command, words] : {std::pair{"endure --threads 128 --streams 2048 --lines 10k", "memory"},
                                         {"endure --threads 1 --streams 100000", "out of memory"},
                                         {"report large.json --threads 1", "out of memory"},
                                         {"rerun large.json --threads 1", "out of memory"}}) {
        const Finished finished = box.run(fmt::format("prlimit --as=150000000 minolab {}", command));
        INFO(command << "\n" << finished.err);
        CHECK(finished.status == 1);
        CHECK(finished.err.find(words) != std::string::npos);
    }
}

TEST_CASE("a checkpoint in use by another process is refused") {
    Sandbox box;
    const Sandbox::Process first = box.start(std::string("minolab endure --time 5m --threads 1") + kSaving);
    box.wait_for_change("run.ckpt");
    std::filesystem::create_symlink("run.ckpt", box.path("link.ckpt"));
    box.check_refused("endure --time 5m --checkpoint run.ckpt", {"in use"});
    box.check_refused("endure --time 5m --checkpoint link.ckpt", {"in use"});
    box.wait_for_change("run.ckpt");
}

TEST_CASE("a disk with no room keeps the previous checkpoint and says so") {
    Sandbox box;
    const std::string command = "endure --streams 50 --checkpoint run.ckpt --lines ";
    box.result(command + "1000");
    const std::string before = box.read("run.ckpt");
    const Finished finished = box.run("prlimit --fsize=8000 minolab " + command + "5000 --json");
    CHECK(finished.status == 1);
    CHECK(finished.err.find("previous checkpoint") != std::string::npos);
    CHECK(box.read("run.ckpt") == before);
    CHECK_FALSE(std::filesystem::exists(box.path("run.ckpt.tmp")));
    CHECK(finished.json()["checksum"] == box.result(command + "5000")["checksum"]);
}

#ifdef MINOLAB_MPIEXEC

std::string on_ranks(int ranks) { return fmt::format("'{}' -n {} minolab ", MINOLAB_MPIEXEC, ranks); }

TEST_CASE("several ranks give the single process's result, once", "[mpi]") {
    Sandbox box;
    for (const std::string& command : kLongCommands) {
        INFO(command);
        const Finished finished = box.run(on_ranks(3) + command + " --json --threads 2");
        REQUIRE(finished.status == 0);
        CHECK(finished.json()["machine"]["ranks"] == 3);
        CHECK(without_timings(finished.json()) == without_timings(box.result(command)));
    }
    const std::string train = "train --size 4x5 --samples 10k --round 2";
    CHECK(without_timings(box.run(on_ranks(3) + train + " --json --threads 1").json()) ==
          without_timings(box.result(train)));
    const Finished refused = box.run(on_ranks(2) + "endure --bot nobody");
    CHECK(refused.status == 2);
    CHECK(refused.err.find("unknown bot") == refused.err.rfind("unknown bot"));
}

TEST_CASE("after a rank is killed the run resumes to the same result", "[mpi]") {
    Sandbox box;
    const std::string& command = kLongCommands[0];
    // Each rank leaves its process number behind.
    const std::string noting =
        fmt::format(R"('{}' -n 2 sh -c 'echo $$ > pid.${{PMI_RANK:-$OMPI_COMM_WORLD_RANK}}; exec minolab "$@"' sh )",
                    MINOLAB_MPIEXEC);
    Sandbox::Process process = box.start(noting + command + kSaving + " --isa scalar");
    for (int saves = 0; saves < 3; ++saves) box.wait_for_change("run.ckpt");
    REQUIRE(kill(std::stoi(box.read("pid.1")), SIGKILL) == 0);
    CHECK(process.wait().status != 0);

    const Finished resumed = box.run(on_ranks(2) + command + " --checkpoint run.ckpt --json");
    INFO(resumed.err);
    CHECK(resumed.err.find("resuming") != std::string::npos);
    CHECK(without_timings(resumed.json()) == without_timings(box.result(command)));
}

#endif

}  // namespace
}  // namespace minolab::test
