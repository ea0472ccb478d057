// The ways in which cells may lie between two walls.
#pragma once

#include <optional>

#include "experiments/live/vision/walls.hpp"

namespace minolab::vision {

/// A cell's height over its width. Two letters of a terminal are seldom square.
inline constexpr double kFlattest = 0.78;
inline constexpr double kTallest = 1.3;

/// Cells are likeliest square, unless the height of a row is known, to a pixel.
std::vector<Grid> guess_grids(const Picture& picture, const Well& well, int columns, int rows,
                              std::optional<int> row_height);

}  // namespace minolab::vision
