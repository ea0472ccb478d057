#include "search/kubisme/moves.hpp"

#include <algorithm>

namespace minolab::kubisme {
namespace {

constexpr int kEndgameRows = 4;

constexpr Column rows_under(int row) { return row <= 0 ? 0 : (Column{1} << row) - 1; }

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

/// Depth first over the places of a piece that turns without kicks. The order matters: it settles ties, and decides
/// which placements of I, S and Z are lost.
class PathSearch {
public:
    /// A placement must cover one of `targets`. No state lies wholly below `last_row`.
    PathSearch(const ReachTable& reach_table, const Board& board, const Board& targets, int last_row)
        : reach_table_(reach_table) {
        for (int state = 0; state < reach_table.state_count; ++state) {
            const Shape& shape = kShapes[reach_table.states[state].shape];
            const Column allowed =
                rows_under(reach_table.roof - shape.height() + 1) & ~rows_under(last_row - shape.height() + 1);
            const Column in_field = rows_under(reach_table.field.height - shape.height() + 1);
            const std::array<Cell, 4> cells = Move::at(reach_table.states[state].shape, 0, 0).cells();
            for (int x = 0; x + shape.width <= reach_table.field.width; ++x) {
                Column blocked = 0;
                Column on_target = 0;
                for (const Cell cell : cells) {
                    blocked |= board.columns[x + cell.x] >> cell.y;
                    on_target |= targets.columns[x + cell.x] >> cell.y;
                }
                const int lane = lane_of(state, x);
                unmarked_[lane] = allowed & ~blocked;
                wanted_[lane] = unmarked_[lane] & (blocked << 1U | 1U) & in_field & on_target;
                any_wanted_ |= wanted_[lane];
            }
        }
    }

    void run(int stack_height, std::vector<Found>& found) {
        if (any_wanted_ == 0) return;
        push(lane_of(0, reach_table_.spawn.x), std::min(reach_table_.spawn.y, stack_height + 1));
        while (size_ > 0) {
            const auto [lane, y] = stack_[--size_];
            const int state = lane / kLanesEach;
            const int x = lane % kLanesEach - kMargin;
            const ReachTable::Stance& stance = reach_table_.states[state];
            if ((wanted_[lane] >> y & 1U) != 0 && !has_marked_twin(state, x, y)) {
                found.push_back({Move::at(stance.shape, x, y), false});
            }
            if (stance.turn_count > 0) {
                for (const ReachTable::Turn* turn : {&stance.turns[0], &stance.turns[stance.turn_count - 1]}) {
                    push(lane_of(turn->to, x + turn->tests[0].x), y + turn->tests[0].y);
                }
            }
            push(lane + 1, y);
            push(lane - 1, y);
            push(lane, y - 1);
        }
    }

private:
    /// A lane is a state in a column. Beyond the walls there are lanes in which nothing fits.
    static constexpr int kMargin = 8;
    static constexpr int kLanesEach = kMaxWidth + 2 * kMargin;
    static constexpr int lane_of(int state, int x) { return state * kLanesEach + kMargin + x; }

    /// The original marks states that do not fit too, and drops them later. That changes nothing. A row under the floor
    /// wraps round to the top bits, where nothing fits.
    void push(int lane, int y) {
        const Column bit = unmarked_[lane] & Column{1} << (y & Move::kYMask);
        unmarked_[lane] ^= bit;
        stack_[size_] = {static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(y)};
        size_ += bit != 0 ? 1 : 0;
    }

    bool has_marked_twin(int state, int x, int y) const {
        const int twin = turned(state, Rotation::Half);
        return twin < reach_table_.state_count && reach_table_.states[twin].shape == reach_table_.states[state].shape &&
               reach_table_.state_count == kStateCount && (unmarked_[lane_of(twin, x)] >> y & 1U) == 0;
    }

    struct Place {
        std::uint8_t lane;
        std::uint8_t y;
    };

    const ReachTable& reach_table_;
    std::array<Column, std::size_t{kStateCount} * kLanesEach> unmarked_{};  ///< The rows where the piece fits.
    std::array<Column, std::size_t{kStateCount} * kLanesEach> wanted_{};    ///< Those where it rests on a target.
    Column any_wanted_ = 0;
    int size_ = 0;
    std::array<Place, std::size_t{kStateCount} * kMaxWidth*(kMaxHeight + kSkyRows) + 1> stack_;
};

void add_endgame(const ReachTable& reach_table, const Board& board, int height, std::vector<Found>& found) {
    const int lowest = lowest_passed_row(reach_table, board);
    Board targets;
    for (int x = 0; x < reach_table.field.width; ++x) targets.columns[x] = ~board.columns[x] & ~rows_under(lowest);
    PathSearch(reach_table, board, targets, lowest < height ? lowest : reach_table.field.height - 1).run(height, found);
}

void add_holes(const ReachTable& reach_table, const Board& board, int height, std::vector<Found>& found) {
    const Column passed = ~rows_under(lowest_passed_row(reach_table, board));
    Board targets;
    for (int x = 0; x < reach_table.field.width; ++x) {
        const Column column = board.columns[x];
        targets.columns[x] = rows_under(static_cast<int>(std::bit_width(column))) & ~column & passed;
    }
    const Column rows = targets.used_rows();
    if (rows != 0) PathSearch(reach_table, board, targets, std::countr_zero(rows)).run(height, found);
}

void add_drops(const ReachTable& reach_table, const Board& board, std::vector<Found>& found) {
    std::array<int, kMaxWidth + 3> heights{};
    for (int x = 0; x < reach_table.field.width; ++x) heights[x] = static_cast<int>(std::bit_width(board.columns[x]));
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
            if (y <= highest) found.push_back({Move::at(index, x, y), true});
        }
    }
}

}  // namespace

void generate(const ReachTable& reach_table, const Board& board, bool drops_only, std::vector<Found>& found) {
    found.clear();
    if (!drops_only) {
        const int height = board.height();
        if (reach_table.field.height - height < kEndgameRows) return add_endgame(reach_table, board, height, found);
        add_holes(reach_table, board, height, found);
    }
    add_drops(reach_table, board, found);
}

}  // namespace minolab::kubisme
