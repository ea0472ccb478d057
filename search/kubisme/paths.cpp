// Places are counted by the point that the piece turns about. That point never rises, so one word holds all the places
// of a row, a quarter of it for each state, and one sweep from the top finds all that can be reached:
//
//     state        3        2        1        0
//     open    ..11111. ..1111.. ..11111. ..1111..     a shift moves the piece, and a rotation of the word turns it
//
// The walk itself is then needed only if its order could matter.
#include "search/kubisme/paths.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace minolab::kubisme {
namespace {

/// No picture is further than this from that of state 0, along either axis.
constexpr int kFarthestPicture = 2 * kFarthestCell;
constexpr int kMostRows = kMaxHeight + kSkyRows + 2 * kFarthestPicture;

/// Bit x of a row is a filled cell, and bit 32 + x a target.
using BoardRows = std::array<std::uint64_t, kMostRows + 8>;

void read_rows(const Board& board, const Board& targets, int width, int first, int end, BoardRows& rows) {
    const auto four_rows = [&](const Board& from, int y) {
        std::uint64_t quarters = 0;
        for (int x = 0; x < width; ++x)
            quarters |= ((from.columns[x] >> y & 15U) * 0x200040008001 & 0x1000100010001) << x;
        return quarters;
    };
    for (int y = first; y < end; y += 4) {
        const std::uint64_t filled = four_rows(board, y);
        const std::uint64_t wanted = four_rows(targets, y);
        for (int i = 0; i < 4; ++i) rows[y + i] = (filled >> 16 * i & 0xFFFFU) | (wanted >> 16 * i & 0xFFFFU) << 32U;
    }
}

constexpr auto kShapeCells = [] {
    std::array<std::array<Cell, 4>, kShapeCount> cells{};
    for (int shape = 0; shape < kShapeCount; ++shape) cells[shape] = Move::at(shape, 0, 0).cells();
    return cells;
}();

/// Where each state's picture lies beside that of state 0.
std::array<Cell, kStateCount> picture_offsets(const ReachTable& reach_table) {
    std::array<Cell, kStateCount> offsets{};
    for (int state = 1; state < reach_table.state_count; ++state) {
        const Cell step = reach_table.states[state - 1].turns[0].tests[0];
        offsets[state] = {offsets[state - 1].x + step.x, offsets[state - 1].y + step.y};
    }
    return offsets;
}

template <class Word>
class PathSearch {
public:
    static constexpr int kQuarter = 2 * sizeof(Word);

    PathSearch(const ReachTable& reach_table, const std::array<Cell, kStateCount>& offsets, int top)
        : reach_table_(reach_table), offsets_(offsets), margin_(std::ranges::max(offsets, {}, &Cell::x).x), top_(top) {}

    void run(const Board& board, const Board& targets, int last_row, Order order, std::vector<Found>& found) {
        if (top_ < 0 || reach_table_.spawn.x < 0 || reach_table_.spawn.x >= reach_table_.field.width) return;
        const Place start = place_of(0, reach_table_.spawn.x, top_);
        sweep(board, targets, last_row, start);

        const std::size_t before = found.size();
        bool has_twins = false;
        for (int row = 0; row < rows_; ++row) {
            for (Word bits = wanted_[row]; bits != 0; bits &= bits - 1) {
                const Place place{row, lowest_bit(bits)};
                const std::optional<Place> twin = twin_of(place);
                has_twins = has_twins || twin;
                if (!twin || twin->bit > place.bit) found.push_back({move_at(place), false});
            }
        }
        const auto placements = static_cast<int>(found.size() - before);
        if (!has_twins && (placements <= 1 || order == Order::Any)) return;
        found.resize(before);
        walk(start, placements, found);
    }

private:
    struct Place {
        int row;  ///< Counted down from the start.
        int bit;
        Word mask() const { return Word{1} << bit; }
    };

    static int lowest_bit(Word bits) {
        const auto low = static_cast<std::uint64_t>(bits);
        return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(static_cast<std::uint64_t>(bits >> 32U >> 32U));
    }

    Place place_of(int state, int x, int y) const {
        return {top_ + offsets_[state].y - y, state * kQuarter + margin_ + x - offsets_[state].x};
    }
    Move move_at(Place place) const {
        const int state = place.bit / kQuarter;
        return Move::at(reach_table_.states[state].shape, place.bit % kQuarter - margin_ + offsets_[state].x,
                        top_ + offsets_[state].y - place.row);
    }

    /// The same cells in the opposite state, if that can be reached too.
    std::optional<Place> twin_of(Place place) const {
        const int opposite = turned(place.bit / kQuarter, Rotation::Half);
        const Move move = move_at(place);
        if (reach_table_.state_count != kStateCount || reach_table_.states[opposite].shape != move.shape_index())
            return {};
        const Place twin = place_of(opposite, move.x(), move.y());
        if (twin.row < 0 || twin.row >= rows_ || (reached_[twin.row] & twin.mask()) == 0) return {};
        return twin;
    }

