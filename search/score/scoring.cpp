#include "search/score/scoring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "search/base/error.hpp"

namespace minolab {
namespace {

/// Scores count halves, so that half a row of landing height stays whole.
constexpr int kHalves = 2;
constexpr int kMostDecimals = 300;

/// The digits after the point in the shortest decimal that reads back as this number.
int decimals_in(double value) {
    std::array<char, 32> buffer{};
    const char* end = std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific).ptr;
    const std::string text(buffer.cbegin(), end);  // such as 1.2629e+01
    const auto mantissa = static_cast<int>(text.find('e'));
    return std::max(0, std::max(mantissa - 2, 0) - std::stoi(text.substr(mantissa + 1)));
}

int decimals_in(const TermSpec& spec) {
    int curve_decimals = 0;
    for (const double point : spec.curve) curve_decimals = std::max(curve_decimals, decimals_in(point));
    return decimals_in(spec.weight) + curve_decimals;
}

/// Read from text, which every C library rounds alike; std::pow makes no such promise.
double shifted(double value, int decimals) { return value * number_in(fmt::format("1e{}", decimals)); }

double whole(double value, int decimals) { return std::round(shifted(value, decimals)); }

int steps_per_unit(Probe probe) { return info_of(probe.feature).steps_per_unit; }
int bound(Probe probe, const Field& field) { return info_of(probe.feature).bound(field.width, field.height); }

/// Score points for each whole step of the scaled weight, which makes up for features that count in halves.
int points_per_step(const TermSpec& spec) {
    return kHalves / (spec.curve.empty() ? steps_per_unit(spec.probe) : 1) /
           (spec.times ? steps_per_unit(*spec.times) : 1);
}

/// The most times that a term can add a point of its curve.
int most_items(Probe probe, const Field& field) { return is_itemised(probe.feature) ? bound(probe, field) : 1; }

double largest_magnitude(const TermSpec& spec, int decimals, const Field& field) {
    double largest = spec.curve.empty() ? std::abs(whole(spec.weight, decimals)) * bound(spec.probe, field) : 0;
    for (const double point : spec.curve) largest = std::max(largest, std::abs(whole(spec.weight * point, decimals)));
    if (!spec.curve.empty()) largest *= most_items(spec.probe, field);
    return largest * points_per_step(spec) * (spec.times ? bound(*spec.times, field) : 1);
}

double room_for(const ScorerSpec* other, int decimals) {
    return other == nullptr ? 0 : whole(other->largest, decimals) * kHalves;
}

bool fits(const std::vector<TermSpec>& specs, int decimals, const Field& field, const ScorerSpec* other) {
    double sum = room_for(other, decimals);
    for (const TermSpec& spec : specs) sum += largest_magnitude(spec, decimals, field);
    return sum < std::numeric_limits<Score>::max();
}

void check(Probe probe, const Field& field) {
    const int values = info_of(probe.feature).values(field.width);
    if (probe.column >= values) {
        throw InputError(fmt::format("the bot uses {}, but a field {} wide has only numbers 0 to {}; change --size",
                                     name_of(probe), field.width, values - 1));
    }
}

void check(const TermSpec& spec, const Field& field) {
    check(spec.probe, field);
    if (spec.times) check(*spec.times, field);
    for (const ConditionSpec& condition : spec.when) check(condition.probe, field);
    if (points_per_step(spec) == 0) {
        throw InputError(fmt::format("{0} times {0} is not exact; give it a curve instead", name_of(spec.probe)));
    }
}

Condition in_steps(const ConditionSpec& spec) {
    constexpr double kAboveAnyFeature = 30000;
    const auto steps = [&](double units) {
        return std::clamp(units * steps_per_unit(spec.probe), -1.0, kAboveAnyFeature);
    };
    return {spec.probe, static_cast<std::int16_t>(std::ceil(steps(spec.low))),
            static_cast<std::int16_t>(std::floor(steps(spec.high)))};
}

void round_in_place(TermSpec& spec, int decimals) {
    if (decimals_in(spec) <= decimals) return;
    spec.power.reset();
    for (double& point : spec.curve) point = rounded_to(spec.weight * point, decimals);
    spec.weight = spec.curve.empty() ? rounded_to(spec.weight, decimals) : 1;
}

}  // namespace

