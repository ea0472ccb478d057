// Small tools for text that people wrote, and for telling them what is wrong with it.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reports/text/strings.hpp"
#include "search/base/error.hpp"

namespace minolab {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Text from a web page or a word processor, with its no-break spaces, minus signs and byte-order marks made plain.
std::string without_lookalikes(std::string_view text);
/// If the text begins with one of those, its length and what it stands for. Otherwise 0.
std::pair<std::size_t, char> lookalike_at(std::string_view text);

std::string lower_case(std::string_view text);
/// Whether it has only ASCII letters, digits and _.
bool is_word(std::string_view text);
std::string_view trim(std::string_view text);
/// Splits at each of the separators and trims the parts. Empty parts are kept.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Printable, cut to a readable length and in double quotes.
std::string in_quotes(std::string_view text);

/// Names ignore letter case, and take - and _ alike.
std::string canonical_name(std::string_view name);
bool same_name(std::string_view a, std::string_view b);

/// Such as --move-time, for move_time.
std::string flag_named(std::string_view name);

/// The index of `name` among `names`. The error lists them, and says which is nearest.
std::size_t find_name(std::string_view name, const std::vector<std::string>& names, std::string_view kind);

/// Runs `read`, and puts `place` in front of any InputError that it throws.
template <class Function>
auto at_place(std::string_view place, Function read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw InputError(std::string(place) + ": " + error.what());
    }
}

}  // namespace minolab
