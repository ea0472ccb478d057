// Pixels, and rectangles of them. Unlike a board's, their y grows downward.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

namespace minolab::vision {

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    int right() const { return x + width; }
    int bottom() const { return y + height; }
    std::int64_t size() const { return std::int64_t{width} * height; }
    bool contains(int at_x, int at_y) const { return at_x >= x && at_x < right() && at_y >= y && at_y < bottom(); }

    Rect grown(int by) const { return {x - by, y - by, width + 2 * by, height + 2 * by}; }
    Rect within(const Rect& other) const {
        const int left = std::max(x, other.x);
        const int top = std::max(y, other.y);
        return {left, top, std::max(std::min(right(), other.right()) - left, 0),
                std::max(std::min(bottom(), other.bottom()) - top, 0)};
    }
    bool operator==(const Rect&) const = default;
};

/// Blue, green, red and a spare byte, as X11 has them.
using Pixel = std::array<std::uint8_t, 4>;
inline constexpr int kChannels = 3;

/// The largest difference in any channel.
inline int distance(Pixel a, Pixel b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

inline int saturation(Pixel pixel) {
    return std::max({pixel[0], pixel[1], pixel[2]}) - std::min({pixel[0], pixel[1], pixel[2]});
}

struct Picture {
    Rect area;  ///< A part of a window keeps the window's coordinates.
    std::vector<Pixel> pixels;

    Picture() = default;
    explicit Picture(const Rect& whole, Pixel colour = {}) : area(whole), pixels(whole.size(), colour) {}

    /// Beyond the edges, the nearest pixel.
    Pixel at(int x, int y) const { return pixels[index_of(x, y)]; }
    Pixel near(double x, double y) const { return at(static_cast<int>(x), static_cast<int>(y)); }

    /// The same in two steps, for many pixels at once.
    const Pixel* row_near(double y) const { return &pixels[index_of(area.x, static_cast<int>(y))]; }
    int column_near(double x) const { return static_cast<int>(index_of(static_cast<int>(x), area.y)); }

    void fill(const Rect& rect, Pixel colour) {
        const Rect part = rect.within(area);
        for (int y = part.y; y < part.bottom(); ++y) std::fill_n(&pixels[index_of(part.x, y)], part.width, colour);
    }

private:
    std::size_t index_of(int x, int y) const {
        return static_cast<std::size_t>(std::clamp(y - area.y, 0, area.height - 1)) * area.width +
               std::clamp(x - area.x, 0, area.width - 1);
    }
};

inline int rounded(double value) { return static_cast<int>(std::lround(value)); }

/// Where a field's cells lie in a picture.
struct Grid {
    double left = 0;
    double floor = 0;
    double cell_width = 0;
    double cell_height = 0;
    int columns = 0;
    int rows = 0;

    static Grid over(const Rect& rect, int columns, int rows) {
        return {1.0 * rect.x, 1.0 * rect.bottom(), 1.0 * rect.width / columns, 1.0 * rect.height / rows, columns, rows};
    }

    double x(double column) const { return left + column * cell_width; }
    double y(double row) const { return floor - row * cell_height; }
    /// From one corner, in cells, to the other.
    Rect rect(double from_column, double from_row, double to_column, double to_row) const {
        return {rounded(x(from_column)), rounded(y(to_row)), rounded(x(to_column)) - rounded(x(from_column)),
                rounded(y(from_row)) - rounded(y(to_row))};
    }
    Rect area() const { return rect(0, 0, columns, rows); }
};

}  // namespace minolab::vision
