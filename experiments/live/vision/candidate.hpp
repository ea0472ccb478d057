// A reading of the picture on one grid, with what speaks for it.
#pragma once

#include "experiments/live/vision/field_hint.hpp"
#include "experiments/live/vision/outline.hpp"
#include "experiments/live/vision/walls.hpp"

namespace minolab::vision {

struct Candidate {
    Finding finding;
    Outline::Verdict verdict;
    Well well{};
    Pixel sky{};
    double squash = 0;  ///< How far the height of a row is from the likeliest, as a share.
    /// Its floor is too high. It is no reading, but nothing that explains much less is one either.
    bool is_cut_short = false;

    /// Nothing if no game looks like this.
    static std::optional<Candidate> at(const Picture& picture, const FieldHint& hint, Grid grid, const Well& well = {});

    Rect area() const { return finding.grid.area(); }
    double merit(const FieldHint& hint) const;

    bool is_sharp() const { return verdict.sharpness >= 0.9; }
    /// Whether a side of the picture stands in for just one wall.
    bool is_lopsided() const { return (well.left.strength > 0) != (well.right.strength > 0); }
    /// Whether it shows more of a game than a panel with a few corners could.
    bool is_rich() const { return !is_lopsided() && verdict.lines > 11; }
    bool is_lively() const { return is_rich() || (!is_lopsided() && finding.scene.piece.exists()); }
};

/// The best reading between these walls, if any is more than chance.
std::optional<Candidate> best_between(const Picture& picture, const Well& well, const FieldHint& hint);

}  // namespace minolab::vision
