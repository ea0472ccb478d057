// How far something has moved between two frames.
#pragma once

#include <optional>

#include "experiments/live/vision/picture.hpp"

namespace minolab::vision {

/// By how many pixels what was in the box has fallen, if it is found again within `most`.
inline std::optional<int> fall_between(const Picture& before, const Picture& after, const Rect& box, int most) {
    std::vector<std::int64_t> changes(most + 1);
    for (int fall = 0; fall <= most; ++fall) {
        for (int y = box.y; y < box.bottom(); ++y) {
            for (int x = box.x; x < box.right(); ++x) changes[fall] += distance(before.at(x, y), after.at(x, y + fall));
        }
    }
    const auto least = std::ranges::min_element(changes);
    if (4 * *least >= changes.front()) return std::nullopt;
    return static_cast<int>(least - changes.begin());
}

}  // namespace minolab::vision
