#include <set>

#include "reports/drawing/canvas.hpp"
#include "reports/drawing/palette.hpp"
#include "reports/drawing/scale.hpp"
#include "reports/pages.hpp"
#include "reports/text/table.hpp"

namespace minolab::reports {
namespace {

std::string error_for(std::string_view text) {
    try {
        make_report({Source::parse("runs/a.json", text)});
    } catch (const UnusableFile& error) {
        return error.what();
    }
    return "accepted";
}

std::string ranked(int depth, double milliseconds, double strength, bool pareto = true) {
    return fmt::format(
        R"({{"bot":"b","depth":{},"ms_per_move":{},"lines_per_death":{},"interval":[{},{}],"pareto":{}}})", depth,
        milliseconds, strength, 0.9 * strength, 1.1 * strength, pareto);
}

/// From two deaths, with a lower bound of 60,000.
std::string unranked(int depth, double milliseconds) {
    return fmt::format(
        R"({{"bot":"b","depth":{},"ms_per_move":{},"lines_per_death":217000,"interval":[60000,1792000],"pareto":null}})",
        depth, milliseconds);
}

std::size_t count_of(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

Report sweep_of(const std::vector<std::string>& rows) {
    return make_report({result_of("sweep", fmt::format(R"("rows":[{}])", join(rows, ",")))});
}

}  // namespace

TEST_CASE("numbers are written for people") {
    CHECK(readable(1234567.8) == "1,234,568");
    CHECK(readable(0.012345) == "0.0123");
    CHECK(readable(-49.5) == "−49.5");
    CHECK(readable(999.9) == "1,000");
    CHECK(readable(1e-6) == "10⁻⁶");
    CHECK(readable(2.5e-7) == "2.5×10⁻⁷");
    CHECK(abbreviated(20000) == "20k");
    CHECK(abbreviated(1.5e6) == "1.5M");
}

TEST_CASE("text that XML cannot hold is replaced, and the rest is kept") {
    CHECK(escaped("a<b>&\"'") == "a&lt;b&gt;&amp;&quot;&#39;");
    CHECK(escaped("é日本🙂") == "é日本🙂");
    CHECK(escaped("a\x01z\xFF\xE6") == "a\uFFFDz\uFFFD\uFFFD");
    CHECK(shortened("ééééézzzzz", 5) == "éé…zz");
}

TEST_CASE("CSV keeps formulas as text, and negative numbers as numbers") {
    const Table table{{"=name", "n"}, {{"+1", -2.5}, {" @x", kUnknown}, {"a,\"b\"", 0.1}, {"-x", 1e21}}};
    CHECK(table.csv() == "\"'=name\",\"n\"\n\"'+1\",-2.5\n\"' @x\",\n\"a,\"\"b\"\"\",0.1\n\"'-x\",1e+21\n");
}

TEST_CASE("a figure's command can be pasted into a shell") {
    CHECK(shell_line({"minolab", "--bot", "it's $x", "--board", "#./##", ""}) ==
          R"(minolab --bot 'it'\''s $x' --board '#./##' '')");
}

TEST_CASE("every range gets a few ticks, all inside it") {
    const auto spacing = GENERATE(Spacing::Linear, Spacing::FromZero, Spacing::Log);
    const double low = GENERATE(1e-90, 0.003, 1.0, 7.0, 1e15);
    const double factor = GENERATE(1.0, 1.0000001, 1.01, 2.0, 5.0, 30.0, 2000.0, 1e9, 1e80);
    const Scale scale(spacing, {low, low * factor, kUnknown});
    const std::vector<double> ticks = scale.ticks(8);
    CHECK(ticks.size() >= 2);
    CHECK(ticks.size() <= 8);
    for (std::size_t i = 1; i < ticks.size(); ++i) CHECK(scale.fraction(ticks[i - 1]) < scale.fraction(ticks[i]));
    CHECK(scale.fraction(low) > 0);
    CHECK(scale.fraction(low * factor) < 1);
}

TEST_CASE("a file that cannot be drawn is named, with the reason") {
    const auto [text, reason] = GENERATE(table<std::string, std::string>({
        {" \n", "is empty"},
        {"{\"format\":1,\n\"command\":\"swe", "cut off at line 2"},
        {"{\"format\":1,\n\n,}", "broken at line 3"},
        {"name = \"mine\"", "not JSON"},
        {"[1,2]", "another kind"},
        {R"({"name":"package"})", "another kind"},
        {R"({"format":2,"command":"sweep"})", "has format 2"},
        {R"({"format":1,"command":"sweep"})", "has no rows"},
        {R"({"format":1e999})", "too large"},
        {R"({"context":{},"benchmarks":[]})", "no finished benchmark"},
        {std::string(100000, '[') + std::string(100000, ']'), "another kind"},
    }));
    const std::string error = error_for(text);
    INFO(error);
    CHECK(error.starts_with("runs/a.json: "));
    CHECK(has(error, reason));
}

TEST_CASE("a sweep names the strongest setting within 0.1, 1 and 16 ms, in one sentence") {
    const Report report = sweep_of({ranked(1, 0.01, 10), ranked(2, 0.5, 200), ranked(3, 0.9, 100, false),
                                    ranked(4, 12, 800), ranked(5, 17, 5000)});
    CHECK(has(
        report.html,
        "Within 0.1 ms a move, the strongest is b at depth 1, with 10 lines a death (95% interval 9 to 11) at 0.01 ms; "
        "within 1 ms, the strongest is b at depth 2, with 200 lines a death (95% interval 180 to 220) at 0.5 ms; "
        "within 16 ms, the strongest is b at depth 4, with 800 lines"));
    const std::string svg = file_of(report, "strength-against-cost.svg");
    for (const char* part :
         {">Pareto front<", ">95% interval<", ">Time a move (ms)<", ">4<", "minolab rerun result.json"}) {
        CHECK(has(svg, part));
    }
    CHECK_FALSE(has(svg, ">lower bound<"));
}

TEST_CASE("a sweep owns up to a lead that is within the noise") {
    CHECK(has(sweep_of({ranked(1, 0.1, 100), ranked(2, 0.2, 105)}).html, "though 1 other may match it"));
}

TEST_CASE("a lone row with no deaths is drawn as a lower bound, and is not called the strongest") {
    const Report report = sweep_of(
        {R"({"bot":"b","depth":1,"ms_per_move":0.1,"lines_per_death":null,"interval":[271085,null],"pareto":null})"});
    CHECK(has(file_of(report, "strength-against-cost.svg"), ">lower bound<"));
    CHECK(has(report.html, "No setting died often enough"));
    CHECK_FALSE(has(report.html, "strongest"));
}

TEST_CASE("what is said of a sweep rests on its ranked rows alone") {
    const std::string html = sweep_of({ranked(1, 0.1, 100), ranked(2, 0.2, 900), unranked(3, 0.5)}).html;
    CHECK(has(html,
              "within 1 or 16 ms, the strongest is b at depth 2, with 900 lines a death (95% interval 810 to 990) at "
              "0.2 ms.</p>"));
    CHECK(has(html, "1 setting had too few deaths to rank, and may be stronger."));
    CHECK_FALSE((has(html, "217,000") || has(html, "217000")));
    CHECK(has(sweep_of({unranked(1, 0.5), ranked(2, 20, 900)}).html,
              "Within 0.1, 1 or 16 ms a move, there is no ranked setting."));
    CHECK(has(sweep_of({ranked(1, 0.5, 0)}).html, "the strongest is b at depth 1, with 0 lines"));
}

TEST_CASE("an unranked row is a bound in the table, and no point of the curve") {
    const Report report = sweep_of({ranked(1, 0.1, 100), unranked(2, 0.2), ranked(3, 0.3, 900)});
    CHECK(has(file_of(report, "strength-by-ply.csv"), "\n\"b\",2,,60000,,\"lower bound\"\n"));
    const std::string svg = file_of(report, "strength-by-ply.svg");
    CHECK(count_of(svg, "<path") == 3);                                   // the markers of two rows, and the legend's
    CHECK(count_of(svg, R"(stroke="#0072B2" stroke-width="1.5")") == 2);  // the bound's bar and the legend's line
}

TEST_CASE("a bot that won or lost every game has a bound on its own side") {
    const Report report = make_report({result_of("arena", R"("players":[
        {"name":"all","elo":null,"interval":[70,null]}, {"name":"none","elo":null,"interval":[null,-70]}])")});
    CHECK(file_of(report, "ratings.csv")
              .ends_with("\"all\",,70,,\"lower bound\"\n\"rating\",\"none\",,,-70,\"upper bound\"\n"));
    const std::string svg = file_of(report, "ratings.svg");
    CHECK((has(svg, ">lower bound<") && has(svg, ">upper bound<")));
    CHECK(count_of(svg, "<path") == 1);  // the legend's marker
}

TEST_CASE("a ladder on which no trial died bounds the rate of deaths, and does not call it 0") {
    const Report report = make_report({result_of("survival", R"("lines_per_death":null,"interval":[1000,null],
        "ladder":[{"level":4,"per_line":0.1},{"level":"death","chance":0,"per_line":0}])")});
    CHECK(file_of(report, "ladder.csv").ends_with("\n\"death\",0,,,0.001\n"));
    CHECK(has(file_of(report, "ladder.svg"), ">upper bound<"));
}

TEST_CASE("a page gives no verdict against a recalled figure, even where an old result did") {
    const Report report = make_report({result_of("reproduce", R"("claims":[{"verdict":"holds"},
        {"verdict":"undecided","recalled":true}, {"verdict":"fails","note":"the figure is from a paper, as recalled"}])")});
    CHECK(has(report.html, "1 held, 0 failed and 0 stayed undecided. There is no verdict on 2 published figures"));
    CHECK_FALSE(has(report.html, ">fails"));
}

TEST_CASE("a run with no deaths gives its bound, never its lines, as the strength") {
    const Report report = make_report({result_of(
        "endure", R"("lines":1000000,"deaths":0,"lines_per_death":null,"interval":[271085,null],"heights":[1,3,0])")});
    CHECK(has(report.html, "never died, which gives at least 271,085 lines a death"));
    CHECK(file_of(report, "stack-height.csv").ends_with("\n0,1,0.25\n1,3,0.75\n2,0,0\n"));
}

TEST_CASE("the page of a run under way says how far it has got and what it has found") {
    const auto page = [](std::string_view command, const std::string& keys) {
        return make_report(
                   {result_of(command,
                              keys + R"(,"running":true,"checkpoint":{"fraction":0.257,"seconds_left":28800})")})
            .html;
    };
    const std::string training =
        page("train", R"("curve":[{"samples":0,"lines_per_death":7},{"samples":500,"lines_per_death":12}])");
    CHECK(has(training, "at 25% of its target, with about 8 h left."));
    CHECK(has(training, "After 500 samples, the net has 12 lines a death"));
    const std::string tuning =
        page("tune", R"("quantity":"lines","generations":[{"leader":{"value":3}},{"leader":{"value":9}}])");
    CHECK(has(tuning, "After 1 generation, the leader has 9 lines"));
    CHECK_FALSE(has(training + tuning, "cut short"));
    CHECK(has(page("survival", R"("seconds":1800,"steps":0,"height_shares":[])"), "After 30 min there is no estimate"));
    CHECK(has(page("solve", R"("sweeps":4,"interval":[17,null])"), "is known to clear over 17 lines"));
}

TEST_CASE("missing, null and mistyped values never put a non-number into a drawing") {
    const std::string command =
        GENERATE("sweep", "endure", "survival", "play", "analyse", "features", "screen", "compare", "other");
    const std::string odd = GENERATE("null", "0", "-1", "1e308", "\"x\"", "[]", "[[]]", "{}");
    std::string keys = R"("config":{"rules":{"size":@}},"machine":{"progress":[[1,2],[@,@],@]},"heights":[@,1],
        "rows":[@,{"depth":@,"ms_per_move":1,"lines_per_death":5,"interval":[@,@],"pareto":true,"mean_height":@}],
        "ladder":[@,{"level":"death","per_line":0.1,"chance":@}],"interval":[@,@],"board":@,"terms":[{"share":@},{"share":1}],
        "candidates":[@,{"cells":[[@,@]],"terms":[{"share":@}]}],"depths":[@,{"depth":@,"evaluations":@}],
        "death_records":[@,{"steps":[@,{"cells":@}]}])";
    const Report report = make_report({result_of(command, join(split(keys, '@'), odd))});
    CHECK(has(report.html, "</html>"));
    for (const NamedFile& file : report.figures) {
        INFO(file.name << " with " << odd);
        CHECK_FALSE((has(file.content, "nan") || has(file.content, "inf")));
    }
}

TEST_CASE("a long name is wrapped between its options, and loses no letter") {
    CHECK(wrapped("mino-modern@search=beam@depth=3", 110) ==
          std::vector<std::string>{"mino-modern", "@search=beam", "@depth=3"});
    const std::string unbroken = "ééééééééééXéééééééééé";
    CHECK(wrapped(unbroken, 60).size() > 2);
    CHECK(join(wrapped(unbroken, 60), "") == unbroken);
    CHECK(wrapped(std::string(10'000, 'w'), 5).size() == 8);
}

TEST_CASE("a bot has one style on a page, and never the colour of a neighbour") {
    auto styles = styles_for({{"a", "b@x=1"}, {"c", "d", "e", "f", "g"}, {"h", "b", "a", "a, widths 4"}});
    CHECK(styles["b@x=1"] == styles["b"]);
    std::set<std::string_view> colours;
    for (const char* name : {"h", "b", "a", "a, widths 4"}) colours.insert(colour_of(styles[name]));
    CHECK(colours.size() == 4);

    std::vector<std::string> many;
    while (many.size() < 20) many.push_back(std::to_string(many.size()));
    std::set<int> distinct;
    for (const auto& [name, style] : styles_for({many})) distinct.insert(style);
    CHECK(distinct.size() == 20);
}

TEST_CASE("headings gain only what tells them apart, and are never alike") {
    const auto game = [](int preview, bool hold, int seed) {
        return result_of("endure", fmt::format(R"("config":{{"bot":{{"name":"b"}},"seed":{},
            "rules":{{"name":"classic","size":"10x5","preview":{},"hold":{}}}}})",
                                               seed, preview, hold));
    };
    const std::string html =
        make_report({game(1, true, 1), game(2, false, 1), game(1, false, 1), game(1, false, 2), game(1, false, 2)})
            .html;
    for (const char* end :
         {"with hold", "preview 2", "preview 1, seed 1", "preview 1, seed 2 (4)", "preview 1, seed 2 (5)"})
        CHECK(has(html, fmt::format("<h2>Endurance: b on 10x5, {}</h2>", end)));
}

TEST_CASE("a bot's name stays text in the page, the SVG and the CSV") {
    const Report report = sweep_of(
        {R"({"bot":"=1+<img src=x>&","depth":1,"ms_per_move":1,"lines_per_death":5,"interval":[4,6],"pareto":true})"});
    CHECK_FALSE(has(report.html, "<img"));
    CHECK(has(file_of(report, "strength-against-cost.svg"), ">=1+&lt;img src=x&gt;&amp;<"));
    CHECK(has(file_of(report, "strength-against-cost.csv"), "\n\"'=1+<img src=x>&\",1,"));
}

}  // namespace minolab::reports
