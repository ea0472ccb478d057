#include <deque>

#include "experiments/cli/setups.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/live/screen/operator.hpp"
#include "search/base/error.hpp"
#include "support/catch.hpp"
#include "support/painter.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using screen::Ending;

/// A game behind a window, on a clock that only waiting moves.
class SimulatedGame final : public screen::Window {
public:
    Skin skin{.ghost = Skin::Ghost::Pale, .grid = {100, 250, 12, 12, 10, 20}, .area = {0, 0, 330, 270}};
    Input turn = Input::Clockwise;
    Input drop = Input::HardDrop;  ///< What the key for drop really does.
    double seconds_a_row = 0.4;
    double key_delay = 0.02;
    double shortest_tap = 0;  ///< Shorter ones go unnoticed.
    double flash = 0;         ///< For how long the stack is white after a clear.
    double praise = 0;        ///< For how long the next piece waits after a clear, with a word like a T in its place.
    int garbage_every = 0;
    int jolted_piece = -1;  ///< This one is shoved aside as it drops.
    int unseen_piece = -1;  ///< This one is dropped before any frame shows it.
    std::pair<double, double> unfocused{0, 0};
    double closes_at = 1e9;

    Board stack;
    int lines = 0;
    int pieces = 0;
    int holds = 0;
    int garbage_rows = 0;
    bool is_over = false;
    double last_key_at = 0;

    SimulatedGame() { spawn(dice_.piece()); }

    void fall_by(int rows) {
        for (int i = 0; i < rows; ++i) press(Input::Down);
    }

    State state() override {
        if (now_ >= closes_at) return State::Closed;
        return now_ >= unfocused.first && now_ < unfocused.second ? State::Unfocused : State::Focused;
    }
    vision::Rect area() override { return skin.area; }
    bool capture(const vision::Rect& /*part*/, vision::Picture& picture) override {
        if (backdrop_.area != skin.area) backdrop_ = paint_backdrop(skin);
        const bool is_praising = now_ < praise_ends_;
        picture =
            paint(skin, {stack, piece_ && !is_praising ? piece_->placement().move : Move{}, 0, {next_}}, backdrop_);
        if (is_praising) {
            for (const Cell cell : Move::at(4, 2, 12).cells())
                picture.fill(skin.grid.rect(cell.x, cell.y, cell.x + 1, cell.y + 1), {120, 255, 255});
        }
        if (now_ < flash_ends_) picture.fill(skin.grid.rect(0, 0, 10, stack.height() + 1), {255, 255, 255});
        return true;
    }
    bool tap(Input input, double seconds) override {
        if (state() != State::Focused) return false;
        if (seconds >= shortest_tap) keys_.emplace_back(now_ + key_delay, input == Input::HardDrop ? drop : input);
        last_key_at = now_;
        sleep(seconds);
        return true;
    }
    double now() override { return now_; }
    void sleep(double seconds) override {
        now_ += seconds;
        for (; !keys_.empty() && keys_.front().first <= now_; keys_.pop_front()) press(keys_.front().second);
        if (state() != State::Focused) falls_at_ += seconds;
        if (now_ < falls_at_ || !piece_) return;
        falls_at_ += seconds_a_row;
        if (!piece_->press(Input::Down)) lock();
    }

private:
    static Rules low_spawn() {
        Rules rules = load_rules("guideline");
        rules.movement.spawn_offset.y -= 2;
        return rules;
    }

    void spawn(Piece piece) {
        piece_ = FallingPiece::spawn(rules_, stack, piece);
        is_over = !piece_;
        falls_at_ = now_ + seconds_a_row;
    }

    void press(Input input) {
        if (!piece_) return;
        if (input == Input::Hold) {
            const std::optional<Piece> freed = std::exchange(held_, piece_->placement().move.piece());
            ++holds;
            return spawn(freed ? *freed : std::exchange(next_, dice_.piece()));
        }
        if (input == Input::HardDrop && pieces == jolted_piece && !piece_->press(Input::Left))
            piece_->press(Input::Right);
        piece_->press(input == Input::Clockwise ? turn : input);
        if (input == Input::HardDrop) lock();
    }

