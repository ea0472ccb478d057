// A protocol of lines on standard input and output. Its state machine knows nothing of either.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace minolab {

/// What one line leads to.
struct Response {
    std::optional<std::string> reply{};
    std::vector<std::string> complaints{};  ///< Printable, and of bounded length.
    bool is_last = false;
};

/// Writes the greeting, if any, and then answers each line until the input or the output ends, a response is the last,
/// or a signal comes. Complaints go to stderr, as does one for each line over `longest_line` bytes.
void hold_dialogue(const std::optional<std::string>& greeting, std::size_t longest_line,
                   const std::function<Response(std::string_view line)>& hear);

}  // namespace minolab
