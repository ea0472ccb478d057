// Finds the field in a picture. It guesses walls, floors and cells, and keeps the guess under which the picture shows
// a game of Tetris with sharp edges.
#pragma once

#include <string>
#include <string_view>

#include "experiments/live/vision/field_hint.hpp"
#include "experiments/live/vision/scene.hpp"

namespace minolab::vision {

/// Throws InputError, which says why, unless exactly one field is found and read beyond doubt.
Finding find_field(const Picture& picture, const FieldHint& hint);

/// X,Y,WxH
Rect parse_rect(std::string_view text);
std::string rect_text(const Rect& rect);

}  // namespace minolab::vision
