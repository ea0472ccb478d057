#include "reports/text/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace minolab::reports {
namespace {

/// What follows the first `count` characters.
std::string_view after_characters(std::string_view text, int count) {
    for (; count > 0; --count) take_character(text);
    return text;
}

}  // namespace

std::string with_power_of_ten(double magnitude, int digits) {
    constexpr std::array<std::string_view, 10> kRaised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const std::string written = fmt::format("{:.{}e}", magnitude, digits - 1);
    const char* const mark = &written[written.find('e')];
    double mantissa = 0;
    int exponent = 0;
    std::from_chars(written.data(), mark, mantissa);
    std::from_chars(mark + (mark[1] == '+' ? 2 : 1), written.data() + written.size(), exponent);
    std::string text = mantissa == 1 ? "10" : fmt::format("{:g}×10", mantissa);
    for (const char digit : std::to_string(exponent)) text += digit == '-' ? "⁻" : kRaised[digit - '0'];
    return text;
}

std::string readable(double value, int digits) {
    if (!is_known(value)) return "–";
    if (value == 0) return "0";
    if (value < 0) return "−" + readable(-value, digits);
    if (value < 1e-4 || value >= 1e15) return with_power_of_ten(value, digits);
    const int decimals = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(value))));
    std::string text = fmt::format("{:.{}f}", value, decimals);
    if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return grouped_in_thousands(text);
}

std::string abbreviated(double value, int digits) {
    constexpr std::array<std::pair<double, const char*>, 5> kUnits = {
        {{1e15, "P"}, {1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}};
    for (const auto& [size, letter] : kUnits) {
        if (std::abs(value) >= size && std::abs(value) < 1000 * size) return readable(value / size, digits) + letter;
    }
    return readable(value, digits);
}

std::string readable_time(double seconds) {
    constexpr std::array<std::pair<double, const char*>, 3> kUnits = {{{86400, " days"}, {3600, " h"}, {60, " min"}}};
    for (const auto& [size, name] : kUnits) {
        if (seconds >= 2 * size) return readable(seconds / size) + name;
    }
    return readable(seconds) + " s";
}

std::string way_to_target(double fraction, double seconds_left) {
    return fmt::format("{}% of its target, with about {} left",
                       fraction < 0.01 ? "under 1" : readable(std::floor(100 * fraction)), readable_time(seconds_left));
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts = parts_of(text, {&separator, 1});
    if (parts.back().empty()) parts.pop_back();
    return {parts.begin(), parts.end()};
}

int length_of(std::string_view text) {
    int length = 0;
    for (; !text.empty(); ++length) take_character(text);
    return length;
}

std::string shortened(std::string_view text, int length) {
    const int actual = length_of(text);
    if (actual <= length) return std::string(text);
    return fmt::format("{}…{}", text.substr(0, text.size() - after_characters(text, length / 2).size()),
                       after_characters(text, actual - (length - 1) / 2));
}

std::string escaped(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const auto [bytes, code] = take_character(text);
        const bool is_xml = (code >= ' ' && code != 0xFFFE && code != 0xFFFF) || code == '\n' || code == '\t';
        switch (code) {
            case '&': safe += "&amp;"; break;
            case '<': safe += "&lt;"; break;
            case '>': safe += "&gt;"; break;
            case '"': safe += "&quot;"; break;
            case '\'': safe += "&#39;"; break;
            default: safe += is_xml ? bytes : "\uFFFD";
        }
    }
    return safe;
}

std::string csv_field(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    const bool is_formula = first != std::string_view::npos && text.find_first_of("=+-@\t\r\n") == first;
    std::string field = is_formula ? "\"'" : "\"";
    for (const char letter : printable_lines(text)) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

std::string shell_line(const std::vector<std::string>& words) {
    constexpr std::string_view kPlain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@%";
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        std::string inside;
        for (const char letter : word) inside += letter == '\'' ? "'\\''" : std::string(1, letter);
        const bool is_plain = !word.empty() && word.find_first_not_of(kPlain) == std::string::npos;
        quoted.push_back(is_plain ? word : fmt::format("'{}'", inside));
    }
    return join(quoted, " ");
}

}  // namespace minolab::reports
