#include "experiments/formats/board_text.hpp"
#include "experiments/live/vision/borders.hpp"
#include "experiments/live/vision/field_finder.hpp"
#include "experiments/live/vision/motion.hpp"
#include "experiments/live/vision/picture_file.hpp"
#include "experiments/live/vision/previews.hpp"
#include "search/base/error.hpp"
#include "support/catch.hpp"
#include "support/painter.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

using vision::find_field;

/// A stack with holes, under a T.
Frame usual_frame() { return {draw("#........./##..#...##/###.##.###/#.########"), Move::at(4, 3, 12), 0, {Piece::S}}; }

std::vector<Piece> pieces_of(const std::vector<vision::Preview>& previews) {
    std::vector<Piece> pieces(previews.size());
    std::ranges::transform(previews, pieces.begin(), &vision::Preview::piece);
    return pieces;
}

void check_reads(const Skin& skin, const Frame& frame) {
    const vision::Finding found = find_field(paint(skin, frame), {});
    CHECK(board_text(found.scene.stack, 10) == board_text(frame.stack, 10));
    REQUIRE(found.scene.piece.exists());
    CHECK(vision::at_row(found.scene.piece, frame.piece.y()) == frame.piece);
    // A thin outline falls between the points that are sampled.
    if (skin.ghost != Skin::Ghost::Outline) CHECK(found.scene.ghost.exists() == (skin.ghost != Skin::Ghost::None));
}

}  // namespace

TEST_CASE("a screenshot gives its field and stack and falling piece and previews", "[long]") {
    Frame frame = usual_frame();
    frame.next = {Piece::S, Piece::O, Piece::I, Piece::L};
    frame.held = Piece::J;
    const Skin skin{.ghost = Skin::Ghost::Pale, .grid = {200, 440, 20, 20, 10, 20}, .area = {0, 0, 600, 480}};
    const vision::Picture picture = paint(skin, frame);
    const vision::Finding found = find_field(picture, {});
    CHECK(found.grid.area().grown(-2).within(skin.grid.area()) == found.grid.area().grown(-2));
    CHECK(found.grid.rows == 20);
    CHECK(found.scene.stack == frame.stack);
    CHECK(found.scene.piece == frame.piece);
    CHECK(found.scene.ghost == frame.stack.drop(4, 3));
    const vision::Previews previews = vision::read_previews(picture, found);
    CHECK(pieces_of(previews.next) == frame.next);
    REQUIRE(previews.held.has_value());
    CHECK(previews.held->piece == Piece::J);
}

TEST_CASE("the ghost is told from the stack by its shape and place", "[long]") {
    const auto ghost = GENERATE(Skin::Ghost::None, Skin::Ghost::Pale, Skin::Ghost::Outline, Skin::Ghost::Grey);
    Skin skin{.ghost = ghost};
    Frame frame = usual_frame();
    SECTION("in a skin of one colour") { skin.colours.fill({40, 220, 40}); }
    SECTION("when the piece overlaps it") { frame.piece = Move::at(4, 3, 4); }
    SECTION("when the piece is between two rows") { frame.lift = 0.5; }
    SECTION("when it would fill a row") { frame = {draw("###....###"), Move::at(1, 3, 9)}; }
    check_reads(skin, frame);
}

TEST_CASE("a locked piece straight under its twin is no ghost") {
    Skin skin;
    skin.colours.fill({0, 200, 200});
    check_reads(skin, {draw("....##..../....##...."), Move::at(2, 4, 10)});
}

TEST_CASE("a piece that lies on its ghost is told from what hangs over a hole", "[long]") {
    const Skin skin{.ghost = Skin::Ghost::Pale};
    // The painter colours blocks two by two, so that the overhang is an O of its own colour.
    const Board stack = draw("......##../......##../#####....#/######.###");
    check_reads(skin, {stack, Move::at(2, 1, 3)});
}

TEST_CASE("a boldly ruled field is found by its ruling alone", "[long]") {
    Skin skin{.ground = Skin::Ground::Ruled,
              .walls = Skin::Walls::None,
              .grid = {200, 680, 32, 32, 10, 20},
              .area = {0, 0, 760, 740}};
    skin.outside = skin.inside;
    check_reads(skin, {draw("###....#../###..###../##.####..."), Move::at(5, 4, 14)});
}

TEST_CASE("the row of a terminal's top border is no row of the field") {
    const Skin skin{.walls = Skin::Walls::Dashed, .grid = {100, 450, 20, 20, 10, 21}};
    vision::Picture picture = paint(skin, usual_frame());
    picture.fill({100, 42, 200, 1}, skin.wall);
    const vision::Finding whole{skin.grid, vision::SceneReader(picture, skin.grid).read().value()};
    REQUIRE(whole.scene.rows == 21);
    CHECK(vision::under_ceiling(picture, whole, 20).grid.rows == 20);
    CHECK(vision::under_ceiling(paint(skin, usual_frame()), whole, 20).grid.rows == 21);
}

TEST_CASE("a floor under a ghost is no row of the stack") {
    const Skin skin;
    vision::Picture picture = paint(skin, {Board{}, Move::at(1, 3, 12)});
    picture.fill(skin.grid.rect(0, 0, 10, 1), {110, 110, 110});
    picture.fill(skin.grid.rect(3, 0, 7, 1), {100, 100, 100});
    CHECK_FALSE(vision::SceneReader(picture, skin.grid).read().has_value());
}

