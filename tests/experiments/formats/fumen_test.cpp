// Every code here was made by the npm package tetris-fumen 1.1.3.
#include "experiments/formats/fumen.hpp"

#include "search/base/error.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

FumenField grey(std::string_view picture) { return FumenField::of(draw(picture), 10).value(); }

void check_both_ways(const std::vector<FumenPage>& pages, const std::string& code) {
    INFO(code);
    FumenWriter writer;
    for (const FumenPage& page : pages) writer.add(page);
    CHECK(writer.text() == code);
    CHECK((read_fumen(code) == pages));
}

std::string error_in(std::string_view text) {
    try {
        read_fumen(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST_CASE("fumens are written and read as tetris-fumen does") {
    const Move flat_t = Move::at(4, 3, 0);
    check_both_ways({{}}, "v115@vhAAgH");
    check_both_ways({{{}, flat_t}}, "v115@vhAVQJ");
    check_both_ways({{{}, Move::at(2, 0, 0)}}, "v115@vhATJJ");
    check_both_ways({{grey("######....")}}, "v115@bhF8NeAgH");
    check_both_ways({{grey("######...."), Move::at(1, 6, 0)}, {}}, "v115@bhF8NexRJvhAAAA");
    check_both_ways({{.field = {}, .comment = "Hi%20T"}}, "v115@vhAAgWGAI+88AQOBAA");
    check_both_ways({{.field = {}, .comment = "%E9%u2192"}}, "v115@vhAAgWJAlHxRAVs+UBSAAAA");
    check_both_ways({{{}, flat_t, false}, {}}, "v115@vhBVQnAAA");
    check_both_ways(std::vector<FumenPage>(14), "v115@vhNAgHAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA?AAA");

    std::vector<FumenPage> pages = {{{}, Move::at(1, 0, 0)}};
    for (const Move move : {Move::at(9, 4, 0), Move::at(8, 7, 0)}) pages.push_back({pages.back().field_after(), move});
    check_both_ways(pages, "v115@vhCxOJvrBUtB");
}

TEST_CASE("between a fumen's pages the garbage row rises and the field is mirrored") {
    const std::string code = "v115@bhilGeD8AeE8AINvhAAAA";
    const std::vector<FumenPage> pages = read_fumen(code);
    CHECK((pages.at(1).field.board() == draw(".......###/#####.####")));
    check_both_ways(pages, code);
}

TEST_CASE("a wrapped fumen keeps all its pages, and words after it add none") {
    const std::vector<FumenPage> pages = read_fumen("v115@bhF8NexRJvhAAAA");
    REQUIRE(pages.size() == 2);
    CHECK((read_fumen("v115@bhF8NexRJ\nvhA?\nAAA\nis my opener") == pages));
}

TEST_CASE("a fumen of version 110 has the pages of the same in 115") {
    CHECK((read_fumen("v110@neF3tbxfI7eAAAA") == read_fumen("v115@bhF8NexRJvhAAAA")));
}

TEST_CASE("a broken fumen is refused with its page and digit") {
    const std::string whole = "v115@bhF8NexRJvhAAAA";
    for (std::size_t length = 5; length < whole.size(); ++length) {
        // The first page ends after nine digits.
        const std::string expected = "page " + std::to_string(length < 14 ? 1 : 2) + " of the fumen, after digit " +
                                     std::to_string(length - 5) + ": it is cut off";
        CHECK(error_in(whole.substr(0, length)).starts_with(expected) == (length != 14));
    }
    CHECK(error_in("v115@vhBAgH").starts_with("page 2"));  // it promised a second page
    CHECK(error_in("v115@bh*8NeAgH").find("after digit 2: it is cut off in the field, by \"*\"") != std::string::npos);
    CHECK(error_in("v115@bhbhAgH").find("past the end") != std::string::npos);
    CHECK(error_in("v115@AAuhAgH").find("colour") != std::string::npos);
    CHECK(error_in("v115@vhAROJ").find("outside") != std::string::npos);  // a flat I about x = 0
    CHECK(error_in("v105@7eAA4G").find("version 105") != std::string::npos);
}

}  // namespace
}  // namespace minolab::test
