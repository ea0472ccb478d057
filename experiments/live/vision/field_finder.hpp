// Finds the field in a picture. It guesses walls, floors and cells, and keeps the guess under which the picture shows
// a game of Tetris with sharp edges.
#pragma once

#include <string>
#include <string_view>

#include "experiments/live/vision/scene.hpp"
#include "search/game/rules.hpp"

namespace minolab::vision {

struct FieldHint {
    int columns = 10;
    int rows = 20;  ///< The picture may show some more, or fewer.
    std::optional<Rect> area{};
    /// Where it was found before. Only the few likeliest walls there are tried, which is much faster.
    std::optional<Rect> before{};
    std::optional<int> row_height{};  ///< To a pixel, if a piece has been seen to fall.

    double likeliest_height(const Grid& grid) const { return row_height ? *row_height : grid.cell_width; }
};

inline FieldHint hint_for(const Rules& rules, const std::optional<Rect>& area) {
    return {rules.field.width, rules.movement.skyline(rules.field), area};
}

/// Throws InputError, which says why, unless exactly one field is found and read beyond doubt.
Finding find_field(const Picture& picture, const FieldHint& hint);

/// X,Y,WxH
Rect parse_rect(std::string_view text);
std::string rect_text(const Rect& rect);

}  // namespace minolab::vision
