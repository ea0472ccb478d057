// What `watch` plays and draws, without a terminal. tests/checks/watch.sh has it on a real one.
#include "experiments/formats/board_text.hpp"
#include "experiments/live/watch/drawing.hpp"
#include "experiments/live/watch/live_show.hpp"
#include "experiments/live/watch/replay_show.hpp"
#include "experiments/live/watch/viewer.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::watch {
namespace {

const Clock::time_point kNever = seconds_from_now(1e6);

Setup setup_of(const nlohmann::json& result) { return Setup::from_config(Json::parse(result["config"].dump())); }
Setup setup_with(const std::string& options) { return setup_of(test::Sandbox().result("play --pieces 1 " + options)); }

Cast solo(const Setup& setup, int pieces, const Opening& opening = {}) {
    return {setup.rules, setup.seed, {{setup.bot.name, setup}}, opening, pieces, 1e5};
}

void run_out(Show& show, int lag = 0) {
    while (show.pass_frame(lag, kNever) != Beat::Stalled) {
    }
}

std::string board_of(const Show& show, int seat = 0) {
    const Well well = show.scene().seats.at(seat).well;
    return board_text(well.board(), well.width());
}

std::string screen_text(const Scene& scene, int columns, int rows, bool has_unicode = true) {
    Screen screen(columns, rows, has_unicode);
    draw(scene, screen);
    return screen.text();
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("a watched game, and the replay of its record, end as play does", "[long]") {
    const std::string options =
        GENERATE("--queue SZSZ --board '###.######'", "--size 10x5 --garbage-every 7",
                 "--rules guideline --bot dt20 --depth 2", "--bot kubisme --depth 2", "--bot dee --input-lag 15");
    INFO(options);
    test::Sandbox box;
    const nlohmann::json played = box.result("play --pieces 60 --record game.json " + options);
    const Setup setup = setup_of(played);
    Opening opening{parse_board(played["config"]["board"].get<std::string>(), setup.rules.field), {}};
    if (played["config"]["queue"].is_string())
        opening.pieces = parse_queue(played["config"]["queue"].get<std::string>());

    LiveShow live(solo(setup, 60, opening), Isa::Scalar, 0);
    run_out(live, setup.bot.search.lag.value_or(0));
    CHECK(played["board"] == board_of(live));
    CHECK(live.match().seats[0].lines == played["lines"]);
    CHECK(live.scene().seats[0].banner == (played["died"] ? "GAME OVER" : "DONE"));

    ReplayShow replay(box.path("game.json"), {}, 1);
    run_out(replay);
    CHECK(played["board"] == board_of(replay));
    CHECK(replay.scene().seats[0].well.solid_rows == played["solid_rows"]);
}

TEST_CASE("two watched bots, and the replay of their match, end as in the arena") {
    const std::string rules = GENERATE("--rules blockbattle", "--rules guideline");
    test::Sandbox box;
    box.result("arena --games 2 --max-pieces 80 --bot dt20@depth=2 --bot ai1 --record match.json " + rules);
    const nlohmann::json game = nlohmann::json::parse(box.read("match.json"))["record"]["games"][0];
    ReplayShow replay(box.path("match.json"), {}, 1);
    run_out(replay);
    for (const int seat : {0, 1}) CHECK(game["seats"][seat]["board"] == board_of(replay, seat));
    CHECK_THROWS_WITH(ReplayShow(box.path("match.json"), 2, 1),
                      box.path("match.json").string() + ": it does not hold that game; --game takes 1");

    const std::array setups = {setup_with(rules + " --bot dt20@depth=2"), setup_with(rules + " --bot ai1")};
    Cast cast = solo(setups[0], 80);
    cast.members.push_back({"ai1", setups[1]});
    LiveShow live(cast, Isa::Scalar, 0);
    run_out(live);

    const Player first(setups[0], Isa::Scalar);
    const Player second(setups[1], Isa::Scalar);
    MatchLoop loop(cast.rules, 80);
    Match match = loop.start(cast.seed, std::array{0, 1});
    while (!match.is_over)
        loop.play_round(std::array{Contender{&first.bot()}, Contender{&second.bot()}}, std::array{&match});
    CHECK(match.seats[0].sent > 0);
    for (const int seat : {0, 1}) CHECK(board_of(live, seat) == board_text(match.seats[seat].game.position.board, 10));
}

TEST_CASE("a person takes the piece over, and the bot carries on from where it was left") {
    const Setup setup = setup_with("--rules guideline --hold off");
    // The well on the right is behind a wall, and the I is left too low to climb it.
    const std::string wall = "......#.../......#.../......#.../......#.../......#.../......#.../";
    Cast cast = solo(
        setup, 1, {parse_board(wall + "#########./#########./#########./#########.", setup.rules.field), {Piece::I}});
    LiveShow alone(cast, Isa::Scalar, 0);
    run_out(alone);
    CHECK(alone.match().seats[0].lines == 4);

    const auto sink = [](Show& show) {
        for (int i = 0; i < 3; ++i) show.press(kLeftKey);
        for (int i = 0; i < 30; ++i) show.press(kDownKey);
    };
    LiveShow held(cast, Isa::Scalar, 0);
    sink(held);
    for (int frame = 0; frame < 200; ++frame) held.pass_frame(0, kNever);
    CHECK(held.is_manned());
    CHECK(held.scene().seats[0].piece == Move::at(1, 0, 4));

    cast.idle_seconds = -1;
    LiveShow left(cast, Isa::Scalar, 0);
    sink(left);
    run_out(left);
    CHECK(!left.is_manned());
    CHECK(left.match().seats[0].lines == 0);
    CHECK(left.match().seats[0].last.turn.move.x() < 6);
}

TEST_CASE("a person's tetris sends garbage to the bot, and no key is lost between pieces") {
    const Setup setup = setup_with("--rules blockbattle");
    Cast cast = solo(
        setup, 10,
        {parse_board("#........./#####.####/#####.####/#####.####/#####.####", setup.rules.field), parse_queue("IOO")});
    cast.members.insert(cast.members.begin(), {"you", std::nullopt});
    LiveShow show(cast, Isa::Scalar, 0);
    for (const Key key : std::initializer_list<Key>{'x', ' ', kRightKey}) show.press(key);
    CHECK(show.match().seats[1].last.received == 3);  // 10 points
    CHECK(show.scene().seats[0].note == "tetris, sends 3");
    CHECK(show.scene().seats[0].piece.x() == 5);
    CHECK(show.scene().seats[1].well.board() == show.match().seats[1].game.position.board);
}

TEST_CASE("a paused game moves by single inputs, and a running one by its speed and lag") {
    const Setup setup = setup_with("");
    const Cast cast = solo(setup, 9, {parse_board("..########/..########", setup.rules.field), {Piece::O}});
    LiveShow show(cast, Isa::Scalar, 0);
    Viewer viewer(show, {.lag = 7, .is_paused = true});
    const auto column_after = [&](const std::string& keys, double seconds) {
        for (const char key : keys) viewer.press(key);
        viewer.pass(seconds, kNever);
        return viewer.scene().seats[0].piece.x();
    };
    CHECK(column_after("", 100) == 4);
    CHECK(column_after(".", 0) == 3);
    CHECK(column_after("p", 6.5 / 60) == 3);
    CHECK(column_after("+[", 0.5 / 60) == 2);
    CHECK(column_after("", 3.0 / 60) == 1);
    CHECK(viewer.scene().status == "speed 2x  lag 6");
}

TEST_CASE("a replay seeks across reels, and works out the hold and the queue") {
    test::Sandbox box;
    box.result("play --pieces 2100 --record long.json");
    ReplayShow replay(box.path("long.json"), {}, 2051);
    CHECK(box.result("play --pieces 2050")["board"] == board_of(replay));
    replay.press(kUpKey);
    replay.press(kLeftKey);
    CHECK(box.result("play --pieces 1949")["board"] == board_of(replay));

    const Setup setup = setup_of(box.result("play --rules guideline --pieces 80 --record hold.json"));
    ReplayShow recorded(box.path("hold.json"), {}, 1);
    const Player player(setup, Isa::Scalar);
    GameLoop loop(setup.rules);
    Game game = loop.start(setup.seed);
    for (int move = 0; move < 80; ++move, recorded.press(kRightKey)) {
        const Labelled attack{"attack", std::to_string(game.position.counters.attack)};
        loop.play_round(player.bot(), std::array{&game});
        const SeatScene seat = recorded.scene().seats[0];
        CHECK(seat.figures.back() == attack);
        CHECK(seat.held == game.position.held);
        REQUIRE(seat.previews.size() == 5);
        for (int i = 0; i < 5; ++i) CHECK(seat.previews[i] == game.position.pieces[i]);
    }
}

TEST_CASE("the screen shows the field, the search and each share, and gives way gracefully as it shrinks") {
    const Setup setup = setup_with("--rules guideline");
    Cast cast = solo(setup, 9, {{}, parse_queue("OO")});
    cast.members[0].name = "a\x1b[2Jb";
    LiveShow show(cast, Isa::Scalar, 0);
    show.pass_frame(0, kNever);
    const Scene scene = show.scene();
    for (const char* part : {"hold", "next", "depth", "nodes/s", "landing_height", "holes", "██", "░░░░", "a?[2Jb"}) {
        INFO(part);
        CHECK(has(screen_text(scene, 80, 24), part));
    }
    // An O in the corner: 40 rows' two transitions, and one in each column.
    CHECK(std::ranges::find(scene.seats[0].shares, "row_transitions", &Share::name)->share == -80);
    CHECK(std::ranges::find(scene.seats[0].shares, "column_transitions", &Share::name)->share == -10);

    CHECK(std::ranges::all_of(screen_text(scene, 80, 24, false),
                              [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
    CHECK(has(screen_text(scene, 12, 13), "└"));
    CHECK(has(screen_text(scene, 12, 12), "needs 12x13"));
    for (int columns = 0; columns < 90; columns += 7) {
        for (int rows = 0; rows < 30; rows += 3) {
            const std::string text = screen_text(scene, columns, rows);
            CHECK(length_of(text) == (columns + 1) * rows);
            CHECK(has(text, "┘") == (columns >= 12 && rows >= 13));
        }
    }
}

TEST_CASE("watch says what to use without a terminal, and what is wrong with a file") {
    test::Sandbox box;
    box.check_refused("watch", {"terminal", "minolab play"});
    box.check_refused("watch --versus --speed 2", {"terminal"});
    box.check_refused("watch --versus nobody", {"unknown bot"});
    box.check_refused("watch --speed 0", {"--speed"});
    box.result("play --pieces 5 --out plain.json --record game.json");
    box.check_refused("watch plain.json", {"plain.json", "--record"});
    box.check_refused("watch game.json --depth 3", {"--depth", "recorded"});
    nlohmann::json damaged = nlohmann::json::parse(box.read("game.json"));
    damaged["record"]["placements"][0]["cells"][0] = {15, 60};
    box.write("damaged.json", damaged.dump());
    box.check_refused("watch damaged.json", {"damaged.json", "damaged:"});
}

}  // namespace minolab::watch
