#include "reports/text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace minolab {

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t first = 0; first <= text.size(); first += parts.back().size() + 1)
        parts.push_back(text.substr(first, text.find_first_of(separators, first) - first));
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string grouped_in_thousands(std::string digits) {
    for (auto at = std::min(digits.find('.'), digits.size()); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
    return digits;
}

Character take_character(std::string_view& text) {
    namespace utf = boost::locale::utf;
    auto end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const Character first =
        utf::is_valid_codepoint(code) ? Character{{text.begin(), end}, code} : Character{text.substr(0, 1), 0};
    text.remove_prefix(first.bytes.size());
    return first;
}

std::string printable(std::string_view text, std::string_view kept) {
    std::string shown;
    while (!text.empty()) {
        const auto [bytes, code] = take_character(text);
        const bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0);
        shown += is_control && kept.find(bytes) == std::string_view::npos ? "?" : bytes;
    }
    return shown;
}

}  // namespace minolab
