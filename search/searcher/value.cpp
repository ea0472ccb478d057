#include "search/searcher/value.hpp"

#include <fmt/format.h>

#include <cmath>

#include "search/base/error.hpp"

namespace minolab {

ValueScale::ValueScale(const Scoring& scoring, const SearchOptions& options)
    : points_per_unit_(scoring.points_per_unit()), blend_(std::llround(std::ldexp(options.blend, kBlendBits))) {
    // The sum of seven values must fit 63 bits.
    constexpr double kLargestValue = 0x1p59;
    const double death_points =
        options.death ? *options.death * points_per_unit_ : static_cast<double>(scoring.below_any_path(kMaxDepth));
    if (std::abs(death_points) > kLargestValue) {
        throw InputError(fmt::format("a death score of {:g} is too large beside these weights; keep it within {:.0e}",
                                     death_points / points_per_unit_, kLargestValue / points_per_unit_ / 2));
    }
    // With these factors a mean over 7, 3 or 2 pieces stays exact for several plies, so true ties stay ties.
    for (const int factor : {7, 7, 7, 3, 3, 16, 16}) {
        if (std::abs(death_points) * static_cast<double>(per_point_ * factor) <= kLargestValue) per_point_ *= factor;
    }
    death_ = std::llround(death_points * static_cast<double>(per_point_));
}

double ValueScale::in_weight_units(Value value) const {
    return static_cast<double>(value) / (static_cast<double>(per_point_) * points_per_unit_);
}

}  // namespace minolab
