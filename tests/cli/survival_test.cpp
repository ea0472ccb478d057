// Survival figures against those measured elsewhere, and rerun.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

void check_overlap(const json& interval, double low, double high) {
    INFO(interval);
    CHECK(interval[0] < high);
    CHECK(interval[1] > low);
}

double half_width(const json& result) {
    return result["interval"][1].get<double>() / result["lines_per_death"].get<double>() - 1;
}

TEST_CASE("a direct count finishes its games and agrees with an independent simulator", "[long]") {
    Sandbox box;
    CHECK(box.result("survival --size 10x8 --deaths 1")["lines_per_death"] == 540);
    const json result = box.result("survival --size 10x8 --deaths 5000 --keep-deaths 0");
    CHECK(result["deaths"] == 5000);
    check_overlap(result["interval"], 432, 460);
    CHECK(half_width(box.result("survival --size 10x6 --precision 5%")) <= 0.05);
    CHECK(half_width(box.result("survival --size 10x6 --bot ai1 --precision 0.1")) <= 0.1);
}

TEST_CASE("a count that time cuts short includes the unfinished games", "[long]") {
    Sandbox box;
    const json result = box.result("survival --size 10x10 --time 300ms");
    CHECK(result["lines_per_death"] == result["lines"].get<double>() / result["deaths"].get<double>());
    CHECK(result["lines"].get<double>() * 2.5 == Approx(result["pieces"].get<double>()).epsilon(0.01));
}

TEST_CASE("intervals hold the mean of whole games when games age and many are unfinished", "[long]") {
    // Solid rows end every Block Battle game at much the same age, so deaths are far from Poisson.
    Sandbox box;
    const std::string game = " --rules blockbattle --moves drop";
    const json whole = box.result("survival --precision 0.005" + game);
    CHECK(whole["deaths"] < 5000);  // a steady rate would have needed 150,000
    for (const std::string command : {"endure --streams 2000 --lines 150k", "endure --streams 500 --lines 75k",
                                      "survival --method splitting --precision 0.02"}) {
        INFO(command);
        check_overlap(box.result(command + game)["interval"], whole["interval"][0], whole["interval"][1]);
    }
}

TEST_CASE("splitting agrees with the mdptetris simulator on a small board", "[long]") {
    Sandbox box;
    const json result = box.result("survival --size 10x10 --method splitting --precision 0.05");
    CHECK(half_width(result) <= 0.05);
    check_overlap(result["interval"], 2287 - 275, 2287 + 275);
    CHECK(result["ladder"].back()["level"] == "death");
    CHECK(1 / result["ladder"].back()["per_line"].get<double>() == Approx(result["lines_per_death"].get<double>()));
}

TEST_CASE("splitting agrees with a direct count with previews, deep search and garbage", "[long]") {
    Sandbox box;
    for (const std::string game :
         {"--size 10x5 --depth 2", "--size 6x6 --depth 3 --widths 3,2 --samples 2", "--size 10x12 --garbage-every 8"}) {
        INFO(game);
        const json direct = box.result("survival --deaths 2000 --keep-deaths 0 " + game)["interval"];
        check_overlap(box.result("survival --method splitting --precision 0.05 " + game)["interval"], direct[0],
                      direct[1]);
    }
}

TEST_CASE("splitting ends with a bound when the bot cannot die", "[long]") {
    Sandbox box;
    const json result = box.result("survival --method splitting --precision 0.1 --size 4x4 --piece-odds ITZSJL=0");
    CHECK(result["lines_per_death"].is_null());
    CHECK(result["interval"][0] > 1000);
}

TEST_CASE("a sweep by splitting ranks rows that a count could not", "[long]") {
    Sandbox box;
    const json rows =
        box.result("sweep --size 10x12 --depths 1 --bot dellacherie --bot dt20 --method splitting --pieces 6M")["rows"];
    CHECK(rows[0]["pareto"].is_boolean());
    CHECK(rows[1]["pareto"].is_boolean());
    CHECK(rows[1]["ratio"]["value"] > 1);
}

TEST_CASE("rerun repeats every kind of result, also one that time cut short") {
    Sandbox box;
    box.write("gone.toml", "[weights]\nholes = -4.123456789012\ncell_heights = -1\n");
    for (const std::string command :
         {"features --board '#.#.......' --bot dt20", "analyse --queue TS --depth 4", "analyse --bot kubisme --depth 3",
          "play --bot gone.toml --size 10x9 --piece-odds T=0.25", "endure --size 10x8 --streams 5 --time 100ms",
          "survival --size 10x6 --time 100ms", "survival --size 10x5 --method splitting --time 200ms",
          "sweep --size 10x5 --depths 1..3 --time 300ms"}) {
        INFO(command);
        box.result(command + " --out saved.json");
        if (command.starts_with("play")) std::filesystem::remove(box.path("gone.toml"));
        CHECK(box.result("rerun saved.json --threads 3")["matches"] == true);
    }
}

TEST_CASE("rerun exits with 1 on a mismatch, and with 2 on what it cannot repeat") {
    Sandbox box;
    const json saved = box.result("endure --lines 100");
    json changed = saved;
    changed["pieces"] = 7;
    box.write("changed.json", changed.dump());
    const Finished mismatch = box.run("minolab rerun changed.json --json");
    CHECK(mismatch.status == 1);
    CHECK(mismatch.json()["matches"] == false);
    CHECK(mismatch.json()["difference"].get<std::string>().starts_with("pieces is"));

    const auto check_refused = [&](const char* pointer, const json& value, const std::string& word) {
        changed = saved;
        changed[json::json_pointer(pointer)] = value;
        box.write("changed.json", changed.dump());
        box.check_refused("rerun changed.json", {"changed.json", word});
    };
    check_refused("/format", 2, "newer");
    check_refused("/config/streams", 0, "config.streams");
    check_refused("/config/rules/size", "99x99", "size");
    check_refused("/config/work", "much", "damaged");
    for (const char* command : {"report", "profile", "rerun", "watch"})
        check_refused("/command", command, "not one that can be repeated");
    box.write("bare.json", json{{"format", 1}, {"command", "endure"}, {"config", saved["config"]}}.dump());
    box.check_refused("rerun bare.json", {"no result to compare with"});
    box.write("cut.json", saved.dump().substr(0, 100));
    box.check_refused("rerun cut.json", {"cut.json", "cut off"});
    box.result("play --move-time 1ms --pieces 2 --out timed.json");
    box.check_refused("rerun timed.json", {"--move-time"});
}

}  // namespace
}  // namespace minolab::test
