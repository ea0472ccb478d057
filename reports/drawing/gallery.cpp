#include "reports/drawing/gallery.hpp"

#include <algorithm>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

constexpr double kStackOpacity = 0.35;
constexpr double kMargin = 40;
constexpr double kGap = 16;

/// A piece may stick out of the field, by its own height at most.
int rows_to_show(const Gallery& gallery) {
    int used = 0;
    for (const BoardPicture& picture : gallery.pictures) {
        used = std::max(used, static_cast<int>(split(picture.board, '/').size()));
        for (const Square cell : picture.piece) used = std::max(used, cell.y + 1);
    }
    const int least = gallery.crops ? std::min(gallery.rows, std::max(used + 2, 6)) : gallery.rows;
    return std::clamp(used, least, gallery.rows + 4);
}

/// `corner` is the bottom left.
void draw_board(Canvas& canvas, const Gallery& gallery, const BoardPicture& picture, Spot corner, double size,
                int rows) {
    const auto fill = [&](Square cell, std::string_view colour, double opacity) {
        if (cell.x >= gallery.columns || cell.y >= rows) return;
        const Spot at{corner.x + cell.x * size, corner.y - cell.y * size};
        canvas.box({at.x + 0.5, at.y - size + 0.5, at.x + size - 0.5, at.y - 0.5}, colour, opacity);
    };
    const Box field{corner.x, corner.y - std::min(rows, gallery.rows) * size, corner.x + gallery.columns * size,
                    corner.y};
    canvas.box(field, kInk, 0.04);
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
    for (const int x : {0, gallery.columns - 1}) {
        canvas.text({corner.x + (x + 0.5) * size, corner.y + 9}, std::to_string(x), Anchor::Middle);
    }
    if (field.width() > 84) canvas.text({corner.x + field.width() / 2, corner.y + 9}, "Column", Anchor::Middle);
}

void draw_legend(Canvas& canvas, bool has_piece) {
    const auto entry = [&](std::string_view name, std::string_view colour, double opacity) {
        const Spot at = canvas.legend_entry(name);
        canvas.box({at.x - 2, at.y - 6, at.x + 10, at.y + 6}, colour, opacity);
    };
    entry("stack", kInk, kStackOpacity);
    if (has_piece) entry("piece placed, before rows clear", colour_of(1), 1);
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
    draw_legend(canvas, std::ranges::any_of(pictures, [](const BoardPicture& one) { return !one.piece.empty(); }));
    const int across = canvas.width() < 500 ? 2 : 4;
    const double slot = (canvas.width() - kMargin) / across;
    const int shown = rows_to_show(*this);
    const double size = std::min(std::floor((slot - kGap) / columns), shown > 24 ? 9.0 : 16.0);
    std::size_t caption_lines = 0;
    for (const BoardPicture& picture : pictures) caption_lines = std::max(caption_lines, picture.caption.size());
    const double caption_height = static_cast<double>(caption_lines) * kLineHeight + 4;

    double floor = canvas.legend_bottom() - 30;
    for (int index = 0; const BoardPicture& picture : pictures) {
        const double left = kMargin + index % across * slot;
        if (index++ % across == 0) {
            floor += 30 + caption_height + shown * size;
            canvas.upright_text({9, floor - shown * size / 2}, "Row");
            for (const int y : {0, std::min(shown, rows) - 1}) {
                canvas.text({left - 4, floor - (y + 0.5) * size}, std::to_string(y), Anchor::End);
            }
        }
        for (int line = 0; const std::string& text : picture.caption) {
            canvas.text({left, floor - shown * size - caption_height + (line++ + 0.5) * kLineHeight},
                        fitted(text, slot - 4));
        }
        draw_board(canvas, *this, picture, {left, floor}, size, shown);
    }
    return floor + 22;
}

}  // namespace minolab::reports
