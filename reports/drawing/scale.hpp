// From values to places along an axis, and the round numbers to mark on it.
#pragma once

#include <string>
#include <vector>

namespace minolab::reports {

enum class Spacing {
    Linear,
    FromZero,  ///< Linear, and showing zero.
    Whole,     ///< Linear, marked at whole numbers only.
    Log,
};

class Scale {
public:
    /// Spans those of the values that it can show, with a margin.
    Scale(Spacing spacing, const std::vector<double>& values);

    /// Unknown values have no place, nor has zero on a log scale.
    bool shows(double value) const;
    /// From 0 to 1. Values beyond an end are at that end.
    double fraction(double value) const;

    /// No more than `most`, and two or more if the spacing allows.
    std::vector<double> ticks(int most) const;
    /// In one notation along the whole axis.
    std::string label(double tick) const;

private:
    double stretched(double value) const;
    std::vector<double> log_ticks(int most) const;

    Spacing spacing_;
    double low_ = 0;  ///< Both as exponents on a log scale.
    double high_ = 1;
};

}  // namespace minolab::reports
