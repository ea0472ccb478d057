#include "search/kubisme/moves.hpp"

#include <algorithm>

#include "search/kubisme/paths.hpp"

namespace minolab::kubisme {
namespace {

constexpr int kEndgameRows = 4;

constexpr Column rows_under(int row) { return (Column{1} << row) - 1; }

/// Going down from the top of the stack, a row passes if the piece might slip into it from the row above: through two
/// neighbouring columns, or one for an I. This is the last that passes, or the stack's height if none does.
int lowest_passed_row(const ReachTable& reach_table, const Board& board) {
    Column passing = 0;
    Column beside = 0;
    for (int x = 0; x < reach_table.field.width; ++x) {
        const Column through = ~(board.columns[x] | board.columns[x] >> 1U);
        passing |= reach_table.piece == Piece::I ? through : through & beside;
        beside = through;
    }
    return static_cast<int>(std::bit_width(~passing));
}

void add_endgame(const ReachTable& reach_table, const Board& board, int height, Order order,
                 std::vector<Found>& found) {
    const int lowest = lowest_passed_row(reach_table, board);
    Board targets;
    for (int x = 0; x < reach_table.field.width; ++x) targets.columns[x] = ~board.columns[x] & ~rows_under(lowest);
    add_paths(reach_table, board, targets, lowest < height ? lowest : reach_table.field.height - 1, order, found);
}

void add_holes(const ReachTable& reach_table, const Board& board, Order order, std::vector<Found>& found) {
    const Column passed = ~rows_under(lowest_passed_row(reach_table, board));
    Board targets;
    for (int x = 0; x < reach_table.field.width; ++x) {
        const Column column = board.columns[x];
        targets.columns[x] = rows_under(height_of(column)) & ~column & passed;
    }
    const Column rows = targets.used_rows();
    if (rows != 0) add_paths(reach_table, board, targets, std::countr_zero(rows), order, found);
}

void add_drops(const ReachTable& reach_table, const Board& board, std::vector<Found>& found) {
    std::array<int, kMaxWidth + 3> heights{};
    for (int x = 0; x < reach_table.field.width; ++x) heights[x] = height_of(board.columns[x]);
    std::size_t size = found.size();
    found.resize(size + std::size_t{kStateCount} * reach_table.field.width);
    unsigned shapes_done = 0;
    for (const int state : {0, 3, 2, 1}) {  // turning left
        const int index = reach_table.states[state % reach_table.state_count].shape;
        if ((shapes_done >> index & 1U) != 0) continue;
        shapes_done |= 1U << index;
        const Shape& shape = kShapes[index];
        std::array<int, 4> bottoms{};
        for (int i = 0; i < 4; ++i) bottoms[i] = i < shape.width ? shape.bottom(i) : kMaxHeight + kSkyRows;
        const int highest = reach_table.field.height - shape.height();
        for (int x = 0; x + shape.width <= reach_table.field.width; ++x) {
            int y = 0;
            for (int i = 0; i < 4; ++i) y = std::max(y, heights[x + i] - bottoms[i]);
            found[size].move = Move::at(index, x, y);
            size += y <= highest ? 1 : 0;
        }
    }
    found.resize(size);
}

}  // namespace

void generate(const ReachTable& reach_table, const Board& board, bool drops_only, std::vector<Found>& found,
              Order order) {
    found.clear();
    if (!drops_only) {
        const int height = board.height();
        if (reach_table.field.height - height < kEndgameRows)
            return add_endgame(reach_table, board, height, order, found);
        add_holes(reach_table, board, order, found);
    }
    add_drops(reach_table, board, found);
}

}  // namespace minolab::kubisme
