#include "reports/data/record.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/player/recording.hpp"
#include "reports/drawing/gallery.hpp"
#include "reports/pages.hpp"
#include "search/base/random.hpp"

namespace minolab::reports {
namespace {

/// Move i has the shares -i / 2 and 3 * (i % 5), and one of `kinds` placements.
Record game_of(int moves, int kinds = 3, std::uint64_t most_moves = 10'000'000) {
    std::vector<Placement> placements(kinds);
    for (int i = 0; Placement & placement : placements) {
        placement = {"O", {{i % 16, i / 16 % 40}, {i / 640, 0}, {1, 1}, {2, 2}}, i == 0 ? "</script>" : ""};
        ++i;
    }
    Recorder recorder(16, 40, {{"first", 0.5}, {"second", 3}}, most_moves);
    for (std::int64_t i = 0; i < moves; ++i) {
        if (recorder.needs_reel()) recorder.start_reel("#...", i);
        recorder.add_move(placements[Seed{}.output(i) % kinds], std::array{-i, i % 5});
    }
    return recorder.record();
}

Report report_on(const Record& record, std::uint64_t focus = 1) {
    return make_report({result_of("play", "\"record\":" + record.json())}, {.focus = focus});
}

Record replay_in(const Report& report) {
    constexpr std::string_view kOpening = R"(<script type="application/json">)";
    const std::size_t start = report.html.find(kOpening) + kOpening.size();
    return Record::read(Json::parse(report.html.substr(start, report.html.find("</script>", start) - start)));
}

}  // namespace

TEST_CASE("numbers are packed as Base64 VLQ") {
    // By hand: 16 doubles to 100000, which is 00000 with "more" (g), then 00001 (B); 123 doubles to 111 10110.
    const std::vector<std::int64_t> numbers = {0, 1, -1, 15, 16, 123};
    std::string text;
    for (const std::int64_t number : numbers) pack(number, text);
    CHECK(text == "ACDegB2H");
    CHECK(unpack(text) == numbers);
}

TEST_CASE("a record gives back each move's shares, from any reel") {
    const Record record = Record::read(Json::parse(game_of(4503).json()));
    REQUIRE(record.reels.size() == 3);
    CHECK(record.reels[2].first == 4000);
    const std::vector<std::vector<double>> shares = record.shares_in(record.reels[2]);
    REQUIRE(shares[0].size() == 503);
    CHECK(shares[0].back() == -2251);
    CHECK(shares[1].back() == 6);
}

TEST_CASE("a recorded move has its cells, its garbage and the shares of the known answer") {
    // An upright I clears two rows, and Dellacherie's features are then 1.5, 4, 42, 10, 0 and 0.
    const Player player({load_bot("dellacherie").bot, {}, {}}, best_isa());
    const Board board = parse_board("##......../###..#..#./#########./#########.", {});
    Recording recording(player.setup().rules, &player);
    Position before;
    before.board = board;
    Position after;
    after.board = parse_board("##.......#/###..#..##/##.#######", {});
    recording.add(before, {.move = Move::at(0, 9, 0), .cleared = 2, .garbage = true}, after);

    const Record record = Record::read(Json::parse(recording.json().dump()));
    CHECK(text_of(record.placements.at(0).cells) == "9,0 9,1 9,2 9,3");
    CHECK(unpack(record.reels.at(0).garbage) == std::vector<std::int64_t>{0, 0b1111111011});
    CHECK(record.shares_in(record.reels[0]) == std::vector<std::vector<double>>{{-1.5}, {4}, {-42}, {-10}, {0}, {0}});
}

TEST_CASE("a recorder that runs out of room keeps the last moves") {
    const Record record = game_of(20'001, 3, 4000);
    CHECK(record.reels.front().first == 16'000);
    CHECK(has(report_on(record).html, "The replay holds moves 16,001 to 20,001."));
}

TEST_CASE("a damaged record is refused") {
    Record record = game_of(2500);
    SECTION("a move that is not listed") { record.placements.pop_back(); }
    SECTION("a letter that is no digit") { record.reels[0].moves[7] = '!'; }
    SECTION("a missing share") { record.reels[1].shares[0].pop_back(); }
    SECTION("a missing term") { record.reels[1].shares.pop_back(); }
    SECTION("a gap between reels") { ++record.reels[1].first; }
    SECTION("a queue that is not pieces") { record.reels[0].after = {"", "IX"}; }
    SECTION("two held pieces") { record.reels[0].held = "IO"; }
    CHECK_THROWS_AS(report_on(record), UnusableFile);
}

TEST_CASE("the score over time is the sum of the shares") {
    CHECK(file_of(report_on(game_of(3)), "score-over-time.csv")
              .ends_with("\"score\",1,0\n\"score\",2,2.5\n\"score\",3,5\n"));
}

TEST_CASE("a million moves, among as many placements as a field has, make a page under 5 MB that replays them all",
          "[long]") {
    const Report report = report_on(game_of(1'000'000, 10'000), 500'001);
    CHECK(report.html.size() < 5'000'000);
    const Record replay = replay_in(report);
    REQUIRE(replay.reels.size() == 500);
    CHECK(replay.shares_in(replay.reels[250]).at(0).at(0) == -250'000);
    CHECK(replay.shares_in(replay.reels[499]).at(0).back() == -499'999.5);
}

}  // namespace minolab::reports
