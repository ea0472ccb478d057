// The two protocols of standard input and output, through the real program.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <sstream>

#include "experiments/formats/rules_file.hpp"
#include "experiments/live/protocols/blockbattle_bot.hpp"
#include "search/game/inputs.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test::protocols {
namespace {

using Lines = std::vector<std::string>;
using nlohmann::json;

struct Heard {
    Lines replies;
    std::string errors;

    json message(std::size_t i) const { return json::parse(replies.at(i)); }
    json last() const { return message(replies.size() - 1); }
    json best() const { return last().at("moves").at(0); }
    bool says(const std::string& words) const { return errors.find(words) != std::string::npos; }
};

Heard talk(const std::string& arguments, const Lines& lines, int status = 0) {
    Sandbox box;
    box.write("in", fmt::format("{}\n", fmt::join(lines, "\n")));
    const Finished finished = box.run("minolab " + arguments + " <in");
    INFO(finished.err);
    REQUIRE(finished.status == status);
    Heard heard{{}, finished.err};
    std::istringstream out(finished.out);
    for (std::string line; std::getline(out, line);) heard.replies.push_back(line);
    return heard;
}

const std::string kRules = R"({"type":"rules"})";
const std::string kSuggest = R"({"type":"suggest"})";
const std::string kStop = R"({"type":"stop"})";
const std::string kWell = "#########./#########./#########./#########.";

json start(const std::string& picture, const std::string& queue, const json& hold = nullptr) {
    json message = {{"type", "start"}, {"queue", json::array()}, {"hold", hold}, {"combo", 0}, {"back_to_back", false}};
    const Board board = draw(picture);
    for (int y = 0; y < 40; ++y) {
        for (int x = 0; x < 10; ++x) message["board"][y][x] = board.filled(x, y) ? json("G") : json();
    }
    for (const char letter : queue) message["queue"].push_back(std::string{letter});
    return message;
}

json move(const std::string& piece, const std::string& orientation, int x, int y, const std::string& spin = "none") {
    return {{"location", {{"type", piece}, {"orientation", orientation}, {"x", x}, {"y", y}}}, {"spin", spin}};
}

std::string play(const json& placed) { return json{{"type", "play"}, {"move", placed}}.dump(); }
std::string new_piece(const std::string& piece) { return json{{"type", "new_piece"}, {"piece", piece}}.dump(); }

/// A field as the engine writes it. = is solid.
std::string field(const std::string& picture) {
    Lines rows(20 - (picture.size() + 1) / 11, "0,0,0,0,0,0,0,0,0,0");
    rows[0] = "0,0,0,1,1,1,0,0,0,0";
    for (std::size_t at = 0; at < picture.size(); at += 11) {
        std::string digits = picture.substr(at, 10);
        for (char& cell : digits) cell = cell == '.' ? '0' : cell == '#' ? '2' : '3';
        rows.push_back(fmt::format("{}", fmt::join(digits, ",")));
    }
    return fmt::format("{}", fmt::join(rows, ";"));
}

const std::string kSettings =
    "settings timebank 10000\nsettings time_per_move 500\nsettings player_names player1,player2\n"
    "settings your_bot player2\nsettings field_width 10\nsettings field_height 20";

struct Request {
    int round = 1;
    char piece = 'T';
    std::string board{};
    int points = 0;
    int combo = 0;
    int skips = 0;
    int their_points = 0;
    int bank = 10'000;

    std::string text() const {
        return fmt::format(
            "update game round {}\nupdate game this_piece_type {}\nupdate game next_piece_type O\n"
            "update game this_piece_position 3,-1\nupdate player2 row_points {}\nupdate player2 combo {}\n"
            "update player2 skips {}\nupdate player2 field {}\nupdate player1 field {}\nupdate player1 row_points {}\n"
            "update player1 combo 0\nupdate player1 skips 0\naction moves {}",
            round, piece, points, combo, skips, field(board), field("#........."), their_points, bank);
    }
};

}  // namespace

TEST_CASE("the TBP bot greets, accepts the rules, suggests with move_info and quits") {
    const Heard heard = talk(
        "tbp --depth 1", {kRules, start(kWell, "IO").dump(), kSuggest, kSuggest, kStop, R"({"type":"quit"})", kRules});
    REQUIRE(heard.replies.size() == 4);
    CHECK(heard.errors.empty());
    CHECK(heard.message(0)["type"] == "info");
    for (const char* key : {"name", "version", "author"}) CHECK(heard.message(0)[key].is_string());
    CHECK(heard.message(0)["features"].is_array());
    CHECK(heard.message(1) == json{{"type", "ready"}});
    CHECK(heard.last()["type"] == "suggestion");
    CHECK(heard.best() == move("I", "east", 9, 2));  // its cells are one above the centre and two below
    CHECK(heard.message(2)["moves"] == heard.message(3)["moves"]);
    CHECK(heard.last()["move_info"]["depth"] == 1);
    CHECK(heard.last()["move_info"]["nodes"] == 17 + 9);  // the drops of I, and through the hold of O
    CHECK(heard.last()["move_info"]["nps"] > 0);
}

