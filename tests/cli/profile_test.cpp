// The commands for those who profile. A script stands in for minolab-bench.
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

std::vector<std::string> names_in(const nlohmann::json& rows) {
    std::vector<std::string> names;
    for (const nlohmann::json& row : rows) names.push_back(row["name"]);
    return names;
}

TEST_CASE("the profile of a bot lists its kernels and features, whose shares make up the whole") {
    Sandbox box;
    box.write("mine.toml", "rules = 'guideline'\n[weights]\nholes = -3\nlanding_height = -1\nparity = -1\n");
    const nlohmann::json result = box.result("profile --bot mine.toml@depth=2 --rounds 2 --time 1s --report page.html");
    CHECK_THAT(names_in(result["kernels"]),
               Catch::Matchers::Contains(std::vector<std::string>{"rank_drops", "land", "search"}));
    double sum = 0;
    for (const nlohmann::json& kernel : result["kernels"]) sum += kernel["share"].get<double>();
    CHECK(sum == Approx(1));
    for (const std::string& name : names_in(result["features"]))
        CHECK((name == "holes" || name == "landing_height" || name == "parity"));
    CHECK(box.read("page.html").find("rank_drops") != std::string::npos);

    box.check_refused("profile --json --depth 3", {"--depth", "--bot"});
    box.check_refused("profile --bot mino --filter last_ply", {"--filter"});
}

TEST_CASE("compare names the differences beyond the noise first, and the largest of them first") {
    Sandbox box;
    const auto save = [&](const std::string& file, const std::map<std::string, std::vector<double>>& times) {
        nlohmann::json benchmarks;
        for (const auto& [name, runs] : times) {
            for (const double time : runs)
                benchmarks.push_back({{"name", name}, {"real_time", time}, {"cpu_time", time}, {"time_unit", "ns"}});
        }
        box.write(file, nlohmann::json{{"benchmarks", benchmarks}}.dump());
    };
    save("old.json",
         {{"a_noisy", {10, 90, 30}}, {"b_slower", {100, 101, 99}}, {"c_faster", {100, 101, 99}}, {"gone", {1, 1}}});
    save("new.json", {{"a_noisy", {900, 40, 200}}, {"b_slower", {150, 151, 149}}, {"c_faster", {25, 25.2, 24.8}}});
    const nlohmann::json rows = box.result("compare old.json new.json")["rows"];
    REQUIRE(names_in(rows) == std::vector<std::string>{"c_faster", "b_slower", "a_noisy"});
    CHECK(rows[0]["ratio"].get<double>() == Approx(0.25).epsilon(0.001));
    CHECK(rows[1]["verdict"] == "slower");
    CHECK(rows[2]["verdict"] == "within the noise");
    CHECK(box.run("minolab compare old.json new.json").out.find("Slower: b_slower (1.5 times as long)") !=
          std::string::npos);

    box.write("other.json", "{}");
    box.check_refused("compare old.json", {"two profiles"});
    box.check_refused("compare old.json other.json", {"other.json"});
    box.check_refused("compare missing.json new.json", {"missing.json"});
}

TEST_CASE("info marks the features that have no vector form") {
    Sandbox box;
    CHECK(box.result("info")["scalar_features"] == nlohmann::json{"parity", "wall_distance"});
    CHECK(box.run("minolab info | grep -E '^(parity|holes) ' | awk '{print $3}'").out == "tracked\nscalar\n");
}

TEST_CASE("endure tells the evaluations that it counted from those that it really did") {
    Sandbox box;
    const nlohmann::json greedy = box.result("endure --lines 100");
    CHECK(greedy["machine"]["evaluations_done"] == greedy["evaluations"]);
    const nlohmann::json merged = box.result("endure --lines 10 --rules guideline --depth 5");
    CHECK(merged["machine"]["evaluations_done"] < merged["evaluations"]);
}

}  // namespace
}  // namespace minolab::test
