#include "reports/drawing/gallery.hpp"

#include <algorithm>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

constexpr double kStackOpacity = 0.35;
constexpr double kMargin = 40;
constexpr double kGap = 16;

/// Darker than the stack on a light ground and on a dark one, as in replay.js.
constexpr std::string_view kSolidColour = "#33373d";
constexpr Pen kSkylinePen{.width = 1.2, .opacity = 0.9, .dashes = "4 3"};

int skyline_of(const Gallery& gallery) { return gallery.visible_rows > 0 ? gallery.visible_rows : gallery.rows; }

/// A piece may stick out of the field, by its own height at most.
int rows_to_show(const Gallery& gallery) {
    int used = 0;
    for (const BoardPicture& picture : gallery.pictures) {
        used = std::max(used, static_cast<int>(split(picture.board, '/').size()) + picture.solid_rows);
        for (const Square cell : picture.piece) used = std::max(used, cell.y + 1 + picture.solid_rows);
    }
    const int least = std::min(gallery.rows, gallery.crops ? std::max(used + 2, 6) : skyline_of(gallery) + 3);
    return std::clamp(used, least, gallery.rows + 4);
}

/// `corner` is the bottom left.
void draw_board(Canvas& canvas, const Gallery& gallery, const BoardPicture& picture, Spot corner, double size,
                int rows) {
    const auto fill = [&](Square cell, std::string_view colour, double opacity) {
        cell.y += picture.solid_rows;
        if (cell.x >= gallery.columns || cell.y >= rows) return;
        const Spot at{corner.x + cell.x * size, corner.y - cell.y * size};
        canvas.box({at.x + 0.5, at.y - size + 0.5, at.x + size - 0.5, at.y - 0.5}, colour, opacity);
    };
    const Box field{corner.x, corner.y - std::min(rows, gallery.rows) * size, corner.x + gallery.columns * size,
                    corner.y};
    canvas.box(field, kInk, 0.04);
    for (int y = 0; y < picture.solid_rows; ++y)
        canvas.box({field.left, corner.y - (y + 1) * size + 0.5, field.right, corner.y - y * size - 0.5}, kSolidColour);
    const std::vector<std::string> stack = split(picture.board, '/');
    for (auto y = static_cast<int>(stack.size()); const std::string& row : stack) {
        --y;
        for (int x = 0; x < std::ssize(row); ++x) {
            if (row[x] != '.') fill({x, y}, kInk, kStackOpacity);
        }
    }
    for (const Square cell : picture.piece) fill(cell, colour_of(1), 1);

    std::vector<Spot> walls = {{field.left, field.top}, corner, {field.right, field.bottom}, {field.right, field.top}};
    if (rows >= gallery.rows) walls.push_back(walls[0]);
    canvas.line(walls, {.opacity = 0.6});
    if (const double y = corner.y - skyline_of(gallery) * size; y > field.top)
        canvas.line({{field.left, y}, {field.right, y}}, kSkylinePen);
    for (const int x : {0, gallery.columns - 1}) {
        canvas.text({corner.x + (x + 0.5) * size, corner.y + 9}, std::to_string(x), Anchor::Middle);
    }
    if (field.width() > 84) canvas.text({corner.x + field.width() / 2, corner.y + 9}, "Column", Anchor::Middle);
}

void draw_legend(Canvas& canvas, const Gallery& gallery, int rows) {
    const auto entry = [&](std::string_view name, std::string_view colour, double opacity) {
        const Spot at = canvas.legend_entry(name);
        canvas.box({at.x - 2, at.y - 6, at.x + 10, at.y + 6}, colour, opacity);
    };
    entry("stack", kInk, kStackOpacity);
    if (std::ranges::any_of(gallery.pictures, [](const BoardPicture& one) { return !one.piece.empty(); }))
        entry("piece placed, before rows clear", colour_of(1), 1);
    if (std::ranges::any_of(gallery.pictures, [](const BoardPicture& one) { return one.solid_rows > 0; }))
        entry("solid row", kSolidColour, 1);
    if (skyline_of(gallery) < std::min(rows, gallery.rows)) {
        const Spot at = canvas.legend_entry("skyline");
        canvas.line({{at.x - 8, at.y}, {at.x + 10, at.y}}, kSkylinePen);
    }
}

}  // namespace

std::string text_of(const std::vector<Square>& cells) {
    std::vector<std::string> parts(cells.size());
    std::ranges::transform(cells, parts.begin(), [](Square cell) { return fmt::format("{},{}", cell.x, cell.y); });
    return join(parts, " ");
}

Table Gallery::table() const {
    Table table{{"Picture", "Board", "Cells of the piece (x,y)"}};
    for (const BoardPicture& picture : pictures) {
        table.rows.push_back({join(picture.caption, ", "), picture.board, text_of(picture.piece)});
    }
    return table;
}

double Gallery::draw(Canvas& canvas) const {
    const int across = canvas.width() < 500 ? 2 : 4;
    const double slot = (canvas.width() - kMargin) / across;
    const int shown = rows_to_show(*this);
    draw_legend(canvas, *this, shown);
    const double size = std::min({std::floor((slot - kGap) / columns), std::floor(400.0 / shown), 16.0});
    const auto lines_of = [&](const BoardPicture& picture) {
        std::vector<std::string> lines;
        for (const std::string& text : picture.caption)
            std::ranges::move(wrapped(text, slot - 4), std::back_inserter(lines));
        return lines;
    };
    std::size_t caption_lines = 0;
    for (const BoardPicture& picture : pictures) caption_lines = std::max(caption_lines, lines_of(picture).size());
    const double caption_height = static_cast<double>(caption_lines) * kLineHeight + 4;

    double floor = canvas.legend_bottom() - 30;
    for (int index = 0; const BoardPicture& picture : pictures) {
        const double left = kMargin + index % across * slot;
        if (index++ % across == 0) {
            floor += 30 + caption_height + shown * size;
            canvas.upright_text({9, floor - shown * size / 2}, "Row");
            for (const int y : {0, std::min(shown, skyline_of(*this)) - 1}) {
                canvas.text({left - 4, floor - (y + 0.5) * size}, std::to_string(y), Anchor::End);
            }
        }
        for (int line = 0; const std::string& text : lines_of(picture)) {
            canvas.text({left, floor - shown * size - caption_height + (line++ + 0.5) * kLineHeight}, text);
        }
        draw_board(canvas, *this, picture, {left, floor}, size, shown);
    }
    return floor + 22;
}

}  // namespace minolab::reports