TEST_CASE("the TBP bot follows moves that it did not suggest, with their holds and new pieces") {
    // Playing the second piece holds the I and uses up both.
    Lines lines = {kRules, start(kWell, "IO").dump(), play(move("O", "south", 1, 5)), kSuggest};
    CHECK(talk("tbp --depth 1", lines).last()["moves"].empty());
    lines.insert(lines.end(), {new_piece("S"), new_piece("Z"), kSuggest});
    CHECK(talk("tbp --depth 1", lines).best() == move("I", "east", 9, 2));

    // The tetris takes the O to the floor, and the S is in the hold.
    lines.insert(lines.end(),
                 {play(move("I", "west", 9, 1)), play(move("S", "north", 1, 0)), play(move("S", "north", 3, 0))});
    const Heard heard = talk("tbp --depth 1", lines);
    CHECK(heard.errors == "minolab: line 9: play: the piece has no room there\n");
}

TEST_CASE("the TBP bot searches only the pieces that the front end's randomiser can deal") {
    const auto nodes = [](const json& randomiser) {
        json message = start("", "O");
        message["randomizer"] = randomiser;
        return talk("tbp --depth 2 --exact --hold off --moves drop", {kRules, message.dump(), kSuggest})
            .last()["move_info"]["nodes"];
    };
    // O has 9 drops, I has 17, and the seven pieces have 162. Depth 1 is searched first, and counts too.
    CHECK(nodes(nullptr) == 9 + 9 + 9 * 162);
    CHECK(nodes({{"type", "uniform"}}) == 9 + 9 + 9 * 162);
    CHECK(nodes({{"type", "of the future"}}) == 9 + 9 + 9 * 162);
    CHECK(nodes({{"type", "seven_bag"}, {"bag_state", {"I"}}}) == 9 + 9 + 9 * 17);
    const json twice = {{"I", 2}, {"O", 2}, {"T", 2}, {"S", 2}, {"Z", 2}, {"J", 2}, {"L", 2}};
    CHECK(nodes({{"type", "general_bag"}, {"filled_bag", twice}, {"current_bag", {{"I", 2}, {"O", 1}}}}) ==
          9 + 9 + 9 * 26);
}

TEST_CASE("the TBP bot does not hold for a piece that it has not been told, and has no move when it cannot spawn") {
    const json moves = talk("tbp --depth 3", {kRules, start("", "S").dump(), kSuggest}).last().at("moves");
    CHECK(!moves.empty());
    for (const json& suggested : moves) CHECK(suggested["location"]["type"] == "S");
    const std::string tower = fmt::format("{}", fmt::join(Lines(23, ".#########"), "/"));
    CHECK(talk("tbp", {kRules, start(tower, "TO").dump(), kSuggest}).last().at("moves").empty());
}

