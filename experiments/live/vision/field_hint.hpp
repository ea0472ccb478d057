// What is known of a field before it is found.
#pragma once

#include <optional>

#include "experiments/live/vision/picture.hpp"
#include "search/game/rules.hpp"

namespace minolab::vision {

struct FieldHint {
    int columns = 10;
    int rows = 20;  ///< The picture may show some more, or fewer.
    std::optional<Rect> area{};
    /// Where it was found before. Only the few likeliest walls there are tried, which is much faster.
    std::optional<Rect> before{};
    std::optional<int> row_height{};  ///< To a pixel, if a piece has been seen to fall.

    bool is_live = false;  ///< Whether what is found will be put to the test of moving.

    double likeliest_height(const Grid& grid) const { return row_height ? *row_height : grid.cell_width; }
};

inline FieldHint hint_for(const Rules& rules, const std::optional<Rect>& area) {
    return {rules.field.width, rules.movement.skyline(rules.field), area};
}

}  // namespace minolab::vision
