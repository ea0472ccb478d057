// The profile command, with a script in the place of minolab-bench.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

TEST_CASE("profile lists neither --isa nor --threads, which it does not take") {
    Sandbox box;
    const std::string help = box.run("minolab profile --help").out;
    for (const std::string flag : {"--isa", "--threads"}) {
        CHECK(help.find(flag) == std::string::npos);
        box.check_refused("profile --json " + flag + " 1", {flag});
    }
    CHECK(help.find("--cores") != std::string::npos);
}

TEST_CASE("profile gathers whole rounds without their chatter, keeps part of a cut one, and says why one fails") {
    Sandbox box;
    std::filesystem::copy_file(MINOLAB_PROGRAM_FOLDER "/minolab", box.path("minolab"));
    const auto profile_with = [&](const std::string& ending, const std::string& options) {
        box.write("minolab-bench", R"(#!/bin/sh
echo chatter >&2
echo '{"context": {}, "benchmarks": ['
echo '{"name": "a", "real_time": 5, "cpu_time": 5, "time_unit": "ns"},'
)" + ending);
        std::filesystem::permissions(box.path("minolab-bench"), std::filesystem::perms::owner_all);
        return box.run("./minolab profile --json --rounds 2 " + options);
    };
    const Finished whole =
        profile_with(R"(echo '{"name": "b", "real_time": 7, "cpu_time": 7, "time_unit": "ns"}]}')", "");
    CHECK(whole.json()["benchmarks"].size() == 4);
    CHECK(whole.err.find("chatter") == std::string::npos);
    CHECK(profile_with("sleep 300", "--time 1s").json()["benchmarks"].size() == 1);
    CHECK(profile_with("exit 2", "").err.find("matches nothing") != std::string::npos);
    CHECK(profile_with("exit 3", "").err.find("status 3: chatter") != std::string::npos);
}

}  // namespace
}  // namespace minolab::test
