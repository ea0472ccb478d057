// Draws frames of a game in made-up skins, for the reader to read.
#pragma once

#include "experiments/live/vision/picture.hpp"
#include "support/boards.hpp"

namespace minolab::test {

struct Skin {
    enum class Blocks { Flat, Inset, Bevelled, Shaded, Brackets };
    enum class Ground { Plain, Ruled, Dotted, Chequered, Shaded, Textured };
    enum class Walls { None, Line, Thick, Dashed, Blocks };
    enum class Ghost { None, Pale, Outline, Grey };

    Blocks blocks = Blocks::Flat;
    Ground ground = Ground::Plain;
    Walls walls = Walls::Line;
    Ghost ghost = Ghost::None;
    vision::Pixel inside{10, 10, 10};
    vision::Pixel outside{60, 50, 40};
    vision::Pixel wall{200, 200, 200};
    bool is_outside_textured = false;
    /// By piece, and last for garbage.
    std::array<vision::Pixel, kPieceCount + 1> colours = {{{220, 220, 0},
                                                           {0, 220, 220},
                                                           {200, 0, 160},
                                                           {0, 0, 220},
                                                           {0, 200, 0},
                                                           {230, 60, 30},
                                                           {0, 140, 240},
                                                           {130, 130, 130}}};
    vision::Grid grid{100, 440, 20, 20, 10, 20};
    vision::Rect area{0, 0, 480, 480};
    double preview_scale = 1;

    /// With cells of that many pixels across.
    static Skin random(Dice& dice, double cell);
};

struct Frame {
    Board stack;
    Move piece;
    double lift = 0;  ///< The part of a row by which the piece is drawn higher.
    std::vector<Piece> next{};
    std::optional<Piece> held{};
};

/// The ground, walls and decoration, which do not change from frame to frame.
vision::Picture paint_backdrop(const Skin& skin);
vision::Picture paint(const Skin& skin, const Frame& frame, vision::Picture backdrop);
inline vision::Picture paint(const Skin& skin, const Frame& frame) { return paint(skin, frame, paint_backdrop(skin)); }

/// Some pieces dropped at random, one in the air, and some to come.
Frame random_frame(Dice& dice);

}  // namespace minolab::test