double number_in(const std::string& text) {
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

double rounded_to(double value, int decimals) {
    return number_in(fmt::format("{:.0f}e{}", whole(value, decimals), -decimals));
}

std::vector<double> PowerCurve::tabulate() const {
    constexpr double kLargestPoint = 1e15;
    const double unit = shifted(1, decimals);
    std::vector<double> curve;
    for (int i = 0; i < points; ++i) {
        const double point = a * std::pow(std::max(i - from, 0.0), p) + delta;
        curve.push_back(std::nearbyint(point * unit) / unit + 0.0);  // adding 0 turns -0 into 0
        if (!(std::abs(curve.back()) <= kLargestPoint)) {
            throw InputError(fmt::format("the curve passes {:.0e} at point {}; lower a, p or delta", kLargestPoint, i));
        }
    }
    return curve;
}

std::string name_of(Probe probe) {
    const FeatureInfo& info = info_of(probe.feature);
    return info.values(kMaxWidth) == 1 ? std::string(info.name) : fmt::format("{}[{}]", info.name, probe.column);
}

Scoring::Scaled Scoring::scale(std::vector<TermSpec> specs, const Field& field, const ScorerSpec* other) {
    int needed = other == nullptr ? 0 : other->decimals;
    for (TermSpec& spec : specs) {
        if (spec.power) spec.curve = spec.power->tabulate();
        check(spec, field);
        needed = std::max(needed, decimals_in(spec));
    }
    Scaled scaled{.specs = std::move(specs), .decimals = std::min(needed, kMostDecimals)};
    while (!fits(scaled.specs, scaled.decimals, field, other)) {
        if (--scaled.decimals < -kMostDecimals)
            throw InputError("the bot's weights are too large; scale them all down");
    }

    scaled.room = static_cast<Score>(room_for(other, scaled.decimals));
    scaled.rounded = other != nullptr && scaled.decimals < other->decimals;
    for (TermSpec& spec : scaled.specs) {
        const TermSpec written = spec;
        round_in_place(spec, scaled.decimals);
        scaled.rounded = scaled.rounded || spec != written;

        const auto points = [&](double value) {
            return static_cast<Score>(whole(value, scaled.decimals)) * points_per_step(spec);
        };
        std::vector<Score>& curve = scaled.curves.emplace_back();
        for (const double point : spec.curve) curve.push_back(points(spec.weight * point));
        // The last point serves every larger index, and items are priced a step of the curve at a time.
        while (is_itemised(spec.probe.feature) && curve.size() > 1 && curve.back() == curve.end()[-2]) curve.pop_back();
        std::vector<Condition>& when = scaled.conditions.emplace_back();
        for (const ConditionSpec& condition : spec.when) when.push_back(in_steps(condition));
        // The views stay valid: moving a vector leaves its elements where they are.
        scaled.terms.push_back({spec.probe, curve.empty() ? points(spec.weight) : 0, curve, spec.times, when});
    }
    return scaled;
}

Scoring::Scoring(std::vector<TermSpec> specs, Field field, Moment moment, const ScorerSpec* other)
    : scaled_(scale(std::move(specs), field, other)),
      sorted_terms_(scaled_.terms),
      term_table_(field, sorted_terms_, moment) {}

double Scoring::points_per_unit() const { return shifted(kHalves, scaled_.decimals); }

std::int64_t Scoring::below_any_path(int moves) const {
    // Lowest for the leaf's board and for each move, less the most that the moves before a death could have earned.
    std::int64_t lowest = -1 - std::int64_t{scaled_.room};
    for (const Term& term : scaled_.terms) {
        std::int64_t low = std::min(term.weight, 0) * std::int64_t{bound(term.probe, term_table_.field())};
        std::int64_t high = std::max(term.weight, 0) * std::int64_t{bound(term.probe, term_table_.field())};
        for (const std::int64_t point : term.curve) {
            low = std::min(low, point * most_items(term.probe, term_table_.field()));
            high = std::max(high, point * most_items(term.probe, term_table_.field()));
        }
        const int factor = term.times ? bound(*term.times, term_table_.field()) : 1;
        lowest += factor * (is_move_term(term) ? moves * (low - high) : low);
    }
    return lowest;
}

}  // namespace minolab
