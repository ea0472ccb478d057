// Boost.Math is slow to compile, so no other file includes it.
#include "reports/data/estimate.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "reports/data/json.hpp"

namespace minolab::reports {

Estimate Estimate::log_normal(double value, double log_margin) {
    return {value, value * std::exp(-log_margin), value * std::exp(log_margin), log_margin};
}

Estimate Estimate::read(const Json& figure, std::string_view key, std::string_view interval_key) {
    const auto known = [](const Json& json) { return json.is_number() ? std::optional(json.number()) : std::nullopt; };
    const Json interval = figure[interval_key];
    return {known(figure[key]), known(interval.at(0)).value_or(-kOpen), known(interval.at(1)).value_or(kOpen)};
}

double Estimate::relative_half_width() const {
    return value > 0 ? std::max(high - *value, *value - low) / *value : kOpen;
}

nlohmann::ordered_json Estimate::interval_json() const { return {rounded_json(low), rounded_json(high)}; }
nlohmann::ordered_json Estimate::value_json() const {
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

nlohmann::ordered_json rounded_json(double value) {
    if (!std::isfinite(value)) return nullptr;
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 9);
    std::from_chars(text.begin(), text.end(), value);
    return value;
}

double student_quantile(double degrees) {
    return degrees > 0.999 ? quantile(boost::math::students_t(std::min(degrees, 1e15)), 0.975) : NAN;
}

double gamma_quantile(double events, double chance) { return boost::math::gamma_p_inv(events, chance); }

}  // namespace minolab::reports