TEST_CASE("a fall is measured in pixels") {
    const auto frame_with = [](int y) {
        vision::Picture picture({0, 0, 40, 90});
        picture.fill({8, y, 24, 13}, {200, 0, 0});
        return picture;
    };
    const vision::Rect box{8, 16, 24, 21};
    CHECK(vision::fall_between(frame_with(20), frame_with(33), box, 16) == 13);
    CHECK_FALSE(vision::fall_between(frame_with(20), frame_with(20), box, 16).has_value());
    CHECK_FALSE(vision::fall_between(frame_with(20), frame_with(46), box, 16).has_value());
}

TEST_CASE("frames in random skins and scales and JPEG noise are read right or refused", "[long]") {
    constexpr int kFrames = 60;
    int right = 0;
    int with_previews = 0;
    for (int seed = 0; seed < kFrames; ++seed) {
        Dice dice(5000 + seed);
        const Skin skin = Skin::random(dice, dice.roll(100, 320) / 10.0);
        const Frame frame = random_frame(dice);
        vision::Picture picture = paint(skin, frame);
        if (seed % 2 == 1 && vision::has_picture_files())
            picture = vision::decode_picture(vision::encode_picture(picture, dice.roll(60, 95)));
        try {
            const vision::Finding found = find_field(picture, {});
            INFO("seed " << seed);
            CHECK(board_text(found.scene.stack, 10) == board_text(frame.stack, 10));
            ++right;
            with_previews += pieces_of(vision::read_previews(picture, found).next) == frame.next ? 1 : 0;
        } catch (const InputError&) {
            continue;
        }
    }
    CHECK(right >= 0.9 * kFrames);
    CHECK(with_previews >= 0.75 * kFrames);
}

TEST_CASE("a picture without one clear field is refused", "[long]") {
    Skin skin;
    vision::Picture picture = paint(skin, usual_frame());
    SECTION("nothing but decoration") { picture = paint_backdrop(skin); }
    SECTION("a message over the stack") { picture.fill({113, 345, 150, 67}, {255, 255, 255}); }
    SECTION("a row that is being cleared") { picture.fill(skin.grid.rect(0, 1, 10, 2), {255, 255, 255}); }
    SECTION("twelve ruled columns") {
        skin.ground = Skin::Ground::Ruled;
        skin.grid.columns = 12;
        picture = paint(skin, usual_frame());
        CHECK(find_field(picture, {.columns = 12}).scene.stack == usual_frame().stack);
    }
    CHECK_THROWS_AS(find_field(picture, {}), InputError);
}

TEST_CASE("every command that takes a board takes a screenshot", "[long]") {
    if (!vision::has_picture_files()) return;
    Sandbox sandbox;
    const std::string board = board_text(usual_frame().stack, 10);
    const vision::Picture picture = paint({}, usual_frame());
    sandbox.write("shot.png", vision::encode_picture(picture));
    sandbox.write("shot", vision::encode_picture(picture, 80));
    for (const std::string command : {"features", "perft", "play --pieces 1", "analyse"})
        CHECK(sandbox.result(command + " --board-file shot.png")["config"]["board"] == board);
    const Finished piped = sandbox.run("sh -c 'cat shot | minolab analyse --board-file /dev/stdin --json'");
    CHECK(piped.json()["queue"] == "TS");
    CHECK(piped.err.find(board) != std::string::npos);
    CHECK(sandbox.result("analyse --board-file shot.png --queue IO")["queue"] == "IO");

    SECTION("and --field chooses between two") {
        Skin skin{.area = {0, 0, 900, 480}};
        vision::Picture two = paint(skin, usual_frame());
        skin.grid.left = 640;
        two.fill(skin.grid.area().grown(2), skin.wall);
        two.fill(skin.grid.area(), skin.inside);
        sandbox.write("two.png", vision::encode_picture(paint(skin, {draw("##.#######"), Move::at(2, 4, 15)}, two)));
        sandbox.check_refused("features --board-file two.png", {"two.png", "more than one field", "--field"});
        CHECK(sandbox.result("features --board-file two.png --field 640,40,200x400")["config"]["board"] ==
              "##.#######");
        CHECK(sandbox.result("features --board-file two.png --field 92,31,217x420")["config"]["board"] == board);
    }
    SECTION("and says what is wrong with a bad one") {
        std::string png = sandbox.read("shot.png");
        sandbox.write("cut.png", png.substr(0, png.size() / 2));
        sandbox.check_refused("features --board-file cut.png", {"cut.png", "damaged"});
        sandbox.write("shot.gif", std::string("GIF89a\x01\0\x01\0\0\0\0;", 14));
        sandbox.check_refused("features --board-file shot.gif", {"shot.gif", "PNG or a JPEG"});
        // The header's width and height, as 10,000 each.
        sandbox.write("huge.png", png.replace(16, 8, std::string("\0\0\x27\x10\0\0\x27\x10", 8)));
        sandbox.check_refused("features --board-file huge.png", {"10000x10000", "limit"});
        sandbox.check_refused("features --board-file shot.png --field 400,0,200x400", {"--field", "480x480"});
        sandbox.check_refused("features --board-file shot.png --field 1,2", {"--field", "X,Y,WxH"});
        sandbox.check_refused("features --board '#.' --field 0,0,200x400", {"--field", "picture"});
    }
}

}  // namespace minolab::test
