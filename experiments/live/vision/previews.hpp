// The pieces that a game shows beside its field.
#pragma once

#include "experiments/live/vision/scene.hpp"

namespace minolab::vision {

struct Preview {
    Piece piece;
    Rect area;
    double scale = 1;  ///< Of its cells, beside the field's.
    Pixel background{};
};

struct Previews {
    std::vector<Preview> next;  ///< In the order in which they come.
    std::optional<Preview> held;
};

/// The part of a picture that they may be in.
Rect surroundings(const Grid& grid);

/// A column of pieces is the queue, unless it has all seven, as a table of counts does. A lone piece across the field
/// from the queue is the held one.
Previews read_previews(const Picture& picture, const Finding& field, const Rect& part);
inline Previews read_previews(const Picture& picture, const Finding& field) {
    return read_previews(picture, field, surroundings(field.grid));
}

}  // namespace minolab::vision
