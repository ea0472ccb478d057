#include "experiments/io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace minolab {
namespace {

constexpr std::size_t kLongestShown = 100;

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::pair<std::size_t, char> lookalike_at(std::string_view text) {
    static constexpr auto kLookalikes = std::to_array<std::pair<std::string_view, char>>({{"\u00A0", ' '},
                                                                                          {"\u2009", ' '},
                                                                                          {"\u200B", ' '},
                                                                                          {"\u202F", ' '},
                                                                                          {kByteOrderMark, ' '},
                                                                                          {"\u2013", '-'},
                                                                                          {"\u2212", '-'}});
    for (const auto& [fancy, plain] : kLookalikes) {
        if (text.starts_with(fancy)) return {fancy.size(), plain};
    }
    return {};
}

std::string without_lookalikes(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const auto [size, stands_for] = lookalike_at(text);
        plain += size > 0 ? stands_for : text[0];
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return plain;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

bool is_word(std::string_view text) {
    return lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kSpace);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts = parts_of(text, separators);
    for (std::string_view& part : parts) part = trim(part);
    return parts;
}

std::string in_quotes(std::string_view text) {
    std::string_view rest = text;
    while (!rest.empty() && text.size() - rest.size() < kLongestShown) take_character(rest);
    return fmt::format("\"{}{}\"", printable(text.substr(0, text.size() - rest.size())), rest.empty() ? "" : "...");
}

std::string canonical_name(std::string_view name) {
    std::string text = lower_case(name);
    std::ranges::replace(text, '-', '_');
    return text;
}

bool same_name(std::string_view a, std::string_view b) {
    return a.size() == b.size() && canonical_name(a) == canonical_name(b);
}

std::size_t find_name(std::string_view name, const std::vector<std::string>& names, std::string_view kind) {
    const auto found = std::ranges::find_if(names, [&](const std::string& one) { return same_name(one, name); });
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());

    const std::string start = canonical_name(name.substr(0, kLongestShown));
    const auto distance = [&](const std::string& one) { return edit_distance(start, canonical_name(one)); };
    const auto nearest = std::ranges::min_element(names, {}, distance);
    const bool is_near = nearest != names.end() && distance(*nearest) <= std::min<std::size_t>(2, name.size() / 2);
    throw InputError(fmt::format("unknown {} {}{}\nchoose from: {}", kind, in_quotes(name),
                                 is_near ? fmt::format("; did you mean {}?", *nearest) : "", join(names)));
}

std::string flag_named(std::string_view name) {
    std::string text = "--" + std::string(name);
    std::ranges::replace(text, '_', '-');
    return text;
}

}  // namespace minolab
