// Training, the files that it writes, and bots that name nets.
#include <filesystem>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

constexpr const char* kBriefTraining = "train --size 4x5 --preview 0 --samples 4k";

TEST_CASE("a trained net reaches 97% of the optimum of a solved board, with a preview and without", "[long]") {
    for (const std::string game : {" --size 4x6 --preview 0", " --size 4x5 --preview 1"}) {
        INFO(game);
        Sandbox box;
        const json trained = box.result("train --samples 600k --out-bot mine.toml" + game);
        const json exact = box.result("solve --bot mine.toml" + game)["bots"][0];
        CHECK(exact["share"] > 0.97);
        CHECK(trained["validation"]["lines_per_death"].get<double>() ==
              Approx(exact["lines"].get<double>()).epsilon(0.06));
        CHECK(trained["curve"].size() == 3);
        CHECK(trained["diverged"] == false);
    }
}

TEST_CASE("training gives the same net on every ISA and thread count, and through a checkpoint", "[long]") {
    Sandbox box;
    const std::string train = "train --size 5x13 --preview 1 --piece-odds S=2 --heights 13,6 --samples ";
    const json whole = without_timings(box.result(train + "20k --threads 1 --isa scalar"));
    for (const std::string& isa : box.result("info")["isas"].get<std::vector<std::string>>()) {
        INFO(isa);
        if (isa != "scalar")
            CHECK(without_timings(box.result(train + std::string("20k --threads 3 --isa ").append(isa))) == whole);
    }
    box.result(train + "6k --checkpoint run.ckpt");
    CHECK(without_timings(box.result(train + "20k --checkpoint run.ckpt")) == whole);
    box.check_refused(train + "6k --checkpoint run.ckpt", {"already past"});
}

TEST_CASE("training that time ends is validated, repeats, and is drawn") {
    Sandbox box;
    const json result = box.result("train --size 4x4 --preview 0 --time 200ms --out saved.json --report page.html");
    CHECK(result["validation"]["interval"][0] > 0);
    CHECK(box.result("rerun saved.json --threads 3")["matches"] == true);
    CHECK(box.read("page.html").find("Learning curve") != std::string::npos);
}

TEST_CASE("training that diverges says so, and never saves a worse net over a better one", "[long]") {
    Sandbox box;
    const std::string train = "train --size 6x6 --preview 0 ";
    const json good = box.result(train + "--samples 200k --out-bot mine.toml");
    const std::string net = box.read("mine.safetensors");

    const Finished wild = box.run("minolab " + train + "--samples 60k --rate 10 --out-bot mine.toml --json");
    CHECK(wild.json()["diverged"] == true);
    CHECK(wild.err.find("diverged") != std::string::npos);
    CHECK(wild.err.find("mine-2.toml") != std::string::npos);
    CHECK((box.read("mine.safetensors") == net));
    CHECK(box.run("minolab play --size 6x6 --bot mine-2.toml").status == 0);

    const json spoilt = box.result(train + "--bot mine.toml --samples 60k --rate 10 --out-bot again.toml");
    CHECK(spoilt["net"]["samples"] == 0);
    CHECK((box.read("again.safetensors") == net));
    // A better net does take a worse one's place.
    box.result(train + "--samples 200k --out-bot mine-2.toml");
    CHECK((box.read("mine-2.safetensors") == net));
}

