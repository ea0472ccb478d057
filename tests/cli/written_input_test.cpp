// Files as editors save them, and the limits on them.
#include <algorithm>
#include <cctype>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

std::string with_each(const std::string& text, char from, const std::string& to) {
    std::string changed;
    for (const char c : text) changed += c == from ? to : std::string(1, c);
    return changed;
}

std::string times(int count, const std::string& text) {
    std::string repeated;
    while (count-- > 0) repeated += text;
    return repeated;
}

/// The text is ASCII.
std::string as_utf16(const std::string& text, bool is_big_endian) {
    std::string bytes;
    for (const char c : text) bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

std::vector<std::string> ways_to_save(const std::string& text) {
    const std::string windows = with_each(text, '\n', "\r\n");
    return {windows,
            with_each(text, '\n', "\r"),
            "\xEF\xBB\xBF" + text,
            "\xFF\xFE" + as_utf16(windows, false),
            "\xFE\xFF" + as_utf16(text, true),
            as_utf16(text, false),
            "\n \n" + with_each(text, '\n', " \t\n\n\t")};
}

TEST_CASE("a file gives the same result however it was saved, wherever it lies, and in any locale") {
    struct Sample {
        std::string command;
        std::string text;
    };
    const Sample sample = GENERATE(
        Sample{"play --pieces 30 --bot",
               "resigns = false\n[weights]\nholes = -4.5\nlanding_height = -1\n[search]\nsampling = 'ply'\n"},
        Sample{"play --pieces 30 --bot", "0 -1 2\n1 -1.5e0\n5 -4\n"},
        Sample{"play --pieces 30 --rules", "size = '8x9'\nhold = true\nrandomiser = '7-bag'\n"},
        Sample{"features --board-file", "x.......t.\nxx.xxxxttt\n"}, Sample{"analyse --queue-file", "t s\nz i\n"});
    INFO(sample.text);
    Sandbox box;
    box.write("saved.txt", sample.text);
    const nlohmann::json expected = without_timings(box.result(sample.command + " saved.txt"));

    std::vector<std::string> ways = ways_to_save(sample.text);
    ways.push_back(with_each(sample.text, ' ', "\t"));
    ways.push_back(with_each(sample.text, ' ', "\u00A0"));
    for (char& c : ways.emplace_back(sample.text)) c = static_cast<char>(std::toupper(c));
    std::filesystem::create_directory(box.path("mes données"));
    for (const std::string& way : ways) {
        INFO(way);
        box.write("mes données/saved.txt", way);
        const Finished done =
            box.run("env LC_ALL=de_DE.UTF-8 minolab " + sample.command + " 'mes données/saved.txt' --json");
        REQUIRE(done.err.empty());
        CHECK(without_timings(done.json()) == expected);
    }
}

TEST_CASE("a result repeats and is drawn however it was saved") {
    Sandbox box;
    box.result("play --pieces 20 --out result.json");
    for (const std::string& way : ways_to_save(box.read("result.json"))) {
        box.write("résultat 2.json", way);
        CHECK(box.result("rerun 'résultat 2.json'")["matches"] == true);
        CHECK(box.run("minolab report 'résultat 2.json'").status == 0);
    }
}

TEST_CASE("a board may have walls, a floor, and gaps between its cells") {
    Sandbox box;
    for (const char* text : {"|#   |\n|## #|\n+----+", "┌────┐\n│    │\n│X___│\n│XX_X│\n└────┘", "1,0,0,0\n1,1,0,1",
                             "| J . . . |\n| J\tJ\t.\tI |\n==========="}) {
        box.write("board.txt", text);
        CHECK(box.result("features --size 4x4 --board-file board.txt")["board"] == "#.../##.#");
    }
}

TEST_CASE("what could be read in two ways is refused with the cause") {
    Sandbox box;
    box.check_refused("features --size 4x4 --board '##...#/###.##'", {"walls", "--size 6x4"});
    box.check_refused("features --size 4x4 --board '#.../----/##.#'", {"row 2"});
    box.check_refused("endure --lines 5.000", {"decimals or thousands"});
    box.check_refused("endure --lines 0,500", {"comma"});
    box.check_refused("endure --time 1,5s", {"decimal point"});
    box.write("weights.dat", "0 -1 1\n5 -4,5\n");
    box.check_refused("play --bot weights.dat", {"weights.dat:2", "decimal point"});
    box.write("bot.toml", "# caf\xE9\nname = “mine”\n");
    box.check_refused("play --bot bot.toml", {"bot.toml:2", "curly"});
    box.write("bot.toml", "name = 'caf\xE9'\n");
    box.check_refused("play --bot bot.toml", {"bot.toml:1", "save the file as UTF-8"});
}

TEST_CASE("input past a limit is refused with the limit") {
    Sandbox box;
    const auto check_file = [&](const std::string& command, const std::string& text, const std::string& limit) {
        box.write("large", text);
        box.check_refused(command + " large", {"large", "limit of " + limit});
    };
    check_file("play --bot", std::string(2 << 20, '#'), "1 MiB");
    check_file("play --bot", times(100'000, "'a,='.") + "a = 1", "32");
    check_file("play --rules", "a = " + times(1000, "[{a = "), "32");
    check_file("play --rules", times(1000, "a") + " = 1", "200 bytes");
    check_file("play --bot", "0 -1 5000\n" + times(5000, "5 1\n"), "999");
    check_file("play --queue-file", times(100'001, "T"), "100000");
    for (const char* command : {"rerun", "report", "endure --checkpoint"}) {
        check_file(command, times(100'000, "{\"a\":["), "32");
        check_file(command, "{" + times(20'000, "\"a\":1,") + "\"b\":1}", "10000 keys");
    }
    std::filesystem::resize_file(box.path("large"), std::uintmax_t{2} << 30U);
    box.check_refused("rerun large", {"limit of 1024 MiB"});
}

TEST_CASE("a quiz gives the queue and the hold, unless a queue is given") {
    Sandbox box;
    // #Q=[T](I)OS, from tetris-fumen 1.1.3.
    const std::string quiz = " --rules guideline --board 'v115@bhF8NeAgWXAFLDmClcJSAVztSAVG88A4N88A52zBA'";
    const nlohmann::json result = box.result("analyse" + quiz);
    CHECK(result["queue"] == "IOS");
    CHECK(result["held"] == "T");
    CHECK(box.result("analyse --queue ZL" + quiz)["held"].is_null());
    CHECK(box.result("analyse --held J" + quiz)["held"] == "J");
    const Finished played = box.run("minolab play --pieces 1 --json" + quiz);
    CHECK(played.json()["config"]["queue"] == "IOS");
    CHECK(played.err.find("held T is left out") != std::string::npos);
}

TEST_CASE("UTF-16 with a damaged character is refused with its line") {
    Sandbox box;
    for (const std::string& damage : {std::string("\x01\xD8"
                                                  "5\0",
                                                  4),
                                      std::string("\x01\xDC"), std::string("5")}) {
        box.write("weights.dat", as_utf16("0 -1 1\n5 -4", false) + damage);
        box.check_refused("play --bot weights.dat", {"weights.dat", "line 2", "damaged UTF-16"});
    }
}

TEST_CASE("escape codes and broken UTF-8 in a file's name never reach the terminal") {
    Sandbox box;
    const std::string name = "a\x1B[2J\x7F\xC2\x9B\xFF.toml";
    box.write(name, "[weights]\nholes = -1\n");
    for (const char* command : {"play --pieces 5", "play --pieces 5 --json", "features", "features --csv",
                                "play --depth x", "sweep --depths 1 --size 6x4 --deaths 2 --csv",
                                "sweep --depths 1 --size 6x4 --deaths 2", "arena --bot dt20 --games 2",
                                "arena --bot dt20 --games 2 --csv", "info", "play --out no/such --rules '\x1B.toml'"}) {
        INFO(command);
        const Finished done = box.run(std::string("minolab ") + command + " --bot '" + name + "'");
        CHECK_FALSE((done.out + done.err).empty());
        CHECK((done.out + done.err).find_first_of("\x1B\x7F\x9B\xFF") == std::string::npos);
    }
}

TEST_CASE("the fumen of a long game ends at the limits, and reads back") {
    Sandbox box;
    const Finished done = box.run("minolab play --bot dt20 --pieces 50001 --fumen game.txt");
    CHECK(done.err.find("the fumen ends early") != std::string::npos);
    CHECK(box.result("features --board-file game.txt --page 50000")["board"] ==
          box.result("play --bot dt20 --pieces 49999")["board"]);
}

TEST_CASE("a tuned bot names its rules whatever their file is called, and keeps its game when it came from a pipe") {
    Sandbox box;
    const std::string tune =
        "minolab tune --generations 1 --population 4 --games 1 --max-pieces 20 --out-bot tuned.toml ";
    const std::string name = "r\x01\x7F\t\U0001F600.toml";
    box.write(name, "size = '7x9'\n");
    REQUIRE(box.run(tune + "--rules '" + name + "'").status == 0);
    CHECK(box.result("play --pieces 1 --bot tuned.toml")["config"]["rules"]["size"] == "7x9");

    box.write("r\xFF.toml", "size = '7x9'\n");
    CHECK(box.run(tune + "--rules 'r\xFF.toml'").err.find("not UTF-8") != std::string::npos);
    CHECK(box.run("minolab play --pieces 1 --bot tuned.toml").status == 0);

    box.write("bot.toml", "[game]\nsize = '8x6'\n[weights]\nholes = -4\nmax_height = -1\n");
    REQUIRE(box.run("sh -c 'cat bot.toml | " + tune + "--bot /dev/stdin'").status == 0);
    CHECK(box.result("play --pieces 1 --bot tuned.toml")["config"]["rules"]["size"] == "8x6");
}

TEST_CASE("a size that leaves the spawn outside the field is named as the cause") {
    Sandbox box;
    for (const char* spawn : {"[1, 19]", "[9, 19]", "[4, 2]"}) {
        box.write("mine.toml", std::string("[movement]\nspawn = ") + spawn);
        box.check_refused("play --rules mine.toml --size 4x10", {"spawn", "mine", "4x10", "--size"});
    }
}

}  // namespace
}  // namespace minolab::test