    void lock() {
        const int cleared = stack.play(piece_->placement().move, 10);
        lines += cleared;
        if (cleared > 0) flash_ends_ = now_ + flash;
        if (cleared > 0) praise_ends_ = now_ + praise;
        ++pieces;
        if (garbage_every > 0 && pieces % garbage_every == 0) {
            const int hole = dice_.roll(0, 9);
            for (int x = 0; x < 10; ++x) stack.columns[x] = stack.columns[x] << 1U | (x == hole ? 0U : 1U);
            ++garbage_rows;
        }
        spawn(std::exchange(next_, dice_.piece()));
        if (pieces == unseen_piece) press(Input::HardDrop);
    }

    Rules rules_ = low_spawn();
    Dice dice_{11};
    Piece next_ = Piece::L;
    std::optional<Piece> held_;
    std::optional<FallingPiece> piece_;
    std::deque<std::pair<double, Input>> keys_;
    vision::Picture backdrop_;
    double now_ = 0;
    double falls_at_ = 0;
    double flash_ends_ = 0;
    double praise_ends_ = 0;
};

struct Sitting {
    Sitting(SimulatedGame& game, std::uint64_t lines, const std::string& bot = "dellacherie",
            const std::string& keys = "left=a,right=d,turn=w,drop=s")
        : player(screen::fitted_to_screen(setup_of(bot), screen::parse_keys(keys)), Isa::Scalar),
          playing(game, player, {.keys = screen::parse_keys(keys), .lines = lines, .seconds = 600, .records = true},
                  Isa::Scalar, 0),
          ending(playing.play()) {}

    static Setup setup_of(const std::string& bot) {
        Arguments arguments;
        arguments["bot"] = {bot};
        if (bot == "ai3") arguments["rules"] = {"classic"};
        return resolve_setups(arguments).front();
    }

    Player player;
    screen::Operator playing;
    Ending ending;
};

void check_agrees(const Sitting& sitting, const SimulatedGame& game, std::uint64_t misdrops = 0) {
    const screen::Ledger& ledger = sitting.playing.ledger();
    CHECK(sitting.ending == Ending::Lines);
    CHECK(ledger.lines() == static_cast<std::uint64_t>(game.lines));
    CHECK(ledger.pieces() == static_cast<std::uint64_t>(game.pieces));
    CHECK(ledger.garbage_rows() == static_cast<std::uint64_t>(game.garbage_rows));
    CHECK(ledger.misdrops() == misdrops);
    CHECK(ledger.stack() == game.stack);
}

}  // namespace

TEST_CASE("on the screen it learns which way pieces turn and how fast they fall and how slowly keys are taken",
          "[long]") {
    SimulatedGame game;
    game.turn = Input::Anticlockwise;
    game.seconds_a_row = 0.1;
    game.shortest_tap = 0.012;
    const Sitting sitting(game, 20);
    check_agrees(sitting, game);
    const screen::Controls& controls = sitting.playing.controls();
    CHECK_FALSE(controls.turning.is_clockwise());
    CHECK(controls.gravity.rows_a_second() > 5);
    CHECK(controls.gravity.rows_a_second() < 12);
    CHECK(controls.pace.stroke() >= 0.01);
    CHECK(sitting.playing.corrections() > 0);
}

TEST_CASE("flashes and garbage and late keys neither stall nor fool the screen's player", "[long]") {
    SimulatedGame game;
    game.flash = 0.3;
    game.garbage_every = 7;
    game.key_delay = 0.1;
    check_agrees(Sitting(game, 12), game);
    CHECK(game.garbage_rows > 0);
    CHECK(game.now() < 1.0 * game.pieces);
}

TEST_CASE("a word that looks like a piece is not played", "[long]") {
    SimulatedGame game;
    game.flash = game.praise = 0.35;
    check_agrees(Sitting(game, 4), game);
}

TEST_CASE("the first fall gives the height of a terminal's rows", "[long]") {
    SimulatedGame game;
    game.skin = {.walls = Skin::Walls::Dashed, .grid = {100, 275, 12, 13, 10, 20}, .area = {0, 0, 330, 300}};
    game.fall_by(GENERATE(0, 8));
    check_agrees(Sitting(game, 2), game);
}