TEST_CASE("the TBP bot ignores what it does not know, and names each line that is malformed or out of order") {
    json unknown_field = start(kWell, "IO");
    unknown_field["weather"] = "fine";
    CHECK(talk("tbp", {R"({"type":"chat"})", "", kRules, unknown_field.dump(), kSuggest}).errors.empty());

    const auto spoilt = [](const char* key, const json& value) {
        json message = start("", "IO");
        message[key] = value;
        return message.dump() + "\n" + kStop;
    };
    const Heard heard = talk("tbp --depth 1", {"\x1b[2Jhello",
                                               "[]",
                                               std::string(100'000, '['),
                                               std::string(300'000, 'x'),
                                               kSuggest,
                                               kStop,
                                               new_piece("T"),
                                               kRules,
                                               spoilt("board", 3),
                                               spoilt("queue", {"X"}),
                                               spoilt("hold", 7),
                                               spoilt("combo", "none"),
                                               spoilt("back_to_back", "yes"),
                                               R"({"type":"start"})",
                                               kSuggest,
                                               start(kWell, "IO").dump(),
                                               new_piece("?"),
                                               play(move("T", "north", 4, 9)),
                                               play(move("I", "north", 99, 0)),
                                               kSuggest});
    for (const char* words : {"line 1: \"?[2Jhello\"", "line 2:", "line 3:", "line 4: it is longer",
                              "line 5: suggest: no game", "line 6: stop", "line 7: new_piece", "40 rows",
                              "each of queue", "hold: \"7\" is not", "combo must", "back_to_back must", "no stop",
                              "new_piece: piece: \"?\" is not", "T is not the current", "play: move needs"}) {
        INFO(words << "\n" << heard.errors);
        CHECK(heard.says(words));
    }
    REQUIRE(heard.replies.size() == 4);
    CHECK(heard.message(2)["moves"].empty());
    CHECK(heard.best() == move("I", "east", 9, 2));
}

TEST_CASE("the TBP bot plays from a start whose counters, randomiser or top rows are not as the protocol has them") {
    const json plain = start(kWell, "IO");
    const json low_board(plain["board"].begin(), plain["board"].begin() + 20);
    for (const json& change : {json{{"back_to_back", 2}}, json{{"back_to_back", "yes"}}, json{{"combo", -1}},
                               json{{"board", low_board}}, json{{"randomizer", {{"type", "seven_bag"}}}}}) {
        INFO(change);
        json message = plain;
        message.update(change);
        CHECK(talk("tbp --depth 1", {kRules, message.dump(), kSuggest}).best() == move("I", "east", 9, 2));
    }
}

TEST_CASE("the TBP bot plays above the full rows of a start, which clear with its first move") {
    const std::string full = "/##########/##########/.#########/##########/##########/##########";
    Lines lines = {kRules, start(kWell + full, "II").dump(), kSuggest};
    CHECK(talk("tbp --depth 1", lines).best() == move("I", "east", 9, 8));
    // Nine rows clear, and leave the one whose hole is on the left.
    lines.insert(lines.end(), {play(move("I", "east", 9, 8)), kSuggest, play(move("I", "east", 0, 2))});
    const Heard heard = talk("tbp --depth 1", lines);
    CHECK(heard.errors.empty());
    CHECK(heard.best() == talk("tbp --depth 1", {kRules, start(".#########", "I").dump(), kSuggest}).best());
}

TEST_CASE("a search that would take years does not hold up a suggestion or the end of input") {
    for (const char* options : {"--ponder", "--depth 12 --patience 20ms"}) {
        const Heard heard = talk(fmt::format("tbp --exact --threads 1 {}", options),
                                 {kRules, start("", "TIO").dump(), kSuggest, kStop, start("", "SZ").dump()});
        CHECK(!heard.last().at("moves").empty());
        CHECK(heard.last()["move_info"]["depth"] < 12);
    }
}

TEST_CASE("a thinker deepens while nobody asks") {
    BotSpec bot;
    bot.terms = {{{Feature::Holes}, -1}};
    bot.search.depth = kMaxDepth;
    bot.search.widths = {kKeepAll};
    BackgroundSearch background(bot, Rules{}, Isa::Scalar, 1);
    Position position;
    position.pieces.push_back(Piece::O);
    background.start(position);
    while (background.thought_by(seconds_from_now(0.001)).analysis.depth < 2) {
    }
    const Thought thought = background.conclude_by(Clock::now());
    CHECK(thought.analysis.evaluations >= 9 + 9 + 9 * 162);
    CHECK(!thought.is_final);
}

TEST_CASE("in the arena, a bot behind the TBP command does just what it does inside") {
    Sandbox box;
    // Without attacks: the protocol has no word for pending garbage, nor for the opponent.
    REQUIRE(box.run(R"(minolab info --rules guideline | sed '/^\[attack\]/,/^$/d' >peace.toml)").status == 0);
    const std::string arena = "arena --rules peace.toml --games 2 --bot el-tetris --bot ";
    box.result(arena + "dt20@depth=2 --max-pieces 150 --record inside.json");
    box.result(
        arena +
        "'tbp:minolab tbp --bot dt20@depth=2 --patience 1m' --tbp-move-time 1ms --tbp-timeout 1m --max-pieces 150 "
        "--record outside.json");
    const auto seats = [&](const char* name) { return json::parse(box.read(name))["record"]["games"][0]["seats"]; };
    for (const int seat : {0, 1}) CHECK(seats("inside.json")[seat]["board"] == seats("outside.json")[seat]["board"]);
    CHECK(seats("inside.json")[1]["record"]["reels"][0]["moves"].get<std::string>().size() > 50);
}

TEST_CASE("the Block Battle bot answers each action, and nothing else, with the moves that the engine needs") {
    const Heard heard = talk("blockbattle", {kSettings, "settings colour blue", "update game weather fine", "hello",
                                             Request{1, 'I', "#........./" + kWell + "/=========="}.text()});
    CHECK(heard.errors.empty());
    REQUIRE(heard.replies.size() == 1);
    // An upright I stands in column 5 after a right turn, which is four shifts from the well.
    Path inputs = read_answer(heard.replies[0], 41);
    std::ranges::sort(inputs);
    CHECK(write_answer(inputs) == "right,right,right,right,turnright,drop");
}

TEST_CASE("the Block Battle bot makes the engine's T-spin double") {
    const std::string slot = "####....../###...####/####.#####";
    const Heard heard = talk("blockbattle --bot kubisme", {kSettings, Request{1, 'T', slot}.text()});
    Position position;
    position.board = draw(slot);
    position.pieces.push_back(Piece::T);
    const Action action = carry_out(load_rules("blockbattle"), position, read_answer(heard.replies.at(0), 41));
    CHECK(action.flags.spin == Spin::Full);
    CHECK(position.board.play(action.move, 10) == 2);
}

TEST_CASE("the Block Battle bot answers whatever its depth, and leaves most of the bank") {
    const Heard heard = talk("blockbattle --depth 12 --exact --threads 1",
                             {kSettings, Request{.bank = 100}.text(), Request{.round = 2, .bank = 0}.text()});
    REQUIRE(heard.replies.size() == 2);
    for (const std::string& reply : heard.replies) CHECK(reply.ends_with("drop"));

    double bank = 10'000;
    for (int round = 0; round < 100; ++round) {
        const double used = 1000 * BlockBattleBot::seconds_allowed(bank);
        CHECK(bank - used > 500);
        bank = TimeBank{}.after(bank, used);
    }
}

TEST_CASE("the Block Battle bot names each bad line, and still answers every action") {
    const Heard heard =
        talk("blockbattle", {"action moves 500", "update player2 combo 1", kSettings, "settings field_width 12",
                             "settings", Request{.piece = '\x1b'}.text(), Request{.board = "##########"}.text(),
                             Request{.board = "....=....."}.text(), "update player2 field 0,0;0,0",
                             "update player9 combo 1", "update game round -4", std::string(100'000, 'x'),
                             "action moves soon", "action", Request{}.text(), "action moves 500"});
    for (const char* words :
         {"line 1: \"action moves 500\": the bot's field", "your_bot` must come first", "--size", "settings KEY VALUE",
          "\"?\" is not one of", "full row", "row 19 has \"3\"", "2 rows, not 20", "not in `settings player_names`",
          "round -4", "longer than", "soon", "action moves MILLISECONDS", "no update came"}) {
        INFO(words << "\n" << heard.errors);
        CHECK(heard.says(words));
    }
    REQUIRE(heard.replies.size() == 8);
    CHECK(std::ranges::count(heard.replies, "no_moves") == 6);
    CHECK(heard.replies.back().ends_with("drop"));
}

TEST_CASE("the check passes a round as the engine plays it, and names each difference in any other") {
    // A tetris earns 10 points, a combo and a skip. The opponent's 6 points send two rows, the upper with two holes.
    const Request before{15, 'I', "#........./" + kWell};
    const Request after{16, 'T', "#........./##..######/#.########/==========", 10, 1, 1, 6};
    CHECK(talk("blockbattle --check", {kSettings, before.text(), after.text()})
              .says("compared 1 rounds with the engine; 0 differed"));

    const Heard heard =
        talk("blockbattle --check",
             {kSettings, before.text(), Request{16, 'T', ".#......../#.########/##..######", 9, 0, 0, 6}.text()}, 1);
    for (const char* words : {"points: the engine has 9, and we have 10", "combo:", "skips:", "solid rows:", "holes in",
                              "field:", "1 differed"}) {
        INFO(words << "\n" << heard.errors);
        CHECK(heard.says(words));
    }
}

TEST_CASE("both protocols end at the end of input and on a signal, and refuse rules that they cannot express") {
    Sandbox box;
    CHECK(box.run("minolab tbp").status == 0);
    CHECK(box.run("minolab blockbattle").status == 0);
    box.check_refused("tbp --size 8x20", {"10 columns"});
    box.check_refused("blockbattle --rules guideline", {"no hold"});

    REQUIRE(box.run("mkfifo in").status == 0);
    box.write("out", "");
    Sandbox::Process bot = box.start("minolab tbp <>in >>out");
    while (box.read("out").empty()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    CHECK(bot.stop_with(SIGTERM).status == 130);
}

}  // namespace minolab::test::protocols
