// Each command as a user runs it.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using nlohmann::json;

bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST_CASE("info lists what is offered, and prints a bot file that plays as the built-in does") {
    Sandbox box;
    const json info = box.result("info --threads 3 --isa scalar");
    CHECK(info["format"] == 1);
    CHECK(info["isa"] == "scalar");
    CHECK(info["threads"] == 3);
    CHECK(std::ranges::count(info["bots"], json("el-tetris")) == 1);
    CHECK(std::ranges::count(info["features"], json("well_sum")) == 1);
    CHECK(box.run("taskset -c \"$(taskset -pc $$ | sed 's/.*[ ,-]//')\" minolab info --json").json()["threads"] == 1);

    box.write("my bot@home.toml", box.run("minolab info --bot BCTS").out);
    const json game = box.result("play --size 10x8 --bot 'my bot@home.toml'");
    CHECK(game["lines"] == 898);
    CHECK(game["pieces"] == 2262);
    CHECK(game["died"] == true);
}

TEST_CASE("features gives a board's known features and each term's share") {
    Sandbox box;
    box.write("b.txt", "\xEF\xBB\xBF...#......\r\n..###...#.\r\n#.#.#..##.\r\n#...##.###\r\n##.####.##\r\n");
    const json result = box.result("features --board-file b.txt --bot dellacherie");
    CHECK(result["features"]["row_transitions"] == 56);
    CHECK(result["features"]["column_height[3]"] == 5);
    CHECK(result["score"] == -56 - 16 - 4 * 5 - 10);
    CHECK(result["terms"][2] == json{{"name", "holes"}, {"value", 5}, {"share", -20}});
}

TEST_CASE("analyse finds the known move, counts every placement and draws the board") {
    Sandbox box;
    const std::string position = "analyse --board '##......../###..#..#./#########./#########.' --queue i";
    const json result = box.result(position);
    CHECK(result["value"] == -49.5);
    CHECK(result["move"]["cells"] == json::parse("[[9,0],[9,1],[9,2],[9,3]]"));
    CHECK(result["candidates"].size() == 17);
    CHECK(mentions(box.run("minolab " + position).out, "|##.......@|\n|###..#..#@|\n"));

    const json depths = box.result("analyze --queue OI --exact --depth 3")["depths"];
    CHECK(depths[0]["evaluations"] == 9);
    CHECK(depths[1]["evaluations"] == 9 + (9 + 9 * 17));
    CHECK(depths[2]["evaluations"] == 9 + 2 * (9 + 9 * 17) + 9 * 17 * 162);

    const json lost = box.result("analyse --size 4x4 --board '.#.#/#.#./.#.#/#.#.' --queue O --death=-77");
    CHECK(lost["move"].is_null());
    CHECK(lost["value"] == -77);
}

