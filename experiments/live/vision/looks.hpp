// What each cell looks like, and which cells stand out from the background. No colour is known beforehand.
#pragma once

#include "experiments/live/vision/cell_sets.hpp"
#include "experiments/live/vision/picture.hpp"

namespace minolab::vision {

/// In each channel, the level that a fifth of the cell is below, and the one that a fifth is above. A dot, a grid line
/// or a spark covers less and changes nothing, while the strokes of [] or of a hollow block do.
struct Look {
    Pixel low{};
    Pixel high{};
    Pixel mean{};  ///< Steadier than those, from one block of a piece to the next.
    Pixel centre{};

    /// How far the pixel is outside those levels.
    int beyond(Pixel pixel) const {
        int most = 0;
        for (int i = 0; i < kChannels; ++i) most = std::max({most, low[i] - pixel[i], pixel[i] - high[i]});
        return most;
    }
};

inline int distance(const Look& a, const Look& b) { return std::max(distance(a.low, b.low), distance(a.high, b.high)); }

/// One way to part the cells into background and the rest.
struct Split {
    Board filled;
    int noise = 0;  ///< Steps no longer than this lead from any look of the background to any other.
    int gap = 0;    ///< No filled cell is nearer to the background.
    /// Whether the gap is wide enough to go by alone. A narrower one serves only to confirm what is expected.
    bool is_clear = false;
    Board cursor{};  ///< Neither filled nor a sample of the background.
};

class Looks {
public:
    Looks(const Picture& picture, const Grid& grid);

    const Look& at(Cell cell) const { return looks_[cell.y * grid_.columns + cell.x]; }
    const Grid& grid() const { return grid_; }
    Board all() const;

    /// From the one that calls most cells filled. A chequered background is in one piece only from the second on.
    std::vector<Split> splits() const;

    /// How far the look is from the nearest of these cells'.
    int distance_to(const Look& look, const Board& cells) const;
    /// The same by their means.
    int unlikeness(Cell cell, const Board& cells) const;
    /// The cells that steps shorter than `step` lead to from these.
    Board reached_from(Board cells, int step) const;

private:
    template <class Measure>
    int least_among(const Board& cells, Measure measure) const;

    Grid grid_;
    std::vector<Look> looks_;
};

}  // namespace minolab::vision
