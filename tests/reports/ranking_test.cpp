#include "reports/sections/ranking.hpp"

#include "reports/pages.hpp"

namespace minolab::reports {
namespace {

using Order = std::vector<std::size_t>;

Ranking ranking_of(std::string_view keys) { return Ranking(result_of("arena", keys).json); }

const std::string kRated = R"("players":[{"name":"a","elo":-100,"interval":[-140,-60]},
    {"name":"b","elo":80,"interval":[40,120]}, {"name":"c","elo":20,"interval":[-20,60]}],
    "pairings":[{"first":0,"second":1,"wins":3,"losses":7,"draws":0}])";

}  // namespace

TEST_CASE("the lead has the interval that the result gives it or, in an older result, a wider one") {
    const Ranking ranking = ranking_of(kRated + R"(,"lead":{"first":1,"second":2,"elo":60,"interval":[5,115]})");
    CHECK(ranking.order() == Order{1, 2, 0});
    CHECK(ranking.between(1, 0).wins == 7);
    CHECK(join(ranking.verdict(), " ") == "b leads c by 60 Elo (95% interval +5 to +115). That is beyond the noise.");
    CHECK(has(join(ranking_of(kRated).verdict(), " "), "60 Elo (95% interval -20 to +140). That is within the noise"));
    CHECK_FALSE(has(join(ranking_of(kRated + R"(,"sprt":{})").verdict()), "noise"));
}

TEST_CASE("clean sweeps are ranked by who beat whom, and a short one is within the noise") {
    const Ranking chain = ranking_of(R"("players":[{"name":"low"},{"name":"top"},{"name":"middle"}],"pairings":[
        {"first":0,"second":1,"losses":2}, {"first":0,"second":2,"losses":2},
        {"first":1,"second":2,"wins":2,"interval":[-636,null]}])");
    CHECK(chain.order() == Order{1, 2, 0});
    CHECK(chain.sweep_by(0) == "lost every game");
    CHECK(chain.sweep_by(2).empty());
    CHECK(join(chain.verdict(), " ") ==
          "top won every game. top leads middle by 2 games to 0. That is within the noise: more games may tell.");
}

TEST_CASE("a lead is given a bound only where that says something") {
    const auto verdict = [](std::string_view pairing) {
        return join(
            ranking_of(
                fmt::format(R"("players":[{{"name":"a"}},{{"name":"b"}}],"pairings":[{{"first":0,"second":1,{}}}])",
                            pairing))
                .verdict(),
            " ");
    };
    CHECK(has(verdict(R"("wins":20,"interval":[140,null])"),
              "by 20 games to 0, which is at least 140 Elo (the lower end of a 95% interval). That is beyond"));
    CHECK(has(verdict(R"("wins":3,"losses":1,"elo":191,"interval":[-100,null])"), "by 191 Elo. That is within"));
    CHECK(verdict(R"("wins":1,"losses":1,"elo":0)") ==
          "a and b are level at the top. The games are too few, or too alike, to say how sure that is.");
    CHECK(elo_range_text({.value = {}, .low = -318}) == "too few games");
    CHECK(elo_range_text({.value = {}, .high = 318}) == "too few games");
    CHECK(elo_range_text({.value = {}, .high = -70}) == "-70 or less");
    CHECK(elo_range_text({}) == "unknown");
}

TEST_CASE("a bot is not said to lead one that it has not met or that beat it") {
    const std::string players =
        R"("players":[{"name":"a"},{"name":"b"},{"name":"c"}],"pairings":[{"first":0,"second":2,"wins":40},)";
    CHECK(join(ranking_of(players + R"({"first":1,"second":2,"wins":4}])").verdict(), " ") ==
          "a won every game. b won every game. a and b are at the top, but they have not met.");
    CHECK(has(ranking_of(players + R"({"first":0,"second":1,"wins":1,"losses":3,"elo":-191}])").verdict().at(0),
              "a has the larger share of the points, but b beat it by 3 games to 1."));
}

TEST_CASE("a bound ranks a bot above or below all the rated ones") {
    CHECK(ranking_of(R"("players":[{"interval":[null,300]}, {"elo":-10}, {"elo":10}, {"interval":[-300,null]}])")
              .order() == Order{3, 2, 1, 0});
}

TEST_CASE("without a game nobody leads") {
    CHECK(ranking_of(R"("players":[{"name":"a"},{"name":"b"}])").verdict().empty());
}

}  // namespace minolab::reports
