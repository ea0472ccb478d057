#include "support/boards.hpp"

#include <algorithm>

namespace minolab::test {

Board draw(std::string_view picture) {
    Board board;
    int x = 0;
    auto y = static_cast<int>(std::ranges::count(picture, '/'));
    for (const char cell : picture) {
        if (cell == '#') board.fill(x, y);
        ++x;
        if (cell == '/') {
            x = 0;
            --y;
        }
    }
    return board;
}

std::vector<Isa> available_isas() {
    std::vector<Isa> isas;
    std::ranges::copy_if(kAllIsas, std::back_inserter(isas), is_available);
    return isas;
}

Board random_board(Dice& dice, const Field& field, int tallest) {
    const int top = dice.chance(30) ? tallest : dice.roll(0, tallest);
    const int roughness = std::array{0, 1, 3, top}[dice.roll(0, 3)];
    const int density = std::array{100, 100, 90, 50}[dice.roll(0, 3)];
    Board board;
    for (int x = 0; x < field.width; ++x) {
        const int height = top - dice.roll(0, roughness);
        for (int y = 0; y < height; ++y) {
            if (dice.chance(density)) board.fill(x, y);
        }
    }
    // Opening every full row in the same place makes wells that a piece can clear several rows in.
    const int well = dice.roll(0, field.width - 1);
    const Column full = board.full_rows(field.width);
    for (int y = 0; y < top; ++y) {
        const int x = dice.chance(85) ? well : dice.roll(0, field.width - 1);
        board.columns[x] &= ~(full & Column{1} << y);
    }
    return board;
}

std::vector<const Board*> pointers_to(const std::vector<Board>& boards) {
    std::vector<const Board*> pointers(boards.size());
    std::ranges::transform(boards, pointers.begin(), [](const Board& board) { return &board; });
    return pointers;
}

Board board_of_gaps(Dice& dice, const Field& field) {
    Board board;
    const int base = dice.chance(70) ? 0 : dice.roll(0, field.height - 4);
    const int centre = dice.roll(0, field.width - 1);
    const int top = base + dice.roll(1, 4);
    for (int y = 0; y < top; ++y) {
        const int spread = y < base ? 0 : y - base + dice.roll(0, 1) * dice.roll(0, field.width - 1);
        const int left = centre - dice.roll(spread / 2, spread);
        const int right = centre + dice.roll(0, spread);
        for (int x = 0; x < field.width; ++x) {
            if ((x < left || x > right) != dice.chance(2)) board.fill(x, y);
        }
    }
    board.columns[centre] &= ~board.full_rows(field.width);
    return board;
}

}  // namespace minolab::test
