// How well the edges of the blocks that were read lie on the lines of the grid: the test of a guess, and the way to
// better it.
#pragma once

#include "experiments/live/vision/scene.hpp"

namespace minolab::vision {

/// The picture must outlive it.
class Outline {
public:
    Outline(const Picture& picture, const Looks& looks, const Scene& scene);

    struct Verdict {
        double sharpness = 0;  ///< The share of the sides with the block just inside and the background just outside.
        int faults = 0;        ///< Sides that are nowhere near.
        int lines = 0;         ///< Of the grid, those that have a side on them. Few can be chance.
        double length =
            0;  ///< In pixels, of the sides by how well they fit, less the others. Faint ones count for less.
        double quality = 0;      ///< That length, as a share of the most that it could be.
        bool is_halved = false;  ///< Whether cells of twice the size would do as well.
    };

    Verdict judge(const Grid& grid) const;
    /// The nearby grid that fits best.
    Grid fitted(const Grid& grid) const;

private:
    /// A side of a filled cell that faces an empty one.
    struct Side {
        Cell cell;
        Cell outward;
        Look block;
        Look background;
        int contrast;
        bool is_falling;
    };

    double ink(const Grid& grid, const Side& side, double from, double to) const;
    void find_slip(const Grid& grid);
    double step_at(const Grid& grid, const Side& side, double inset) const;
    double fit(const Grid& grid, double inset) const;

    const Picture& picture_;
    std::vector<Side> sides_;
    /// The parts of a cell that its block may leave bare on each side.
    std::vector<double> insets_ = {0};
    double slip_ = 0;  ///< In rows: how far the falling piece is above its cells, if it falls smoothly.
};

}  // namespace minolab::vision
