// What mdptetris does with a file is from its src/feature_policy.c.
#include "experiments/formats/bot_file.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

BotFile weights_from(const std::string& text) { return read_bot_file({"mine.dat", text}); }

TEST_CASE("beside a move's own features, an mdptetris file's reward and board features choose nothing") {
    const std::vector<TermSpec> expected = {{{Feature::Holes}, -100}, {{Feature::AggregateHeight}, 3}};
    CHECK((weights_from("1 -1 5  0 2000  5 -70  22 -100  20 30  1 -9").bot.terms == expected));
    CHECK((weights_from("4 -1 2  7 -3  23 2").bot.terms == std::vector<TermSpec>{{{Feature::RowsCleared}, 2}}));
    // One that the count leaves out has no such effect.
    CHECK(weights_from("1 -1 1\n5 -4\n22 -1\n").bot.terms.size() == 2);
}

TEST_CASE("an mdptetris file whose count was lowered gives its first features, with a warning") {
    const std::vector<TermSpec> expected = {{{Feature::Holes}, -4}, {{Feature::MaxHeight}, -1}};
    for (const char* text : {"0 -1 2  5 -4  7 -1  3 -1", "0 -1 2  5 -4  7 -1  3 1  4 1", "0\n-1\n2\n5 -4\n7 -1\n3 1\n",
                             "0 -1 2\n5 -4 1\n7 -1 1\n3 -1 1\n4 -1 1", "0 -1 2  5 -4 100  7 -1 100  3 -1 100"}) {
        INFO(text);
        const BotFile file = weights_from(text);
        CHECK((file.bot.terms == expected));
        REQUIRE(file.warnings.size() == 1);
        CHECK(file.warnings[0].find("the count is 2") != std::string::npos);
    }
    for (const char* text : {"0 -1 2  5 -4 100  7 -1 100", "0 -1 2\n5 -4 1\n7 -1 1\n"}) {
        CHECK((weights_from(text).bot.terms == expected));
        CHECK(weights_from(text).warnings.empty());
    }
}

}  // namespace
}  // namespace minolab::test
