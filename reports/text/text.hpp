// Numbers as people read them, and users' text made safe for each kind of file.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "reports/text/strings.hpp"

namespace minolab::reports {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

inline bool is_known(double value) { return std::isfinite(value); }

/// Such as 2.5×10⁻⁷, for a positive number.
std::string with_power_of_ten(double magnitude, int digits);

/// Such as 0.0123, 45.7 or 1,234,567: a whole part is never rounded. A dash where unknown.
std::string readable(double value, int digits = 3);

/// Such as 0.5, 20k, 3M or 10⁻⁶, for the ticks of an axis.
std::string abbreviated(double value, int digits = 6);

/// Such as "0.25 s", "30 min" or "8 h".
std::string readable_time(double seconds);

/// Such as "35% of its target, with about 8 h left", for a fraction below 1.
std::string way_to_target(double fraction, double seconds_left);

/// Without an empty last part.
std::vector<std::string> split(std::string_view text, char separator);

/// The characters in UTF-8 text.
int length_of(std::string_view text);

/// With an ellipsis in the middle, if it has more characters than `length`.
std::string shortened(std::string_view text, int length);

/// Safe as content or as a quoted attribute, in HTML and in SVG. What XML cannot hold becomes U+FFFD.
std::string escaped(std::string_view text);

/// A quoted field. An apostrophe goes before whatever a spreadsheet would run as a formula.
std::string csv_field(std::string_view text);

/// A line that a shell splits into these very words.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace minolab::reports
