#include "support/painter.hpp"

#include "search/base/random.hpp"

namespace minolab::test {
namespace {

using vision::Grid;
using vision::Picture;
using vision::Pixel;
using vision::Rect;

constexpr Pixel kBlack{};
constexpr Pixel kWhite{255, 255, 255};

Pixel mixed(Pixel a, Pixel b, double share_of_b) {
    for (int i = 0; i < vision::kChannels; ++i) a[i] = static_cast<std::uint8_t>(a[i] + (b[i] - a[i]) * share_of_b);
    return a;
}

/// Towards white if it is dark, and towards black if not.
Pixel offset(Pixel colour, double share) { return mixed(colour, colour[1] < 128 ? kWhite : kBlack, share); }

Pixel random_colour(Dice& dice, int low, int high) {
    Pixel colour{};
    for (int i = 0; i < vision::kChannels; ++i) colour[i] = dice.roll(low, high);
    return colour;
}

template <class Change>
void repaint(Picture& picture, const Rect& rect, Change change) {
    const Rect part = rect.within(picture.area);
    for (int y = part.y; y < part.bottom(); ++y) {
        Pixel* const row = &picture.pixels[y * picture.area.width];
        for (int x = part.x; x < part.right(); ++x) row[x] = change(row[x], x, y);
    }
}

/// Grain, on patches that are no multiple of a cell.
void add_texture(Picture& picture, const Rect& rect, double depth) {
    repaint(picture, rect, [&](Pixel pixel, int x, int y) {
        const auto noise = [](int key) { return static_cast<double>(Seed{7}.output(key) % 100) / 100; };
        return offset(pixel, depth * (noise(x * 4099 + y) + noise((x + y / 23 * 11) / 37 * 131 + y / 23)) / 2);
    });
}

void paint_outline(Picture& picture, const Rect& rect, int thickness, Pixel colour) {
    repaint(picture, rect,
            [&](Pixel pixel, int x, int y) { return rect.grown(-thickness).contains(x, y) ? pixel : colour; });
}

void paint_block(Picture& picture, Skin::Blocks style, const Grid& grid, double x, double y, Pixel colour) {
    const auto part = [&](double left, double bottom, double right, double top) {
        return grid.rect(x + left, y + bottom, x + right, y + top);
    };
    const Rect whole = part(0, 0, 1, 1);
    switch (style) {
        case Skin::Blocks::Flat: return picture.fill(whole, colour);
        case Skin::Blocks::Inset: return picture.fill(whole.grown(-std::max(whole.width / 14, 1)), colour);
        case Skin::Blocks::Bevelled:
            picture.fill(whole, mixed(colour, kBlack, 0.45));
            picture.fill(part(0, 0.14, 0.86, 1), mixed(colour, kWhite, 0.45));
            return picture.fill(part(0.14, 0.14, 0.86, 0.86), colour);
        case Skin::Blocks::Shaded:
            repaint(picture, whole,
                    [&](Pixel, int, int row) { return mixed(colour, kBlack, 0.3 * (row - whole.y) / whole.height); });
            return paint_outline(picture, whole, 1, mixed(colour, kBlack, 0.6));
        case Skin::Blocks::Brackets:
            for (const double left : {0.1, 0.55}) {
                for (const double bottom : {0.1, 0.72})
                    picture.fill(part(left, bottom, left + 0.35, bottom + 0.18), colour);
            }
            for (const double left : {0.1, 0.72}) picture.fill(part(left, 0.1, left + 0.18, 0.9), colour);
    }
}

void paint_ground(Picture& picture, const Skin& skin) {
    const Grid& grid = skin.grid;
    const Rect field = grid.area();
    picture.fill(field, skin.inside);
    if (skin.ground == Skin::Ground::Textured) add_texture(picture, field, 0.14);
    if (skin.ground == Skin::Ground::Shaded)
        repaint(picture, field,
                [&](Pixel pixel, int, int y) { return offset(pixel, 0.2 * (y - field.y) / field.height); });
    for (int y = 0; y < grid.rows; ++y) {
        for (int x = 0; x < grid.columns; ++x) {
            const Rect cell = grid.rect(x, y, x + 1, y + 1);
            if (skin.ground == Skin::Ground::Ruled) paint_outline(picture, cell, 1, offset(skin.inside, 0.15));
            if (skin.ground == Skin::Ground::Chequered && (x + y) % 2 == 0)
                picture.fill(cell, offset(skin.inside, 0.06));
            if (skin.ground == Skin::Ground::Dotted && x % 2 == 1)
                picture.fill(grid.rect(x + 0.6, y + 0.2, x + 0.78, y + 0.38), skin.wall);
        }
    }
}

void paint_walls(Picture& picture, const Skin& skin) {
    const Grid& grid = skin.grid;
    const int quarter = vision::rounded(grid.cell_width / 4);
    if (skin.walls == Skin::Walls::Thick) picture.fill(grid.area().grown(2 * quarter), skin.wall);
    if (skin.walls == Skin::Walls::Line) picture.fill(grid.area().grown(2), skin.wall);
    if (skin.walls == Skin::Walls::Dashed) {
        picture.fill(grid.area().grown(4 * quarter), skin.inside);
        picture.fill(grid.rect(-0.3, -0.45, grid.columns + 0.3, -0.3), skin.wall);
    }
    for (int y = -1; y < grid.rows; ++y) {
        for (int x = -1; x <= grid.columns; ++x) {
            if (skin.walls == Skin::Walls::Blocks) paint_block(picture, Skin::Blocks::Bevelled, grid, x, y, skin.wall);
        }
        if (skin.walls != Skin::Walls::Dashed || y < 0) continue;
        for (const double x : {-0.35, grid.columns + 0.2})
            picture.fill(grid.rect(x, y + 0.15, x + 0.15, y + 0.85), skin.wall);
    }
}

Rect panel_at(const Grid& grid, int column, int pieces) {
    return grid.rect(column, grid.rows - 3 * pieces - 1, column + 6, grid.rows);
}

void paint_panel(Picture& picture, const Skin& skin, int column, const std::vector<Piece>& pieces) {
    if (pieces.empty()) return;
    const Rect panel = panel_at(skin.grid, column, static_cast<int>(pieces.size()));
    picture.fill(panel.grown(1), skin.wall);
    picture.fill(panel, skin.inside);
    Grid small = skin.grid;
    small.left = skin.grid.x(column + 1);
    small.cell_width *= skin.preview_scale;
    small.cell_height *= skin.preview_scale;
    for (int i = 0; const Piece piece : pieces) {
        small.floor = skin.grid.y(skin.grid.rows - 3 * ++i);
        int shape = first_shape(piece);
        while (kShapes[shape].height() > 2) ++shape;
        for (const Cell cell : Move::at(shape, 0, 0).cells())
            paint_block(picture, skin.blocks, small, cell.x, cell.y, skin.colours[index_of(piece)]);
    }
}

}  // namespace

Skin Skin::random(Dice& dice, double cell) {
    Skin skin{static_cast<Blocks>(dice.roll(0, 4)), static_cast<Ground>(dice.roll(0, 5)),
              static_cast<Walls>(dice.roll(0, 4)), static_cast<Ghost>(dice.roll(0, 3))};
    const bool is_light = dice.chance(25);
    skin.inside = is_light ? random_colour(dice, 225, 255) : random_colour(dice, 0, 35);
    skin.outside = random_colour(dice, 60, 190);
    skin.wall = is_light ? random_colour(dice, 20, 90) : random_colour(dice, 140, 230);
    skin.is_outside_textured = dice.chance(40);
    const bool is_monochrome = dice.chance(15);
    for (Pixel& colour : skin.colours) {
        do {
            colour = random_colour(dice, 0, 255);
        } while (vision::distance(colour, skin.inside) < 140);
        if (is_monochrome) colour = skin.colours.front();
    }
    const double height = dice.chance(70) ? cell : cell * dice.roll(90, 115) / 100;
    const int rows = dice.chance(75) ? 20 : dice.roll(18, 22);
    skin.grid = {
        std::round(cell * dice.roll(9, 14)), std::round(height * (rows + dice.roll(1, 4))), cell, height, 10, rows};
    skin.area = {0, 0, vision::rounded(skin.grid.x(dice.roll(19, 24))), vision::rounded(skin.grid.y(-dice.roll(2, 5)))};
    skin.preview_scale = dice.chance(50) ? 1 : 0.75;
    return skin;
}

Picture paint_backdrop(const Skin& skin) {
    Picture picture(skin.area, skin.outside);
    if (skin.is_outside_textured) add_texture(picture, skin.area, 0.5);
    paint_walls(picture, skin);
    paint_ground(picture, skin);
    // A box of figures.
    const Grid& grid = skin.grid;
    picture.fill(grid.rect(-8, 0, -2, 9), skin.inside);
    for (int i = 0; i < 20; ++i) {
        const double x = -7.5 + i % 5;
        const double y = 1 + 2 * (i - i % 5) / 5.0;
        paint_outline(picture, grid.rect(x, y, x + 0.6, y + 1), 1, skin.wall);
    }
    return picture;
}

Picture paint(const Skin& skin, const Frame& frame, Picture backdrop) {
    const Grid& grid = skin.grid;
    for (int y = 0; y < frame.stack.height(); ++y) {
        for (int x = 0; x < grid.columns; ++x) {
            const Pixel colour = skin.colours[Seed{3}.output(x / 2 * 64 + y / 2) % skin.colours.size()];
            if (frame.stack.filled(x, y)) paint_block(backdrop, skin.blocks, grid, x, y, colour);
        }
    }
    if (frame.piece.exists()) {
        const Pixel colour = skin.colours[index_of(frame.piece.piece())];
        for (const Cell cell : frame.stack.drop(frame.piece.shape_index(), frame.piece.x()).cells()) {
            const Rect rect = grid.rect(cell.x, cell.y, cell.x + 1, cell.y + 1);
            if (skin.ghost == Skin::Ghost::Pale)
                repaint(backdrop, rect, [&](Pixel pixel, int, int) { return mixed(pixel, colour, 0.3); });
            if (skin.ghost == Skin::Ghost::Outline)
                paint_outline(backdrop, rect.grown(-1), std::max(rect.width / 10, 1), colour);
            if (skin.ghost == Skin::Ghost::Grey) backdrop.fill(rect, offset(skin.inside, 0.3));
        }
        for (const Cell cell : frame.piece.cells()) {
            if (cell.y < grid.rows) paint_block(backdrop, skin.blocks, grid, cell.x, cell.y + frame.lift, colour);
        }
    }
    paint_panel(backdrop, skin, grid.columns + 2, frame.next);
    if (frame.held) paint_panel(backdrop, skin, -8, {*frame.held});
    return backdrop;
}

Frame random_frame(Dice& dice) {
    const auto random_drop = [&](const Board& board) {
        const int shape = dice.roll(0, kShapeCount - 1);
        return board.drop(shape, dice.roll(0, 10 - kShapes[shape].width));
    };
    Frame frame;
    for (int pieces = dice.roll(0, 30); pieces > 0 && frame.stack.height() < 9; --pieces) {
        const auto lower = [](Move a, Move b) { return a.y() < b.y(); };
        frame.stack.play(
            std::min({random_drop(frame.stack), random_drop(frame.stack), random_drop(frame.stack)}, lower), 10);
    }
    const Move drop = random_drop(frame.stack);
    frame.piece = Move::at(drop.shape_index(), drop.x(), dice.roll(drop.y() + 1, 14));
    for (int count = dice.chance(50) ? 1 : dice.roll(0, 5); count > 0; --count) frame.next.push_back(dice.piece());
    if (!frame.next.empty() && dice.chance(30)) frame.held = dice.piece();
    return frame;
}

}  // namespace minolab::test
