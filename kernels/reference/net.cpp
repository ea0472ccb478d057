#include "kernels/reference/net.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace minolab::reference {
namespace {

bool has_hole_at(const Grid& grid, int x, int y) { return y >= 0 && y < grid.column_height(x) && !grid.filled(x, y); }

int holes_in_row(const Grid& grid, int y) {
    int holes = 0;
    for (int x = 0; x < grid.field().width; ++x) holes += has_hole_at(grid, x, y) ? 1 : 0;
    return holes;
}

int top_value(const Grid& grid, int x, int level) {
    const int height = grid.column_height(x);
    int value = 16 * (std::clamp(height - level, -8, 7) + 8);
    for (int depth = 1; depth <= 4; ++depth) value += has_hole_at(grid, x, height - 1 - depth) ? 16 >> depth : 0;
    return value;
}

int hole_value(const Grid& grid, int x, int level) {
    int depth = 0;
    for (int y = 0; y < grid.rows(); ++y) depth = has_hole_at(grid, x, y) ? std::clamp(level - y, -1, 13) + 2 : depth;
    return 8 * depth + std::clamp(grid.field().height - grid.column_height(x), 0, 7);
}

int row_value(const Grid& grid, int y) {
    int open = 0;
    bool is_roofed = false;
    for (int x = 0; x < grid.field().width; ++x) {
        open += y >= grid.column_height(x) ? 1 : 0;
        is_roofed = is_roofed || (has_hole_at(grid, x, y) && grid.filled(x, y + 1));
    }
    return 8 * open + (is_roofed ? 4 : 0) + std::min(holes_in_row(grid, y), 3);
}

int floor_shift(std::int64_t value, int bits) { return static_cast<int>(std::floor(std::ldexp(value, -bits))); }
int leaky_unit(int sum) { return sum >= 0 ? sum : floor_shift(sum, kLeakBits); }

/// One output's sum. `place` says where an input's weight is: its pair, doubled, and 1 more for the upper half.
template <class Place>
std::int32_t weighted_sum(const std::vector<int>& units, const std::int32_t* column, int outputs, Place place) {
    std::int64_t sum = column[0];
    for (int i = 0; i < std::ssize(units); ++i) {
        const std::int32_t word = column[(1 + place(i) / 2) * outputs];
        sum += std::int64_t{units[i]} * static_cast<std::int16_t>(place(i) % 2 == 0 ? word : word >> 16);
    }
    return static_cast<std::int32_t>(sum);
}

}  // namespace

NetInput net_input(const Grid& grid) {
    const auto [width, height, overflow] = grid.field();
    int sum = 0;
    int highest = 0;
    for (int x = 0; x < width; ++x) {
        sum += grid.column_height(x);
        highest = std::max(highest, grid.column_height(x));
    }
    const int level = (sum + width / 2) / width;

    NetInput input{.room = static_cast<std::int16_t>(width * height - sum)};
    for (int x = 0; x < width; ++x) {
        const int excess = std::max(std::abs(grid.column_height(x) - level) - 5, 0);
        input.room -= excess * excess / 2;
    }
    int slot = 0;
    int first_row = 0;
    const auto light = [&](int value, int rows) {
        input.rows[slot++] = first_row + value;
        first_row += rows;
    };
    const auto step = [&](int x) { return std::clamp(grid.column_height(x + 1) - grid.column_height(x), -3, 3) + 3; };
    for (int x = 0; x < width; ++x) light(top_value(grid, x, level), 256);
    for (int x = 0; x < width; ++x) light(hole_value(grid, x, level), 128);
    for (int x = 0; x < width - 3; ++x) light(49 * step(x) + 7 * step(x + 1) + step(x + 2), 343);
    for (int y = level + 1; y >= level - 6; --y) light(row_value(grid, y), 8 * (width + 1));
    light(8 * std::clamp(height - level, 0, 15) + std::clamp(height - highest, 0, 7), 128);
    int deep = 0;
    int shallow = 0;
    for (int y = 0; y < grid.rows(); ++y) (y < level - 6 ? deep : shallow) += holes_in_row(grid, y) > 0 ? 1 : 0;
    light(16 * std::min(deep, 15) + std::min(shallow, 15), 256);
    return input;
}

Safeties evaluate(const NetWeights& net, const Chances& chances, const Grid& grid) {
    const NetInput input = net_input(grid);
    std::vector<int> first(net.first_units);
    for (int unit = 0; unit < net.first_units; ++unit) {
        int sum = 0;
        for (int slot = 0; slot < NetLayout{grid.field().width}.slots(); ++slot)
            sum += net.first[input.rows[slot] * net.first_units + unit];
        first[unit] = leaky_unit(static_cast<std::int16_t>(sum));
    }
    std::vector<int> second(net.second_units);
    for (int unit = 0; unit < net.second_units; ++unit) {
        const std::int32_t sum = weighted_sum(first, net.second + unit, net.second_units, [](int i) { return i; });
        second[unit] = std::min(leaky_unit(floor_shift(sum, kWeightBits)), 32767);
    }

    Safeties safeties;
    double risk = 0;
    for (int piece = 0; piece < kPieceCount; ++piece) {
        const std::int32_t sum = weighted_sum(second, net.third + piece, kOutputTile,
                                              [](int i) { return i / 32 * 32 + i % 16 * 2 + i / 16 % 2; });
        safeties.of[piece] = std::clamp(floor_shift(sum, kUnitBits) + net.per_cell * input.room, -kSafest, kSafest);
        risk += chances[piece] * std::exp(-safeties.of[piece] / double{kNat});
    }
    safeties.undealt = static_cast<Safety>(std::lround(-std::log(risk) * kNat));
    return safeties;
}

}  // namespace minolab::reference
