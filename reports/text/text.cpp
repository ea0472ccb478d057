#include "reports/text/text.hpp"

#include <algorithm>
#include <array>

namespace minolab::reports {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/// The bytes of the first character, or 0 if XML forbids it or it is not UTF-8.
std::size_t xml_character_size(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return lead >= ' ' || lead == '\n' || lead == '\t' ? 1 : 0;
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return 0;
    unsigned code = lead & 0x7FU >> size;
    for (const char byte : text.substr(1, size - 1)) {
        if (!continues_character(byte)) return 0;
        code = code << 6U | (byte & 0x3FU);
    }
    if (size == 3) return code >= 0x800 && (code < 0xD800 || code > 0xDFFF) && code < 0xFFFE ? size : 0;
    return size == 2 || (code >= 0x10000 && code <= 0x10FFFF) ? size : 0;
}

/// Where character number `count` starts.
std::size_t offset_of(std::string_view text, int count) {
    std::size_t at = 0;
    for (; at < text.size(); ++at) {
        if (!continues_character(text[at]) && count-- == 0) break;
    }
    return at;
}

}  // namespace

std::string with_power_of_ten(double magnitude, int digits) {
    constexpr std::array<std::string_view, 10> kRaised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const std::vector<std::string> parts = split(fmt::format("{:.{}e}", magnitude, digits - 1), 'e');
    const double mantissa = std::stod(parts[0]);
    std::string text = mantissa == 1 ? "10" : fmt::format("{:g}×10", mantissa);
    for (const char digit : std::to_string(std::stoi(parts[1]))) text += digit == '-' ? "⁻" : kRaised[digit - '0'];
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
    for (auto at = std::min(text.find('.'), text.size()); at > 3; at -= 3) text.insert(at - 3, ",");
    return text;
}

std::string abbreviated(double value, int digits) {
    constexpr std::array<std::pair<double, const char*>, 4> kUnits = {
        {{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}};
    for (const auto& [size, letter] : kUnits) {
        if (std::abs(value) >= size && std::abs(value) < 1000 * size) return readable(value / size, digits) + letter;
    }
    return readable(value, digits);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

int length_of(std::string_view text) {
    return static_cast<int>(text.size() - std::ranges::count_if(text, continues_character));
}

std::string shortened(std::string_view text, int length) {
    const int actual = length_of(text);
    if (actual <= length) return std::string(text);
    return fmt::format("{}…{}", text.substr(0, offset_of(text, length / 2)),
                       text.substr(offset_of(text, actual - (length - 1) / 2)));
}

std::string escaped(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t size = xml_character_size(text);
        switch (text[0]) {
            case '&': safe += "&amp;"; break;
            case '<': safe += "&lt;"; break;
            case '>': safe += "&gt;"; break;
            case '"': safe += "&quot;"; break;
            case '\'': safe += "&#39;"; break;
            default: safe += size == 0 ? "\uFFFD" : text.substr(0, size);
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return safe;
}

std::string csv_field(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    const bool is_formula = first != std::string_view::npos && text.find_first_of("=+-@\t\r\n") == first;
    std::string field = is_formula ? "\"'" : "\"";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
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
    return joined(quoted, " ");
}

}  // namespace minolab::reports
