// Splitting, joining and walking UTF-8 text, for reports and commands alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace minolab {

/// Splits at each of the separators. Empty parts are kept.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// 1234567.5 as 1,234,567.5
std::string grouped_in_thousands(std::string digits);

struct Character {
    std::string_view bytes;
    char32_t code;  ///< 0 for a byte that is not UTF-8.
};

/// Removes the first character of a text that is not empty.
Character take_character(std::string_view& text);

/// With a ? for each control character but those `kept`, and each byte that is not UTF-8. It cannot drive a terminal.
std::string printable(std::string_view text, std::string_view kept = {});
inline std::string printable_lines(std::string_view text) { return printable(text, "\n\t"); }

}  // namespace minolab
