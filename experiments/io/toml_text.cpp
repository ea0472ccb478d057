#include "experiments/io/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/io/files.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

/// The length of the comment, string, bare word or lone character that the text begins with.
std::size_t token_length(std::string_view text) {
    const auto up_to = [&](std::size_t end) { return std::clamp<std::size_t>(end, 1, text.size()); };
    const char quote = text[0];
    if (quote == '#') return up_to(text.find('\n'));
    if (quote != '"' && quote != '\'') {
        return up_to(text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"));
    }
    const std::string fence(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
    for (std::size_t i = fence.size(); i < text.size(); ++i) {
        if (quote == '"' && text[i] == '\\') {
            ++i;
        } else if (text.substr(i).starts_with(fence)) {
            return fence.size() == 1 ? i + 1 : up_to(text.find_first_not_of(quote, i));
        }
    }
    return text.size();
}

}  // namespace

std::string strict_toml(std::string_view text, const std::string& source) {
    std::string strict;
    try {
        if (text.size() > kLargestInput)
            throw InputError(fmt::format("it is over the limit of {} MiB", kLargestInput >> 20U));
        for (std::size_t brackets = 0, dots = 0; !text.empty();) {
            if (text.starts_with("“") || text.starts_with("‘"))
                throw InputError("this quote is curly; write a straight one, \"");
            const auto [size, plain] = lookalike_at(text);
            const std::string_view token = text.substr(0, size > 0 ? size : token_length(text));
            text.remove_prefix(token.size());
            const char c = token[0];
            if (c == '[' || c == '{') ++brackets;
            if ((c == ']' || c == '}') && brackets > 0) --brackets;
            if (c == '.') ++dots;
            if (brackets + dots > kDeepestNesting)
                throw InputError(fmt::format("this is nested deeper than the limit of {}", kDeepestNesting));
            if (c == '=' || c == ',' || c == '\n') dots = 0;
            if (size > 0) {
                strict += plain;
            } else if (same_name(token, "true") || same_name(token, "false")) {
                strict += lower_case(token);
            } else if (c != '#') {
                strict += token;
            }
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}:{}: {}", source, std::ranges::count(strict, '\n') + 1, error.what()));
    }
    return strict;
}

}  // namespace minolab
