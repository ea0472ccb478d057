// Every fumen here was made or decoded by the npm package tetris-fumen 1.1.3.
#include "experiments/formats/board_reader.hpp"

#include <fmt/format.h>
#include "experiments/formats/board_text.hpp"
#include "search/base/error.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

void check_board_texts(std::initializer_list<std::string> texts, const std::string& expected,
                       const std::string& warning = "", const Field& field = {}) {
    for (const std::string& text : texts) {
        INFO(text);
        const BoardReading reading = read_board_text(text, field);
        CHECK(board_text(reading.board, field.width) == expected);
        REQUIRE(reading.warnings.size() == (warning.empty() ? 0 : 1));
        for (const std::string& given : reading.warnings) CHECK(given.find(warning) != std::string::npos);
    }
}

std::string board_error_in(const std::string& text) {
    try {
        read_board_text(text, {});
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST_CASE("a board reads the same however it is drawn or printed") {
    check_board_texts({"#.../##.#",
                       "\n#...\n##.#\n",
                       "..../..../..../X___/xx_x",
                       "1000/1101",
                       "|T...|\n|TL.O|\n+----+",
                       "3...;33.5",
                       "#... ##.#",
                       "# . . .\n# # . #",
                       "1;0;0;0\n2;2;0;7",
                       "\"1\",\"0\",\"0\",\"0\"\n1,1,0,1",
                       "[[1 0 0 0]\n [1 2 0 9]]",
                       "[[1. 0. 0. 0.]\n [1. 1. 0. 1.]]",
                       "[1 0 0 0; 1 1 0 1]",
                       "array([[ 1,  0,  0,  0],\n       [10, 12,  0,  1]], dtype=int8)",
                       "array([[ True, False,\n        False, False],\n       [ True,  True,\n        False,  True]])",
                       "1.0e+00 0.0e+00 0.0e+00 0.0e+00\n1.0e+00 1.0e+00 0.0e+00 1.0e+00",
                       "board = [\n  '#...',\n  '##.#',\n]",
                       "[['#', '.', '.', '.'], ['#', '#', '.', '#']]",
                       "{{1,0,0,0},{1,1,0,1}};",
                       "((1, 0, 0, 0), (1, 1, 0, 1))",
                       "```text\n#...\n##.#\n```"},
                      "#.../##.#", "", {4, 4});
    check_board_texts({"..........\n33.....5..\n33.2222555"}, "##.....#../##.#######");
    check_board_texts({"##### ..... / 00 11 00 11 00"}, "#####...../..##..##..");
    check_board_texts({""}, "");
}

TEST_CASE("a line that starts with # is a comment or a row by what else it holds") {
    const std::string rows = "XX________\n###.....##\n";
    for (const std::string comment : {"#",
                                      "# first try",
                                      "#comment",
                                      "#it works",
                                      "# TST",
                                      "# list",
                                      "# T S Z I O J L",
                                      "# 4",
                                      "## Opener 2.",
                                      "# page: 46",
                                      "# comment: #Q=[](S)IOJIST",
                                      "# XX_______X",
                                      "# ##......../###.......",
                                      "# 0,0,0,0,0,1,1,1,1,1",
                                      "# v115@bhF8NeAgH",
                                      "#v115@bhF8NeAgH",
                                      "# https://example.org/a_b",
                                      "# 開幕",
                                      "####################",
                                      "# ------",
                                      "// #........."}) {
        check_board_texts({fmt::format("{}\n{}", comment, rows), rows + comment}, "##......../###.....##");
    }
    check_board_texts({"2\n" + rows, "# lines\n4 # to clear\nXX________ # left\nXXX_____XX# both",
                       "# # . . . . . . . . # left\n# # # . . . . . # #"},
                      "##......../###.....##");
    check_board_texts({"# nothing", "4\n", "# v115@bhF8NeAgH"}, "", "no rows");
}

TEST_CASE("what could be a mistyped row is refused, and never dropped as a comment") {
    for (const auto& [text, cause] :
         std::initializer_list<std::pair<std::string, std::string>>{{"#........", "9 cells"},
                                                                    {"#XX________", "comment"},
                                                                    {"#..?......", "character 4"},
                                                                    {"#..ab.....", "character 4"},
                                                                    {"#   ######", "7 cells"},
                                                                    {"#### ....", "8 cells"},
                                                                    {"###", "3 cells"},
                                                                    {"# . . . . . . . . . #", "11 cells"},
                                                                    {"# . . . e . . . . .", "character 5"},
                                                                    {"# XXX______", "a comment or a row"},
                                                                    {"#---------", "character 2"},
                                                                    {"###...... # here we have a hole", "character 11"},
                                                                    {"0123456789", "columns' numbers"},
                                                                    {"[0 0 0 0 0 -1 1 1 1 1]", "character 6"},
                                                                    {"https://example.org/short", "v115@"}}) {
        INFO(text);
        CHECK(board_error_in(text + "\n..##......").find(cause) != std::string::npos);
    }
}

TEST_CASE("full rows are cleared and a floating stack is kept, each with a warning") {
    check_board_texts({"v115@HhRpHeRpL8AeE8JeAgH", "##......../##########/####.#####"}, "##......../####.#####",
                      "1 full row");
    check_board_texts({"##......../.........."}, "##......../..........", "from the top down");
}

TEST_CASE("a fumen is found in whatever text it was pasted with") {
    const std::string code = "v115@RhB8HeC8DeC8JeAgH";
    const std::string link = "https://harddrop.com/fumen/?" + code;
    const std::string board = "##......../###....###";
    check_board_texts({"[my stack](" + link + ")", "[" + link + "](" + link + ")", "<a href=\"" + link + "\">here</a>",
                       "[url=" + link + "]stack[/url]", "<" + link + ">", "See " + link + ".",
                       link + " is what I had\nand then I lost", "Is it `" + code + "`?", link + "&x=1",
                       link + "#english.js", "https://knewjade.github.io/fumen-for-mobile/#?d=" + code,
                       "https://example.org/?to=https%3A%2F%2Ffumen.zui.jp%2F%3Fv115%2540RhB8HeC8%253FDeC8JeAgH",
                       "D115@RhB8He?\n C8De\nC8JeAgH", "v110@deB3nbC3jbC3pbA4G", "m110@deB3nbC3jbC3pbA4G and so on",
                       "# first try\n# v115@bhF8NeAgH\n# XXXXXX____\n" + code},
                      board);
    check_board_texts({code + "\nv115@bhF8NeAgH", link + ", https://fumen.zui.jp/?v115@bhF8NeAgH"}, board, "2 fumens");
    check_board_texts({"######....\n" + code}, board, "both rows and a fumen");
}

TEST_CASE("a quiz gives the pieces that are left on each page") {
    const auto quiz_of = [](const std::string& code, std::size_t page) {
        const Quiz quiz = read_board_text(code, {}, page).quiz;
        return quiz.held + ":" + quiz.queue;
    };
    CHECK(quiz_of("v115@bhF8NeAgWWAFLDmClcJSAVDEHBEooRBJoAVBPNBAA", 1) == ":IOS");
    CHECK(quiz_of("v115@bhF8NeAgH", 1) == ":");
    // #Q=[](T)IOL;#Q=[S](Z)J, on which I, O, T and L are played.
    const std::vector<std::string> left = {":TIOL", "T:OL", "T:L", ":L", "S:ZJ"};
    for (std::size_t page = 1; page <= left.size(); ++page)
        CHECK(quiz_of("v115@vhExOYwAFLDmClcJSAVDEHBEooRBUoAVBJHcSATD88?AzZUABEYfzBTYP6BFbmEDFroOCTrB1xBypBAAA", page) ==
              left[page - 1]);
}

}  // namespace
}  // namespace minolab::test
