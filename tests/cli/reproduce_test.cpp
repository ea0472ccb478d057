// Verdicts, and the command that gives them.
#include "experiments/claims/claim.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

TEST_CASE("a claim holds or fails only when the whole interval says so") {
    const Expected even{0.4, 0.6};
    CHECK(even.judge({0.5, 0.45, 0.55}) == Verdict::Holds);
    CHECK(even.judge({0.58, 0.53, 0.63}) == Verdict::Undecided);
    CHECK(even.judge({0.7, 0.65, 0.75}) == Verdict::Fails);
    CHECK(even.judge({}) == Verdict::Undecided);
    CHECK(Expected::exactly(255).judge(without_error(255)) == Verdict::Holds);
    CHECK(Expected::exactly(255).judge(without_error(254)) == Verdict::Fails);
}

TEST_CASE("an author's own estimate holds when a telling interval meets it") {
    const Expected published = Expected::about(100, 0.2);
    CHECK(published.judge({125, 115, 135}) == Verdict::Holds);
    CHECK(published.judge({135, 125, 145}) == Verdict::Fails);
    CHECK(published.judge({400, 100, 1600}) == Verdict::Undecided);
}

TEST_CASE("reproduce gives each claim its figures, draws Moods' stress, and repeats on any number of threads",
          "[long]") {
    Sandbox sandbox;
    const auto result = sandbox.result("reproduce MOODS --quick --threads 3 --out claims.json --report claims.html");
    REQUIRE(result["claims"].size() == 2);
    for (const auto& claim : result["claims"]) {
        CHECK((claim["published"] == 10 && claim["interval"][0] < claim["measured"] &&
               claim["measured"] < claim["interval"][1]));
        CHECK(claim["name"].get<std::string>().starts_with("Moods"));
        CHECK(sandbox.read("claims.html").find(claim["name"].get<std::string>()) != std::string::npos);
    }
    for (const std::string game : {"a solo game", "the first battle won", "the first battle lost"}) {
        CHECK(sandbox.read("claims.html").find("s share: moods, " + game) != std::string::npos);
    }
    CHECK(sandbox.result("rerun claims.json --threads 1")["matches"] == true);
}

TEST_CASE("a figure that was only recalled gets no verdict, however far from it we measure") {
    Claim claim{.name = "life", .quantity = "lines", .expected = Expected::about(5, 0.2), .measured = {9, 8, 10}};
    CHECK(claim.json()["verdict"] == "fails");
    claim.is_recalled = true;
    CHECK((claim.json()["verdict"] == "undecided" && claim.json()["recalled"] == true));
}

TEST_CASE("a game's report draws a group of terms as a cost, with a curve for each factor") {
    Sandbox sandbox;
    sandbox.result("play --bot moods --hold off --queue O --pieces 1 --record game.json");
    REQUIRE(sandbox.run("minolab report game.json --out game.html --figures figures").status == 0);
    const std::string table = sandbox.run("sh -c 'cat figures/*stress*.csv'").out;
    // An O in the corner: one step of 2, a range of 2, and two columns of 2. That is 4 + 0.8 + 0.04 * 2^2.16.
    for (const char* row : {"\"all stress\",1,4.9788", "\"steps\",1,4", "\"range\",1,0.8", "\"stack\",1,0.1788"}) {
        INFO(table);
        CHECK(table.find(row) != std::string::npos);
    }
}

TEST_CASE("reproduce names its subjects when given another") {
    Sandbox().check_refused("reproduce clasic", {"clasic", "classic"});
}

}  // namespace
}  // namespace minolab::test
