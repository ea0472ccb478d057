#include <fmt/format.h>

#include "experiments/io/text.hpp"
#include "experiments/live/screen/window.hpp"

namespace minolab::screen {
namespace {

constexpr std::array kKeyedInputs = {Input::Left,     Input::Right, Input::Clockwise, Input::Anticlockwise,
                                     Input::HardDrop, Input::Down,  Input::Hold};

const std::vector<std::string>& action_names() {
    static const std::vector<std::string> names = {"left", "right", "turn", "turn-back", "drop", "down", "hold"};
    return names;
}

}  // namespace

Keys parse_keys(std::string_view text) {
    Keys keys;
    for (const std::string_view pair : split(text, ",")) {
        if (pair.empty()) continue;
        const std::vector<std::string_view> sides = split(pair, "=");
        if (sides.size() != 2 || sides[1].empty()) {
            throw InputError(
                fmt::format("{} is not ACTION=KEY, such as turn=Up; write a comma as comma", in_quotes(pair)));
        }
        const std::size_t action = find_name(sides[0], action_names(), "action");
        for (const auto& taken : keys) {
            if (same_name(taken.second, sides[1]))
                throw InputError(fmt::format("the key {} is given twice", in_quotes(sides[1])));
        }
        if (!keys.emplace(kKeyedInputs[action], sides[1]).second)
            throw InputError(fmt::format("{} is given twice; keep one", action_names()[action]));
    }
    if (!keys.contains(Input::Left) || !keys.contains(Input::Right) ||
        (!keys.contains(Input::Clockwise) && !keys.contains(Input::Anticlockwise))) {
        throw InputError("it needs left, right and turn at least, as in left=Left,right=Right,turn=Up,drop=space");
    }
    return keys;
}

std::string keys_text(const Keys& keys) {
    std::vector<std::string> pairs;
    for (std::size_t i = 0; i < kKeyedInputs.size(); ++i) {
        if (keys.contains(kKeyedInputs[i])) pairs.push_back(action_names()[i] + "=" + keys.at(kKeyedInputs[i]));
    }
    return join(pairs, ",");
}

}  // namespace minolab::screen
