// The ways in which cells may lie between two walls.
#pragma once

#include "experiments/live/vision/field_hint.hpp"
#include "experiments/live/vision/walls.hpp"

namespace minolab::vision {

/// A cell's height over its width. Two letters of a terminal are seldom square.
inline constexpr double kFlattest = 0.78;
inline constexpr double kTallest = 1.3;

std::vector<Grid> guess_grids(const Picture& picture, const Well& well, const FieldHint& hint);

}  // namespace minolab::vision
