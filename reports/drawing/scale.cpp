#include "reports/drawing/scale.hpp"

#include <algorithm>
#include <cmath>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

/// Multiples of the least step of 1, 2 or 5 times a power of ten that gives no more than `most`.
std::vector<double> even_ticks(double low, double high, int most, double least_step) {
    for (double power = std::pow(10, std::floor(std::log10((high - low) / most)));; power *= 10) {
        for (const double step : {power, 2 * power, 5 * power}) {
            const double first = std::ceil(low / step);
            const double count = std::floor(high / step) - first + 1;
            if (count > most || step < 0.99 * least_step) continue;
            std::vector<double> ticks(static_cast<std::size_t>(count));
            for (int i = 0; double& tick : ticks) tick = (first + i++) * step;
            return ticks;
        }
    }
}

}  // namespace

Scale::Scale(Spacing spacing, const std::vector<double>& values) : spacing_(spacing) {
    std::vector<double> shown;
    if (spacing == Spacing::FromZero) shown.push_back(0);
    for (const double value : values) {
        if (shows(value)) shown.push_back(stretched(value));
    }
    if (shown.empty()) return;
    const auto [low, high] = std::ranges::minmax(shown);
    double margin = 0.06 * (high - low);
    if (spacing == Spacing::Log) {
        // Spanning less than a factor of two, it would make much of nothing.
        margin = std::max(margin, (std::log10(2) - (high - low)) / 2);
    } else if (high - low <= 1e-6 * std::abs(high)) {
        margin = std::max(0.9, std::abs(high) / 10);
    }
    const bool from_zero = spacing == Spacing::FromZero;
    low_ = from_zero && low == 0 ? 0 : low - margin;
    high_ = from_zero && high == 0 && low < 0 ? 0 : high + margin;
}

bool Scale::shows(double value) const {
    // Far from the ends of double, so that no span or step overflows or vanishes.
    const double size = std::abs(value);
    if (spacing_ == Spacing::Log) return value > 1e-100 && value < 1e100;
    return size == 0 || (size > 1e-100 && size < 1e100);
}

double Scale::stretched(double value) const {
    return spacing_ == Spacing::Log ? std::log10(std::max(value, 1e-300)) : value;
}

double Scale::fraction(double value) const { return std::clamp((stretched(value) - low_) / (high_ - low_), 0.0, 1.0); }

std::vector<double> Scale::ticks(int most) const {
    most = std::max(most, 3);
    if (spacing_ == Spacing::Log) return log_ticks(most);
    return even_ticks(low_, high_, most, spacing_ == Spacing::Whole ? 1 : 0);
}

std::string Scale::label(double tick) const {
    return spacing_ == Spacing::Log && low_ < -4.3 ? with_power_of_ten(tick, 6) : abbreviated(tick);
}

std::vector<double> Scale::log_ticks(int most) const {
    if (high_ - low_ < 1) return even_ticks(std::pow(10, low_), std::pow(10, high_), std::max(3, most - 1), 0);
    for (const std::vector<double>& mantissas : {std::vector<double>{1, 2, 5}, {1, 3}}) {
        std::vector<double> ticks;
        for (auto exponent = static_cast<int>(std::floor(low_)); exponent <= high_; ++exponent) {
            for (const double mantissa : mantissas) {
                const double place = exponent + std::log10(mantissa);
                if (place >= low_ && place <= high_) ticks.push_back(mantissa * std::pow(10, exponent));
            }
        }
        if (std::ssize(ticks) <= most && high_ - low_ < 3.2) return ticks;
    }
    std::vector<double> ticks = even_ticks(low_, high_, most, 1);
    for (double& tick : ticks) tick = std::pow(10, tick);
    return ticks;
}

}  // namespace minolab::reports