TEST_CASE("play starts from a board and a queue") {
    Sandbox box;
    const json game = box.result("play --board '#########./#########./#########./#########.' --queue I --pieces 1");
    CHECK(game["lines"] == 4);
    CHECK(game["board"].get<std::string>().empty());
    CHECK(box.result("play --pieces 100000")["lines"] == 39'999);  // as a separate bitboard program gives
    CHECK(box.result("play --rules classic-after --size 10x6 --seed 3")["pieces"] == 89);
    CHECK(box.result("play --bot ai4 --pieces 3")["config"]["rules"]["size"] == "12x22");
}

TEST_CASE("options override a bot's file, attached ones override both, and a budget lifts the depth") {
    Sandbox box;
    const auto search = [&](const std::string& options) {
        return box.result("analyse " + options)["config"]["bot"]["search"];
    };
    CHECK(search("--bot ai4")["depth"] == 2);
    CHECK(search("--bot ai4 --depth 3")["widths"] == json::parse(R"(["all",4,2,2,1])"));
    CHECK(search("--bot ai4@depth=1@widths=8,4 --depth 3")["depth"] == 1);
    CHECK(search("--bot ai4 --nodes 10k")["depth"] == 12);
    CHECK(box.result("analyse --move-time 5ms")["repeatable"] == false);
}

TEST_CASE("rounded weights are warned of and shown") {
    Sandbox box;
    const Finished finished = box.run("minolab play --bot el-tetris --pieces 10 --json");
    CHECK(mentions(finished.err, "rounded"));
    const double used = finished.json()["config"]["bot"]["weights"]["holes"];
    CHECK(used != -7.899265427351652);
    CHECK(used == Approx(-7.899265427351652).margin(1e-4));
}

TEST_CASE("endure counts what the games on its streams did") {
    Sandbox box;
    // Seed 1 on 10x8 dies at piece 1368 with 540 lines, and the stream then goes on.
    const json result = box.result("endure --size 10x8 --lines 541");
    CHECK(result["deaths"] == 1);
    CHECK(result["longest_game"] == 540);
    const json& record = result["death_records"][0];
    CHECK(record["piece_number"] == 1368);
    const json& fatal = record["steps"].back();
    CHECK(fatal["board"] == box.result("play --size 10x8")["board"]);
    const json& first = record["steps"][0];
    const auto analyse = [&](const json& step) {
        return box.result(fmt::format("analyse --size 10x8 --board '{}' --queue {}", step["board"].get<std::string>(),
                                      step["queue"].get<std::string>()))["move"];
    };
    CHECK(analyse(fatal).is_null());
    CHECK(analyse(first)["cells"] == first["cells"]);

    const json many = box.result("endure --size 10x8 --lines 20003 --streams 100 --keep-deaths 5");
    CHECK(many["death_records"].size() == 5);
    int lines = 0;
    int moves = 0;
    for (int rows = 0; rows <= 4; ++rows) lines += rows * many["clears"][rows].get<int>();
    for (const json& count : many["heights"]) moves += count.get<int>();
    CHECK(many["lines"] == lines);
    CHECK(lines >= 20'003);
    CHECK(lines <= 20'003 + 3 * 100);
    CHECK(many["pieces"] == moves + many["deaths"].get<int>());
    CHECK(many["empty_boards"] == many["heights"][0]);
}

TEST_CASE("stream 1 has the seed's first output, and the first stream takes the remainder") {
    Sandbox box;
    const json both = box.result("endure --lines 2001 --streams 2");
    const json first = box.result("endure --lines 1001");
    const json second = box.result(fmt::format("endure --lines 1000 --seed {}", 0x910A2DEC89025CC1));
    for (const char* key : {"lines", "pieces", "evaluations"})
        CHECK(both[key] == first[key].get<int>() + second[key].get<int>());
}

TEST_CASE("the mean height and holes are those of the boards that the moves left") {
    Sandbox box;
    const std::string game = "--garbage-every 4 --bot ai1 ";
    double heights = 0;
    double holes = 0;
    for (int pieces = 1; pieces <= 12; ++pieces) {
        const std::string board = box.result(fmt::format("play {}--pieces {}", game, pieces))["board"];
        const json features = box.result(fmt::format("features {}--board '{}'", game, board))["features"];
        heights += features["max_height"].get<double>();
        holes += features["holes"].get<double>();
    }
    const json row = box.result("sweep " + game + "--depths 1 --pieces 12")["rows"][0];
    CHECK(holes > 0);
    CHECK(row["mean_height"] == heights / 12);
    CHECK(row["mean_holes"] == holes / 12);
}

TEST_CASE("a bot that clears nothing is an error, not a hang") {
    Sandbox box;
    // Squares cannot fill a row of five.
    const Finished finished = box.run("minolab endure --size 5x8 --piece-odds ITZSJL=0 --lines 10");
    CHECK(finished.status == 1);
    CHECK(mentions(finished.err, "no line in 1,000,000 pieces"));
}

TEST_CASE("results are identical on every ISA and number of threads", "[long]") {
    Sandbox box;
    for (const std::string command :
         {"endure --size 10x7 --lines 20k --streams 150 --bot dt20 --garbage-every 50",
          "play --depth 6 --pieces 8 --blend 0.5 --piece-odds T=0.5,S=2", "analyse --queue OI --exact --depth 4",
          "sweep --size 10x4 --depths 1..4 --deaths 12 --nodes 3000"}) {
        const json expected = without_timings(box.result(command + " --isa scalar --threads 1"));
        const json isas = box.result("info")["isas"];
        for (int threads = 2; const json& isa : isas) {
            const json result =
                box.result(fmt::format("{} --isa {} --threads {}", command, isa.get<std::string>(), threads++));
            CHECK(result["machine"]["isa"] == isa);
            CHECK(without_timings(result) == expected);
        }
    }
}

TEST_CASE("a sweep has a row for each combination, with its plies, front and ratios", "[long]") {
    Sandbox box;
    const json rows = box.result(
        "sweep --size 10x4 --depths 1..2 --preview 0 --preview 1 --bot dellacherie --bot dt10 --deaths 60")["rows"];
    REQUIRE(rows.size() == 8);
    CHECK(rows[1]["plies"] == json{"known", "chance"});
    CHECK(rows[3]["plies"] == json{"known", "known"});
    CHECK(rows[7]["label"] == "dt10@preview=1@depth=2");
    CHECK(rows[0]["lines"] == rows[2]["lines"]);  // the same pieces, and depth 1 ignores the preview
    CHECK(rows[3]["ratio"]["value"] ==
          rows[3]["lines_per_death"].get<double>() / rows[0]["lines_per_death"].get<double>());
    CHECK(rows[3]["ratio"]["interval"][0] > 1);
    for (const json& row : rows) {
        CHECK(row["deaths"] == 60);
        const bool is_beaten = std::ranges::any_of(rows, [&](const json& other) {
            return other["ms_per_move"] < row["ms_per_move"] && other["lines_per_death"] >= row["lines_per_death"];
        });
        CHECK(row["pareto"] == !is_beaten);
    }
}

TEST_CASE("a row with too few deaths is unranked, with its bound and a way to get more") {
    Sandbox box;
    const json row = box.result("sweep --depths 2 --pieces 50")["rows"][0];
    CHECK(row["pareto"].is_null());
    CHECK(row["lines_per_death"].is_null());
    CHECK(row["interval"][0].get<double>() == Approx(row["lines"].get<double>() / 3.68888));
    CHECK(row["interval"][1].is_null());
    CHECK(row["evaluations_per_move"] == box.result("play --depth 2 --pieces 50")["evaluations"].get<double>() / 50);
    const std::string text = box.run("minolab sweep --depths 2 --pieces 50").out;
    CHECK(mentions(text, "unranked, needs over"));
    CHECK(mentions(text, "--size 10x5"));
}

TEST_CASE("a bot's name stays text in CSV and on the terminal") {
    Sandbox box;
    box.write("odd.toml", "name = \"=1+1,\\\"x\\u001b[2J\"\n[weights]\nholes = -1\n");
    const std::string command = "minolab sweep --bot odd.toml --depths 1 --pieces 5";
    const std::string csv = box.run(command + " --csv").out;
    CHECK(csv.starts_with("label,bot,depth,"));
    CHECK(mentions(csv, "\n\"'=1+1,\"\"x"));
    CHECK_FALSE(mentions(box.run(command).out, "\x1b"));
}

TEST_CASE("each command has help with examples, and --out saves what --json prints") {
    Sandbox box;
    for (const char* command : {"info", "features", "analyse", "play", "endure", "survival", "sweep", "rerun"}) {
        const Finished help = box.run(fmt::format("minolab {} --help", command));
        CHECK(help.status == 0);
        CHECK(mentions(help.out, fmt::format("Examples:\n  minolab {}", command)));
    }
    const json printed = box.result("play --pieces 5 --out saved.json");
    CHECK(json::parse(box.read("saved.json")) == printed);
    CHECK(box.run("minolab play --pieces 5 >/dev/full").status == 1);
}

TEST_CASE("an attached switch is on or off as it says, whatever the command line says") {
    Sandbox box;
    const auto widths = [&](const std::string& options) {
        return box.result("analyse " + options)["config"]["bot"]["search"]["widths"].dump();
    };
    for (const char* on : {"--bot dt20@exact", "--bot dt20@exact=on", "--exact"}) CHECK(widths(on) == R"(["all"])");
    for (const char* off : {"--bot dt20@exact=off", "--bot dt20@exact=OFF --exact"})
        CHECK(widths(off) == "[8,4,2,2,1]");
    CHECK(widths("--bot dt20@exact=off@widths=3") == "[3]");
    box.check_refused("analyse --bot dt20@exact=7", {"@exact", "on"});
}

TEST_CASE("a bot that takes hidden rows as room is warned of, with the rules that it is for") {
    Sandbox box;
    for (const std::string bot : {"kubisme", "kubisme-v83", "mino-versus"}) {
        const std::string play = "minolab play --pieces 1 --depth 1 --bot " + bot;
        const std::string warning = box.run(play + " --rules guideline").err;
        CHECK(warning.find("40 rows") != std::string::npos);
        CHECK(warning.find("--rules blockbattle") != std::string::npos);
        CHECK(box.run(play).err.empty());
    }
    CHECK(box.run("minolab play --pieces 1 --rules guideline --bot dt20").err.empty());
}

}  // namespace
}  // namespace minolab::test