    /// May leave bits beyond the last state.
    Word turned_by(int states, Word places) const {
        if (reach_table_.state_count == 1) return 0;
        if (reach_table_.state_count == 2) return places << kQuarter | places >> kQuarter;
        return places << states * kQuarter | places >> (kStateCount - states) * kQuarter;
    }

    void sweep(const Board& board, const Board& targets, int last_row, Place start) {
        const Field& field = reach_table_.field;
        BoardRows board_rows;
        const int highest = top_ + std::ranges::max(offsets_, {}, &Cell::y).y;
        read_rows(board, targets, field.width, std::max(last_row - 4, 0), highest + 4, board_rows);

        // A place is open if it is allowed and its cells are empty. It rests if the one below is not empty.
        Word above = start.mask();
        Word on_target = 0;
        for (int row = 0; above != 0; ++row) {
            Word empty = 0;
            Word open = 0;
            const Word may_rest = std::exchange(on_target, 0) & above;
            for (int state = 0; state < reach_table_.state_count; ++state) {
                const int shape = reach_table_.states[state].shape;
                const int y = top_ + offsets_[state].y - row;
                const int end = y + kShapeHeights[shape];
                if (y < 0 || end < last_row) continue;
                std::uint64_t met = 0;
                for (const Cell cell : kShapeCells[shape]) met |= board_rows[y + cell.y] >> cell.x;
                const std::uint64_t places = (std::uint64_t{2} << (field.width - kShapes[shape].width)) - 1;
                const int shift = state * kQuarter + margin_ - offsets_[state].x;
                const Word fits = Word{~met & places} << shift;
                empty |= fits;
                open |= end > last_row && end <= reach_table_.roof ? fits : 0;
                on_target |= end <= field.height ? Word{met >> 32U & places} << shift : 0;
            }
            if (row > 0) wanted_[row - 1] = may_rest & ~empty;
            above &= open;
            for (Word last = 0; above != last;) {
                last = above;
                above |= (above << 1U | above >> 1U | turned_by(1, above) | turned_by(3, above)) & open;
            }
            reached_[row] = above;
            rows_ = row;
        }
    }

    /// Stops once it has settled all that it could find. Of twins, the first to be taken from the stack is found, and
    /// only if the other is not on it yet.
    void walk(Place start, int placements, std::vector<Found>& found) {
        std::array<Word, kMostRows> unmarked;
        std::copy_n(reached_.begin(), rows_ + 1, unmarked.begin());
        std::array<std::uint16_t, std::size_t{kStateCount} * kMaxWidth * kMostRows> stack;
        std::size_t size = 0;
        const auto push = [&](Word& unmarked_in_row, int row, int bit) {
            const Word mask = unmarked_in_row & Word{1} << bit;
            unmarked_in_row ^= mask;
            stack[size] = static_cast<std::uint16_t>(row << 8 | bit);
            size += mask != 0 ? 1 : 0;
        };
        const int last_bit = reach_table_.state_count * kQuarter - 1;
        push(unmarked[0], 0, start.bit);
        while (placements > 0) {
            const int top = stack[--size];
            const Place place{top >> 8, top & 0xFF};
            if ((wanted_[place.row] & place.mask()) != 0) {
                const std::optional<Place> twin = twin_of(place);
                if (!twin || (unmarked[twin->row] & twin->mask()) != 0) found.push_back({move_at(place), false});
                if (twin) wanted_[twin->row] &= ~twin->mask();
                --placements;
            }
            Word beside = unmarked[place.row];
            for (const int step : {kQuarter, -kQuarter, 1, -1}) push(beside, place.row, (place.bit + step) & last_bit);
            unmarked[place.row] = beside;
            push(unmarked[place.row + 1], place.row + 1, place.bit);
        }
    }

    const ReachTable& reach_table_;
    std::array<Cell, kStateCount> offsets_;
    int margin_;  ///< The bit of state 0 at the left wall.
    int top_;     ///< The row of the picture at the start.
    int rows_ = 0;
    std::array<Word, kMostRows> reached_;
    std::array<Word, kMostRows> wanted_;  ///< The reached places where it rests on a target.
};

}  // namespace

void add_paths(const ReachTable& reach_table, const Board& board, const Board& targets, int last_row, Order order,
               std::vector<Found>& found) {
    __extension__ using WideWord = unsigned __int128;
    const std::array<Cell, kStateCount> offsets = picture_offsets(reach_table);
    const int top = std::min(reach_table.spawn.y, board.height() + 1);
    // A spare bit keeps the states apart.
    const auto [left, right] = std::ranges::minmax(offsets, {}, &Cell::x);
    if (reach_table.field.width + right.x - left.x < PathSearch<std::uint64_t>::kQuarter) {
        PathSearch<std::uint64_t>(reach_table, offsets, top).run(board, targets, last_row, order, found);
    } else {
        PathSearch<WideWord>(reach_table, offsets, top).run(board, targets, last_row, order, found);
    }
}

}  // namespace minolab::kubisme
