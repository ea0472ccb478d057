// Where the labels of a plot's points go.
#pragma once

#include <vector>

#include "reports/drawing/canvas.hpp"

namespace minolab::reports {

/// Told of all that is drawn, it puts each label where it can only be read as its own point's: beside that point and
/// nearer to it than to any other or, failing that, further off with a line to it. With no such place it is left out.
class Labels {
public:
    void add_point(Spot at);
    void add_obstacle(const Box& box) { taken_.push_back(box); }
    /// A label crosses one only if it must.
    void add_line(const std::vector<Spot>& line);

    /// `point` has been added.
    void draw(Canvas& canvas, const Box& area, Spot point, std::string_view text, std::string_view colour);

private:
    std::vector<Spot> points_;
    std::vector<Box> taken_;
    std::vector<Box> written_;  ///< Labels and their lines.
    std::vector<Box> lines_;
};

}  // namespace minolab::reports
