// A figure with its 95% interval, as results write it and reports read it, and the quantiles that intervals rest on.
#pragma once

#include <limits>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string_view>

namespace minolab::reports {

class Json;

struct Estimate {
    static constexpr double kOpen = std::numeric_limits<double>::infinity();

    /// There is none where the data give only a bound, as a run without a death does.
    std::optional<double> value;
    double low = -kOpen;
    double high = kOpen;
    /// The half-width of a symmetric interval around the value's logarithm: its standard error times a quantile.
    double log_margin = kOpen;

    static Estimate log_normal(double value, double log_margin);
    /// From the key and the interval beside it.
    static Estimate read(const Json& figure, std::string_view key = "value",
                         std::string_view interval_key = "interval");

    /// The value, or NaN.
    double number() const { return value.value_or(std::numeric_limits<double>::quiet_NaN()); }
    /// How far the further end of the interval lies from the value, as a part of the value.
    double relative_half_width() const;
    /// [low, high], with null where it is open.
    nlohmann::ordered_json interval_json() const;
    nlohmann::ordered_json value_json() const;
};

/// To 10 significant digits, since maths libraries differ in the last few and a result must repeat on every machine.
nlohmann::ordered_json rounded_json(double value);

/// The standard errors that a 95% interval reaches either way.
inline constexpr double kNormalQuantile = 1.959964;
/// The same where the error is itself estimated. NaN with less than one degree of freedom.
double student_quantile(double degrees);
/// The time by which so many events, at one a unit of time, have happened with this chance.
double gamma_quantile(double events, double chance);

}  // namespace minolab::reports