TEST_CASE("a result names the net that it needs, and finds it beside itself") {
    Sandbox box;
    std::filesystem::create_directory(box.path("bots"));
    const std::string crc = box.result(kBriefTraining + std::string(" --out-bot bots/mine.toml"))["net"]["crc32"];
    const json played = box.result("play --size 4x5 --bot bots/mine.toml --depth 3 --out saved.json");
    CHECK(played["config"]["bot"]["net"][0] == json{{"file", "bots/mine.safetensors"}, {"crc32", crc}});
    box.check_refused("play --bot bots/mine.toml", {"4 wide", "--size"});
    box.check_refused(kBriefTraining + std::string(" --bot bots/mine.toml --out-bot bots/mine.other"),
                      {"would overwrite"});

    std::filesystem::rename(box.path("bots/mine.safetensors"), box.path("away"));
    box.check_refused("rerun saved.json", {"bots/mine.safetensors", crc, "not there"});
    box.check_refused("play --size 4x5 --bot bots/mine.toml", {"mine.toml:2", "cannot read"});
    box.write("bots/mine.safetensors", box.read("away").substr(0, 5000));
    box.check_refused("rerun saved.json", {crc, "now has"});
    box.check_refused("play --size 4x5 --bot bots/mine.toml", {"mine.safetensors", "cut short"});
    std::filesystem::resize_file(box.path("bots/mine.safetensors"), 65 << 20);
    box.check_refused("play --size 4x5 --bot bots/mine.toml", {"limit of 64 MiB"});
    std::filesystem::remove(box.path("bots/mine.safetensors"));
    std::filesystem::rename(box.path("away"), box.path("mine.safetensors"));
    CHECK(box.result("rerun saved.json")["matches"] == true);
}

TEST_CASE("a net scores beside a bot's terms, under any searcher and rules") {
    Sandbox box;
    box.write("alone.toml", "net = \"mino-net-tall\"\n");
    box.write("both.toml", "net = \"mino-net-tall\"\nnet_weight = 3\n[weights]\nholes = -2\n");
    const std::string board = " --board '##......../.########./.#.#####.#'";
    const double safety = box.result("features --bot alone.toml" + board)["score"];
    CHECK(safety > 10);
    CHECK(box.result("features --bot both.toml" + board)["score"].get<double>() ==
          Approx(3 * safety - 2 * 4).margin(0.001));
    for (const std::string options :
         {"", "--search kubisme --depth 2", "--rules blockbattle", "--hold on --depth 2 --widths 2"}) {
        INFO(options);
        CHECK(box.result("play --bot alone.toml --pieces 60 " + options)["lines"] >= 18);
    }
    box.write("two.toml", "net = [\"mino-net-low\", \"mino-net-tall\"]\nnet_weight = [5, 2]\n");
    CHECK(box.result("features --bot two.toml" + board)["score"].get<double>() == Approx(2 * safety).margin(0.001));
    box.write("two.toml", "net = \"mino-net-low\"\nnet_weight = [5, 2]\n");
    box.check_refused("play --bot two.toml", {"two.toml:2", "one for each net"});
    box.check_refused("play --bot alone.toml --search focused", {"needs weights"});
}

TEST_CASE("what training and the focused search cannot do is refused with the cure") {
    Sandbox box;
    box.check_refused("play --search focused", {"needs a net", "mino-net"});
    box.check_refused("play --bot mino-net --hold on", {"a hold", "--search expectimax"});
    box.check_refused("play --bot mino-net --samples 3", {"--samples"});
    box.check_refused("play --bot kubisme --sampling corrected", {"--sampling corrected"});
    box.check_refused("train --rules guideline", {"classic"});
    box.check_refused("train --bot optimal --size 4x4", {"weights"});
    box.check_refused("train --units 64", {"--units", "2 numbers"});
    box.check_refused("train --bot mino-net --units 128,32", {"--units"});
    box.check_refused("train --out-bot nowhere/mine.toml", {"cannot write"});
    box.check_refused("train --out-bot mine.safetensors", {"would overwrite"});
}

TEST_CASE("analyse gives the line that it plans for the known pieces") {
    // By hand: two Os, in columns 6 and 8, empty the board.
    Sandbox box;
    for (const std::string bot : {"mino-net", "dellacherie", "dellacherie@search=kubisme"}) {
        INFO(bot);
        const json result = box.result(
            "analyse --rules classic --size 10x4 --board '######..../######....' --queue OO --depth 3 --bot " + bot);
        REQUIRE(result["line"].size() == 2);
        CHECK(result["line"][0] == result["move"]);
        CHECK(result["line"][0]["cells"][0][0].get<int>() + result["line"][1]["cells"][0][0].get<int>() == 6 + 8);
    }
    CHECK(box.result("analyse --queue OIT --depth 2")["line"].size() == 2);
}

}  // namespace
}  // namespace minolab::test
