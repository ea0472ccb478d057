#include "experiments/io/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "experiments/io/text.hpp"

namespace minolab {
namespace {

struct Unit {
    std::string_view name;
    double size;
};

template <class Number>
std::optional<Number> read_whole_text(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

/// The first unit that the text ends with applies.
std::optional<double> read_with_unit(std::string_view text, std::initializer_list<Unit> units) {
    for (const Unit& unit : units) {
        if (!text.ends_with(unit.name)) continue;
        const auto number = read_whole_text<double>(trim(text.substr(0, text.size() - unit.name.size())));
        // Dividing by 1000 gives the nearest double to 0.05 s; multiplying by 0.001 need not.
        if (number) return unit.size < 1 ? *number / std::round(1 / unit.size) : *number * unit.size;
    }
    return read_whole_text<double>(text);
}

/// A comma only ever groups thousands, so that 1,5 is never taken for 15.
bool commas_group_thousands(std::string_view text) {
    const std::vector<std::string_view> groups = split(text, ",");
    return groups.size() == 1 ||
           (!groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
            std::all_of(groups.begin() + 1, groups.end(), [](std::string_view group) { return group.size() == 3; }));
}

/// 5.000 is five thousand to half the world.
bool point_may_group_thousands(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ".");
    return parts.size() == 2 && parts[0].size() <= 3 && parts[1] == "000";
}

std::string_view comma_advice(std::string_view text, std::string_view otherwise) {
    return text.find(',') != std::string_view::npos ? "write a decimal point, not a comma" : otherwise;
}

std::optional<std::uint64_t> read_count(std::string_view text) {
    if (!commas_group_thousands(text)) return std::nullopt;
    std::string digits = lower_case(trim(text));
    std::erase_if(digits, [](char c) { return c == '_' || c == ','; });
    if (const auto exact = read_whole_text<std::uint64_t>(digits)) return exact;
    const auto value = read_with_unit(digits, {{"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"b", 1e9}, {"t", 1e12}});
    if (!value || *value < 0 || *value >= 0x1p64 || std::abs(*value - std::round(*value)) > 1e-15 * *value) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(std::round(*value));
}

std::string three_digits(double value) {
    if (std::abs(value) >= 999.5)
        return fmt::format("{}{}", value < 0 ? "-" : "", with_commas(std::llround(std::abs(value))));
    return fmt::format("{:.3g}", value);
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t low, std::uint64_t high) {
    if (point_may_group_thousands(text)) {
        throw InputError(
            fmt::format("the point in {} could mark decimals or thousands; leave it out", in_quotes(text)));
    }
    const std::optional<std::uint64_t> count = read_count(text);
    if (count && *count >= low && *count <= high) return *count;
    const std::string forms = high > 100'000 ? ", written like 1000000, 1,000,000, 1e6 or 1M" : "";
    const std::string range =
        high == kLargestCount ? fmt::format("{} to 1e18", low) : fmt::format("{} to {}", low, high);
    throw InputError(fmt::format("{} is not a whole number from {}{}{}", in_quotes(text), range, forms,
                                 commas_group_thousands(text) ? "" : "; a comma may only group thousands"));
}

int parse_int(std::string_view text, int low, int high) { return static_cast<int>(parse_count(text, low, high)); }

double parse_number(std::string_view text) {
    if (const auto number = read_whole_text<double>(trim(without_lookalikes(text)))) return *number;
    throw InputError(
        fmt::format("{} is not a finite number; {}", in_quotes(text), comma_advice(text, "write one like -4 or 0.25")));
}

double parse_number(std::string_view text, double low, double high) {
    const double number = parse_number(text);
    if (number < low || number > high) throw InputError(fmt::format("{} is not from {} to {}", number, low, high));
    return number;
}

double parse_seconds(std::string_view text) {
    constexpr double kTenYears = 3.2e8;
    const auto seconds =
        read_with_unit(lower_case(trim(text)),
                       {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}, {"d", 86400}});
    if (seconds && *seconds > 0 && *seconds < kTenYears) return *seconds;
    throw InputError(fmt::format("{} is not a time above 0 and under ten years; {}", in_quotes(text),
                                 comma_advice(text, "write one like 50ms, 30s, 5m or 8h")));
}

std::string with_commas(std::uint64_t count) { return grouped_in_thousands(std::to_string(count)); }

std::string brief(double value) {
    constexpr std::array kUnits = {Unit{"P", 1e15}, Unit{"T", 1e12}, Unit{"G", 1e9}, Unit{"M", 1e6}};
    if (!(std::abs(value) < 1e18)) return fmt::format("{:.2e}", value);
    for (const Unit& unit : kUnits) {
        if (std::abs(value) >= 0.9995 * unit.size)
            return fmt::format("{} {}", three_digits(value / unit.size), unit.name);
    }
    return three_digits(value);
}

std::string brief_time(double seconds) {
    constexpr std::array kUnits = {Unit{"years", 31'557'600}, Unit{"days", 86400}, Unit{"h", 3600}, Unit{"min", 60}};
    for (const Unit& unit : kUnits) {
        if (seconds >= 2 * unit.size) return fmt::format("{} {}", brief(seconds / unit.size), unit.name);
    }
    for (const Unit& unit : {Unit{"s", 1}, Unit{"ms", 1e-3}, Unit{"us", 1e-6}}) {
        if (seconds >= 0.9995 * unit.size) return fmt::format("{} {}", three_digits(seconds / unit.size), unit.name);
    }
    return three_digits(seconds * 1e9) + " ns";
}

}  // namespace minolab
