// The inputs of a net, for a board in each lane. Most are measured from the level, the mean height of the columns, so
// that a surface looks the same to the net however high it stands.
#pragma once

#include "kernels/net.hpp"
#include "kernels/simd/surface_features.hpp"

namespace minolab::MINOLAB_ISA {

template <class V>
class LaneInputs {
public:
    explicit LaneInputs(Boards<V>& boards) : layout_{boards.width} {
        const V sum = aggregate_height(boards);
        const V level = rounded_quotient(sum, boards.width);
        const V ceiling = splat<V>(boards.height);
        room.store(splat<V>(boards.width * boards.height) - sum - roughness(boards, level));

        read_columns(boards, level);
        const V holed = read_rows(boards, level);
        light(NetLayout::Room, within(ceiling - level, 0, 15) << 3 | within(ceiling - max_height(boards), 0, 7));
        const V deep = shift_up(splat<V>(1), max(level - splat<V>(NetLayout::kWindow - 2), splat<V>(0))) - splat<V>(1);
        light(NetLayout::HoledRows, within(count(holed & deep), 0, 15) << 4 | within(count(holed & ~deep), 0, 15));
    }

    int slots = 0;
    Spilled<V> rows[kMostSlots];  ///< Of the first layer.
    Spilled<V> room;

private:
    /// Clamped, and counted from `low`.
    MINOLAB_INLINE static V within(V value, int low, int high) {
        return min(max(value, splat<V>(low)), splat<V>(high)) - splat<V>(low);
    }

    /// 1 where the bits have the one in the mask.
    MINOLAB_INLINE static V has(V bits, V mask) { return is_positive(bits & mask); }

    /// Lanes cannot divide, so it is found a bit at a time.
    MINOLAB_INLINE static V rounded_quotient(V sum, int divisor) {
        V quotient = splat<V>(0);
        for (int bit = 32; bit > 0; bit /= 2) {
            const V tried = quotient + splat<V>(bit);
            quotient = select(multiply(tried, splat<V>(divisor)) > sum + splat<V>(divisor / 2), quotient, tried);
        }
        return quotient;
    }

    /// The slots cannot tell a tall tower from a taller one, so without this a net would learn to hide pieces there.
    MINOLAB_INLINE static V roughness(const Boards<V>& boards, V level) {
        V sum = splat<V>(0);
        for (int x = 0; x < boards.width; ++x) {
            const V excess = max(distance(boards.known_heights()[x], level) - splat<V>(5), splat<V>(0));
            sum = sum + (multiply(excess, excess) >> 1);
        }
        return sum;
    }

    MINOLAB_INLINE void light(NetLayout::Kind kind, V value) {
        rows[slots++].store(value + splat<V>(first_row_));
        first_row_ += layout_.rows_of(kind);
    }

    MINOLAB_INLINE void read_columns(const Boards<V>& boards, V level) {
        const auto& heights = boards.known_heights();
        const auto& stacks = boards.known_stacks();
        for (int x = 0; x < boards.width; ++x) {
            const V top_cell = stacks[x] ^ stacks[x] >> 1;
            V value = within(heights[x] - level, -8, 7);
            for (int depth = 1; depth <= 4; ++depth) value = value + value + has(~boards.columns[x], top_cell >> depth);
            light(NetLayout::Top, value);
        }
        for (int x = 0; x < boards.width; ++x) {
            const V holes = stacks[x] ^ boards.columns[x];
            const V depth = within(level - count(smear_down(holes)), -2, 12) + splat<V>(1);
            const V free_rows = within(splat<V>(boards.height) - heights[x], 0, 7);
            light(NetLayout::Hole, select(holes == splat<V>(0), holes, depth) << 3 | free_rows);
        }
        const auto step = [&](int x) { return within(heights[x + 1] - heights[x], -3, 3); };
        for (int x = 0; x + 3 < boards.width; ++x)
            light(NetLayout::Steps, multiply(step(x), splat<V>(49)) + multiply(step(x + 1), splat<V>(7)) + step(x + 2));
    }

    /// Counts all rows at once, in binary. Returns those that have a hole.
    MINOLAB_INLINE V read_rows(const Boards<V>& boards, V level) {
        const V none = splat<V>(0);
        V open[5] = {none, none, none, none, none};  // the bits of the number of cells that nothing covers
        V holed[3] = {none, none, none};             // at least one hole, two, three
        V roofed = none;                             // a hole right under a filled cell
        for (int x = 0; x < boards.width; ++x) {
            const V holes = boards.known_stacks()[x] ^ boards.columns[x];
            holed[2] = holed[2] | (holed[1] & holes);
            holed[1] = holed[1] | (holed[0] & holes);
            holed[0] = holed[0] | holes;
            roofed = roofed | (holes & boards.columns[x] >> 1);
            V carry = ~boards.known_stacks()[x];
            for (V& bit : open) {
                const V next = bit & carry;
                bit = bit ^ carry;
                carry = next;
            }
        }
        V row = shift_up(splat<V>(2), level);  // 0 once it is below the floor
        for (int i = 0; i < NetLayout::kWindow; ++i, row = row >> 1) {
            V value = none;
            for (int bit = 4; bit >= 0; --bit) value = value + value + has(open[bit], row);
            const V holes = has(holed[0], row) + has(holed[1], row) + has(holed[2], row);
            light(NetLayout::Row, value << 3 | has(roofed, row) << 2 | holes);
        }
        return holed[0];
    }

    NetLayout layout_;
    int first_row_ = 0;
};

}  // namespace minolab::MINOLAB_ISA
