// The long upright lines of a picture, and the pairs of them that may be the walls of a field.
#pragma once

#include "experiments/live/vision/picture.hpp"

namespace minolab::vision {

inline constexpr int kSmallestCell = 6;

struct Wall {
    int x = 0;  ///< It runs between this pixel and the one to its left.
    int top = 0;
    int bottom = 0;
    double strength = 0;  ///< The mean step across it; 0 for a side of the picture.
};

struct Well {
    Wall left;
    Wall right;

    int width() const { return right.x - left.x; }
    int top() const { return std::max(left.top, right.top); }
    int bottom() const { return std::min(left.bottom, right.bottom); }
};

/// The likeliest first.
std::vector<Well> find_wells(const Picture& picture, int columns, int rows);

/// The mean step from the pixels left of x to those at it, in the channel where that is largest. Noise and textures
/// cancel in it, and dashes do not.
double step_across(const Picture& picture, int x, int top, int bottom);

/// Whether both walls stand beside these rows of pixels.
bool has_walls(const Picture& picture, const Well& well, double top, double bottom);

}  // namespace minolab::vision
