// What is kept of a death, who judges it, and where it can be seen.
#include <fmt/format.h>

#include "experiments/formats/board_text.hpp"
#include "experiments/live/watch/replay_show.hpp"
#include "experiments/live/watch/viewer.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

int height_at(const json& step) {
    const std::string board = step["board"];
    return board.empty() ? 0 : static_cast<int>(std::ranges::count(board, '/')) + 1;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
    return count;
}

TEST_CASE("a death is kept from the last board that fills at most a third of the field") {
    Sandbox box;
    // Greedy classic games are played in runs of moves, and the others move by move.
    for (const std::string game : {"--size 10x9", "--size 10x9 --garbage-every 12"}) {
        INFO(game);
        const json deaths = box.result("endure --lines 12k --keep-deaths 6 " + game)["death_records"];
        REQUIRE(deaths.size() == 6);
        for (const json& death : deaths) {
            const json& steps = death["steps"];
            CHECK(death["from_calm"] == true);
            CHECK(height_at(steps[0]) <= 3);
            CHECK(std::all_of(steps.begin() + 1, steps.end(), [](const json& step) { return height_at(step) > 3; }));
        }
        const auto before = deaths[0]["piece_number"].get<std::size_t>() - deaths[0]["steps"].size();
        CHECK(deaths[0]["steps"][0]["board"] == box.result(fmt::format("play --pieces {} {}", before, game))["board"]);
    }
}

TEST_CASE("a game that is never calm again keeps its last 256 moves") {
    Sandbox box;
    // From move 2,800 on, seven solid rows alone are over a third of the field.
    const std::string game = " --size 10x20 --bot dt20 --solid-row-every 400";
    const json death = box.result("survival --deaths 1" + game)["death_records"][0];
    const std::size_t last = death["piece_number"];
    REQUIRE(last > 2800 + 1024);
    CHECK(death["from_calm"] == false);
    REQUIRE(death["steps"].size() == 256);
    const json then = box.result(fmt::format("play --pieces {}{}", last - 256, game));
    CHECK(death["steps"][0]["board"] == then["board"]);
    CHECK(death["steps"][0]["counters"]["solid_rows"] == then["solid_rows"]);
}

TEST_CASE("a long climb is kept whole unless very many deaths are to be kept") {
    Sandbox box;
    const std::string command = "survival --garbage-every 12 --deaths 8 --keep-deaths ";
    const auto longest = [&](const std::string& kept) {
        const json deaths = box.result(command + kept)["death_records"];
        return *std::max_element(deaths.begin(), deaths.end(),
                                 [](const json& a, const json& b) { return a["steps"].size() < b["steps"].size(); });
    };
    const json whole = longest("8");
    CHECK(whole["steps"].size() > 256);
    CHECK(height_at(whole["steps"][0]) <= 6);
    CHECK(longest("10000")["steps"].size() == 32);
}

TEST_CASE("kept deaths are the same on any ISA and thread count and over a resume in mid-climb") {
    Sandbox box;
    const std::string command = "endure --size 10x12 --garbage-every 8 --streams 5 --keep-deaths 12 --lines ";
    box.result(command + "120 --checkpoint run.ckpt --isa scalar --threads 1");
    box.result("resume run.ckpt --lines 333 --threads 3");
    const json deaths = box.result("resume run.ckpt --lines 3000 --threads 2")["death_records"];
    CHECK(deaths.size() == 12);
    CHECK(deaths == box.result(command + "3000")["death_records"]);
}

TEST_CASE("the judge marks the move that analyse prices highest") {
    Sandbox box;
    const std::string game = " --size 4x5 --preview 0";
    const json result = box.result("survival --deaths 1 --bot dt10 --judge optimal --out run.json" + game);
    CHECK(result["unit"] == "lines");
    const json& death = result["death_records"][0];
    std::vector<double> losses;
    for (const json& step : death["steps"]) {
        const json analysis =
            box.result(fmt::format("analyse --bot optimal --board '{}' --queue {}{}", step["board"].get<std::string>(),
                                   step["queue"].get<std::string>(), game));
        double& loss = losses.emplace_back(0);
        for (const json& move : analysis["candidates"]) {
            if (move["cells"] == step["cells"]) loss = analysis["value"].get<double>() - move["value"].get<double>();
        }
        CHECK(step["loss"].get<double>() == Approx(loss).margin(1e-4));
    }
    REQUIRE(std::ranges::max(losses) > 0.01);
    CHECK(death["worst"]["step"] == std::ranges::max_element(losses) - losses.begin());
    CHECK(box.result("rerun run.json")["matches"] == true);
}

