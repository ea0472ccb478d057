// Bad input exits with 2, and the message has the cause, the place and what would work.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

TEST_CASE("an unknown name is answered with the known ones") {
    Sandbox box;
    box.check_refused("swep", {"swep", "did you mean sweep"});
    box.check_refused("play --bot delacherie", {"--bot", "did you mean dellacherie", "dt20"});
    box.check_refused("play --rules modern", {"--rules", "modern", "classic-after"});
    box.check_refused("play --dept 3", {"--dept", "did you mean --depth"});
    box.check_refused("play --bot dt20@widht=3", {"widht", "widths"});
    box.check_refused("play --isa mmx", {"--isa", "avx2"});
    box.check_refused("play --bot missing.toml", {"missing.toml", "No such file"});
}

TEST_CASE("an ISA that the CPU lacks is refused") {
    Sandbox box;
    const bool has_neon = box.result("info")["isas"].back() == "neon";
    box.check_refused(has_neon ? "play --isa avx2" : "play --isa neon", {"--isa", "the best that runs here"});
}

TEST_CASE("a value out of range is refused with the range") {
    Sandbox box;
    box.check_refused("play --size 3x20", {"--size", "width", "4 to 16"});
    box.check_refused("play --size 10x41", {"--size", "height", "4 to 40"});
    box.check_refused("play --depth 13", {"--depth", "1 to 12"});
    box.check_refused("play --bot dt20@samples=8", {"@samples", "1 to 7"});
    box.check_refused("play --blend 0,5", {"--blend", "decimal point"});
    box.check_refused("play --threads 0", {"--threads"});
    box.check_refused("endure --lines 1,5", {"--lines", "1e6"});
    box.check_refused("endure --time soon", {"--time", "30s"});
    box.check_refused("sweep --depths 5..2", {"--depths", "2..5"});
    box.check_refused("play --piece-odds IOTZSJL=0", {"--piece-odds", "at least one"});
    box.check_refused("play --death=-1e300", {"death", "too large"});
}

TEST_CASE("options that contradict each other are refused, not repaired") {
    Sandbox box;
    box.check_refused("play --depth 2 --depth 3", {"--depth", "more than once"});
    box.check_refused("play --exact --widths 4", {"--exact"});
    box.check_refused("play --json --csv", {"--json"});
    box.check_refused("sweep --bot ai2 --bot dt20", {"tetrinet", "--rules"});
    box.check_refused("survival --method splitting --deaths 5", {"--deaths", "direct"});
    box.check_refused("endure --checkpoint run.json --out ./run.json", {"would overwrite"});
    box.write("mine.toml", "[weights]\nholes = -1\n");
    box.check_refused("play --bot mine.toml@depth=2 --out mine.toml", {"would overwrite"});
}

TEST_CASE("a bad board or queue is refused at its place") {
    Sandbox box;
    box.check_refused("features --board '#........./###'", {"--board", "row 2", "3 cells", "10 wide"});
    box.check_refused("features --size 4x4 --board '#.../#.../#.../#.../#...'", {"5 rows", "4 high"});
    box.check_refused("features --board '#..?......'", {"row 1, character 4", "#"});
    box.check_refused("analyse --queue TIXO", {"--queue", "character 3", "I J L O S T Z"});
    box.check_refused("analyse --queue ''", {"--queue", "empty"});
}

TEST_CASE("a bad bot file is refused at its line") {
    Sandbox box;
    const auto check_file = [&](const std::string& text, std::initializer_list<std::string> words) {
        box.write("bot.toml", text);
        box.check_refused("play --bot bot.toml", words);
    };
    check_file("[weights]\nholes = -1\nwel_sum = -1\n", {"bot.toml:3", "did you mean well_sum"});
    check_file("[wieghts]\nholes = -1\n", {"bot.toml:1", "did you mean weights"});
    check_file("[weights]\nholes = -1\n[search]\ndeph = 2\n", {"bot.toml:4", "did you mean depth"});
    check_file("[weights]\nholes = -1\n[search]\nwidths = [8, 0]\n", {"bot.toml:4", "search.widths"});
    for (const std::string weight : {"nan", "-inf", "\"4\"", "true"}) {
        check_file("[weights]\nholes = " + weight + "\n", {"bot.toml:2", "weights.holes", "not a finite number"});
    }
    check_file("[weights]\nholes = -4,5\n", {"bot.toml:2", "decimal point"});
    check_file("[weights]\nholes = 1\nHoles = 2\n", {"bot.toml:3", "already"});
    check_file("[[terms]]\nfeature = 'holes'\nweight = 1\nwhen = 'tall'\n", {"bot.toml:4", "max_height >= 12"});
    check_file("", {"bot.toml", "no [weights]"});
    std::string dotted;
    for (int i = 0; i < 100'000; ++i) dotted += "a.";
    check_file(dotted + "a = 1", {"bot.toml:1", "nested"});
    check_file("0 -1 2\n5 -1\n14 2\n", {"bot.toml:3", "id 14"});
    check_file("0 -1 3\n5 -1\n6 2\n", {"bot.toml:1", "count is 3"});
    box.check_refused("play --bot /dev/zero", {"limit"});
}

TEST_CASE("a search of over ten trillion leaves a move is refused with its estimate, unless it has a budget") {
    Sandbox box;
    box.check_refused("analyse --exact --depth 8 --queue OI", {"9.7e+15 leaves", "--nodes"});  // (162/7)^2 * 162^6
    for (const std::string command : {"play", "endure", "survival", "sweep"}) {
        box.check_refused(command + " --exact --depth 8", {"leaves"});
    }
    CHECK(box.result("analyse --exact --depth 8 --queue OI --nodes 1M")["depths"].size() == 3);
}

TEST_CASE("a file that cannot be written is refused before the work starts") {
    Sandbox box;
    box.check_refused("endure --time 8h --out nowhere/result.json", {"--out", "nowhere/result.json"});
    box.check_refused("endure --time 8h --checkpoint .", {"--checkpoint", "directory"});
}

}  // namespace
}  // namespace minolab::test
