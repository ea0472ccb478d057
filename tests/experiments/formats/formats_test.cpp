#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/numbers.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

BotSpec bot_from(const std::string& text) { return read_bot_file({"mine.txt", text}).bot; }

TEST_CASE("counts and times can be written in each of their forms") {
    for (const char* text : {"1000000", "1_000_000", "1,000,000", "1e6", "1M", "1m", "1000k", "0.001G", " 1E6 "}) {
        CHECK(parse_count(text) == 1'000'000);
    }
    CHECK(parse_count("18446744073709551615", 0, UINT64_MAX) == UINT64_MAX);
    for (const char* text : {"", "0", "-1", "1.5", "1,5", "1e", "1e30", "nan", "inf", "0x10", "M", "1MM"}) {
        INFO(text);
        CHECK_THROWS_AS(parse_count(text), InputError);
    }
    CHECK(parse_seconds("50ms") == 0.05);
    CHECK(parse_seconds("30S") == 30);
    CHECK(parse_seconds("5m") == 300);
    CHECK(parse_seconds("8h") == 28'800);
    for (const char* text : {"", "0s", "-1s", "1,5s", "soon", "1e99h"})
        CHECK_THROWS_AS(parse_seconds(text), InputError);
}

TEST_CASE("numbers are shown to three digits") {
    CHECK(with_commas(1'234'567) == "1,234,567");
    CHECK(brief(0.012345) == "0.0123");
    CHECK(brief(999.7) == "1,000");
    CHECK(brief(6'789'012) == "6.79 M");
    CHECK(brief_time(0.00025) == "250 us");
    CHECK(brief_time(11'520) == "3.2 h");
}

TEST_CASE("an mdptetris file gives the bot that it describes") {
    const std::vector<TermSpec> dellacherie = load_bot("dellacherie").bot.terms;
    CHECK((bot_from("0 -1 6  1 -1  2 1  3 -1  4 -1  5 -4  6 -1").terms == dellacherie));
    CHECK((bot_from("0\n-1\n6\n1 -1e+00 9\n2 1 9\n3 -1 9\n4 -1 9\n5 -4 9\n6\t-1 9\n").terms == dellacherie));

    const std::vector<TermSpec> expected = {{{Feature::RowsCleared}, 1, {0, 1, 3, 7, 13}},
                                            {{Feature::ColumnHeight, 0}, 2},
                                            {{Feature::ColumnHeight, 1}, 3},
                                            {{Feature::AggregateHeight}, -0.5},
                                            {{Feature::Diversity}, 1}};
    CHECK((bot_from("4 -1 4  8 2  8 3  18 -5  -14 1").terms == expected));
    CHECK(read_bot_file({"zero.dat", "0 0 1  5 -1"}).warnings.size() == 1);
}

TEST_CASE("a bot file may give a term a curve, a factor or conditions, and its JSON reads back the same") {
    const BotSpec bot = bot_from(R"(
        [weights]
        Holes = -4
        column_height = [1, 2]
        [[terms]]
        feature = "max_height"
        curve = [0, 0, -1.5]
        times = "column_step[2]"
        when = ["holes > 2", "landing_height < 3", "rows_cleared == 0"]
        [search]
        widths = ["all", 4]
        move_time = "5ms")");
    const std::vector<TermSpec> expected = {
        {{Feature::Holes}, -4},
        {{Feature::ColumnHeight, 0}, 1},
        {{Feature::ColumnHeight, 1}, 2},
        {{Feature::MaxHeight},
         1,
         {0, 0, -1.5},
         Probe{Feature::ColumnStep, 2},
         {{{Feature::Holes}, 3}, {{Feature::LandingHeight}, 0, 2.5}, {{Feature::RowsCleared}, 0, 0}}}};
    CHECK((bot.terms == expected));
    CHECK(bot.name == "mine");
    CHECK(bot.search.widths == std::vector{kKeepAll, 4});
    CHECK(bot.search.depth == kMaxDepth);
    CHECK((read_bot(Node::from_json(bot_json(bot), "config")) == bot));
}

TEST_CASE("every built-in file loads under its own name, and its JSON reads back the same") {
    for (const std::string& name : names_of(builtin_bots())) {
        const BotSpec bot = load_bot(name).bot;
        CHECK(bot.name == name);
        CHECK((read_bot(Node::from_json(bot_json(bot), "config")) == bot));
    }
    for (const std::string& name : names_of(builtin_rules())) {
        const Rules rules = load_rules(name);
        CHECK(rules.name == name);
        CHECK((read_rules(Node::from_json(rules_json(rules), "config")) == rules));
    }
}

}  // namespace
}  // namespace minolab::test