TEST_CASE("a bot that samples and holds finds no fault with its own deaths") {
    Sandbox box;
    const std::string bot = "dt10@depth=3@widths=99,3@samples=2";
    const json deaths =
        box.result(fmt::format("survival --deaths 3 --size 6x6 --preview 0 --hold on --randomiser 7-bag "
                               "--garbage-every 3 --bot {0} --judge {0}",
                               bot))["death_records"];
    REQUIRE(deaths.size() == 3);
    for (const json& death : deaths) CHECK(death.at("worst").is_null());
}

TEST_CASE("watch steps through any kept death and finds its worst move") {
    Sandbox box;
    const json result = box.result(
        "survival --rules classic --size 8x9 --hold on --garbage-every 6 --solid-row-every 25 --bot ai1 --deaths 3 "
        "--judge "
        "dt20@depth=2 --out run.json");
    const json& death = result["death_records"][2];
    watch::ReplayShow replay(box.path("run.json"), 3, 1);
    for (const json& step : death["steps"]) {
        const watch::Well well = replay.scene().seats[0].well;
        CHECK(step["board"] == board_text(well.board(), well.width()));
        CHECK(well.solid_rows == step.value(json::json_pointer("/counters/solid_rows"), 0));
        if (!step.contains("note")) {
            const watch::SeatScene seat = replay.scene().seats[0];
            CHECK(step.value("held", "") == (seat.held ? std::string(1, letter_of(*seat.held)) : ""));
            CHECK(step["queue"].get<std::string>().at(1) == letter_of(seat.previews.at(0)));
        }
        replay.press(watch::kRightKey);
    }
    CHECK(replay.scene().seats[0].banner == "GAME OVER");
    CHECK(replay.scene().seats[0].figures[2].second == death["game_lines"].dump());
    watch::Viewer viewer(replay, {});
    viewer.press('w');
    viewer.pass(60, seconds_from_now(60));  // it stays there, to be looked at
    const watch::SeatScene worst = replay.scene().seats[0];
    CHECK(occurrences(worst.note, "lost most") == 1);
    CHECK(death["steps"][death["worst"]["step"].get<std::size_t>()]["board"] == board_text(worst.well.board(), 8));
}

TEST_CASE("the page replays each kept death and a judge given later marks them") {
    Sandbox box;
    box.result("survival --size 10x6 --bot ai1 --deaths 5 --checkpoint run.ckpt --report plain.html");
    CHECK(occurrences(box.read("plain.html"), "<div class=\"replay\"") == 5);
    CHECK(occurrences(box.read("plain.html"), "lost most: ") == 0);
    box.result("report run.ckpt --judge dt20@depth=2 --game 4");
    const std::string page = box.read("report.html");
    CHECK(occurrences(page, "lost most: ") == 5);
    CHECK(page.find("Death 4.") < page.find("Death 1."));
}

TEST_CASE("deaths that version 0.1.0 kept repeat and replay and can be judged") {
    Sandbox box;
    std::filesystem::copy(MINOLAB_SOURCE_FOLDER "/tests/saved/deaths-result.json", box.path("old.json"));
    CHECK(box.result("rerun old.json")["matches"] == true);
    box.result("report old.json --judge dt20@depth=2");
    CHECK(occurrences(box.read("report.html"), "lost most: ") == 2);
    json changed = json::parse(box.read("old.json"));
    changed["death_records"][1]["steps"].back()["board"] = "#########.";
    box.write("changed.json", changed.dump());
    CHECK(box.run("minolab rerun changed.json").status == 1);
}

TEST_CASE("a judge or a death that cannot be had is refused with the cause") {
    Sandbox box;
    box.result("survival --size 10x5 --deaths 2 --out run.json");
    box.result("endure --lines 10 --out alive.json");
    box.check_refused("watch run.json --game 3", {"--game", "1 to 2"});
    box.check_refused("watch alive.json", {"alive.json", "no death"});
    box.check_refused("report alive.json --judge dt20", {"--judge", "no file"});
    box.check_refused("report run.json --judge dummy", {"--judge", "no values"});
    box.check_refused("survival --method guided --judge dt20", {"--judge", "direct"});
    json damaged = json::parse(box.read("run.json"));
    damaged["death_records"][0]["steps"][0]["cells"][0] = {9, 60};
    box.write("damaged.json", damaged.dump());
    box.check_refused("report damaged.json --judge dt20", {"damaged.json", "damaged,"});
    box.check_refused("watch damaged.json", {"damaged.json", "damaged:"});
}

}  // namespace
}  // namespace minolab::test