TEST_CASE("a key for drop that turns the piece earns no pieces and no lines", "[long]") {
    SimulatedGame game;
    game.drop = Input::Anticlockwise;
    const Sitting sitting(game, 1, "dellacherie", "left=a,right=d,turn=w,down=s,drop=x");
    CHECK(sitting.playing.ledger().lines() == static_cast<std::uint64_t>(game.lines));
    CHECK(sitting.playing.ledger().pieces() == static_cast<std::uint64_t>(game.pieces));
    CHECK(game.lines == 1);
}

TEST_CASE("keys that a game refuses now and then do not slow the others for good") {
    screen::KeyPace pace;
    for (int piece = 0; piece < 200; ++piece) {
        if (piece % 10 == 0) pace.lost();
        pace.landed(4, 0.02);
    }
    CHECK(pace.stroke() < screen::KeyPace().stroke());
}

TEST_CASE("a move whose piece is still in the air is taken back") {
    const Player player(Sitting::setup_of("dellacherie"), Isa::Scalar);
    screen::Ledger ledger(player, false);
    const Board stack = draw("######..../#########.");
    ledger.begin_turn(Piece::I, {});
    ledger.settle(stack, 4);
    REQUIRE(ledger.play(stack.drop(1, 6), stack.drop(1, 6)));
    CHECK(ledger.lines() == 1);
    ledger.settle(stack, 4);
    CHECK(ledger.lines() == 0);
    CHECK(ledger.pieces() == 0);
    CHECK(ledger.misdrops() == 0);
}

TEST_CASE("a piece that lands elsewhere is counted as a misdrop and the game goes on", "[long]") {
    SimulatedGame game;
    game.jolted_piece = 5;
    check_agrees(Sitting(game, 6), game, 1);
}

TEST_CASE("a piece that locks unseen is counted as a misdrop", "[long]") {
    SimulatedGame game;
    game.unseen_piece = 3;
    check_agrees(Sitting(game, 6), game, 1);
}

TEST_CASE("any bot plays on the screen with whatever keys there are", "[long]") {
    SimulatedGame game;
    SECTION("the historic ones") {
        const std::string bot =
            GENERATE("heuristic", "moods", "kubisme@depth=2", "dee", "ai3", "mino-net", "mino-modern@beam_width=20");
        INFO(bot);
        check_agrees(Sitting(game, 2, bot), game);
    }
    SECTION("with a hold") {
        check_agrees(Sitting(game, 6, "dt20", "left=a,right=d,turn=w,turn-back=q,drop=s,hold=c"), game);
        CHECK(game.holds > 1);
    }
    SECTION("without a drop") { check_agrees(Sitting(game, 2, "dellacherie", "left=a,right=d,turn=w,down=s"), game); }
}

TEST_CASE("the screen's player waits for the focus and stops with the game or its window", "[long]") {
    SimulatedGame game;
    SECTION("focus") {
        game.unfocused = {1, 30};
        check_agrees(Sitting(game, 4), game);
        CHECK(game.now() > 30);
    }
    SECTION("window") {
        game.closes_at = 2;
        CHECK(Sitting(game, 1000).ending == Ending::WindowClosed);
        CHECK(game.now() < 2.2);
    }
    SECTION("game") {
        game.garbage_every = 1;
        CHECK(Sitting(game, 1000).ending == Ending::GameOver);
        CHECK(game.stack.height() > 14);
    }
    SECTION("a picture of a game gets no key") {
        game.seconds_a_row = 1e9;
        game.sleep(1);  // its one fall
        CHECK_THROWS_AS(Sitting(game, 1), InputError);
        CHECK(game.last_key_at == 0);
    }
}

TEST_CASE("screen says what is wrong with its options") {
    Sandbox sandbox;
    sandbox.check_refused("screen", {"--window"});
    sandbox.check_refused("screen --window x --keys left=a,right=d", {"--keys", "turn"});
    sandbox.check_refused("screen --window x --keys left=a,right=a,turn=w", {"--keys", "twice"});
    sandbox.check_refused("screen --window x --keys left=a,rigth=d,turn=w", {"--keys", "right"});
    sandbox.write("game.toml", "window = 'x'\nfield = '1,2'\n");
    sandbox.check_refused("screen --profile game.toml", {"game.toml:2", "X,Y,WxH"});
    const Finished blind = sandbox.run("env -u DISPLAY minolab screen --window x");
    CHECK(blind.status == 2);
    CHECK(blind.err.find("X11") != std::string::npos);
}

}  // namespace minolab::test
