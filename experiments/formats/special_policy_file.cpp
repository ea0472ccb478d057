#include "experiments/formats/special_policy_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/io/numbers.hpp"
#include "experiments/io/table_reader.hpp"

namespace minolab {
namespace {

using Aim = SpecialPolicy::Aim;

constexpr std::array kAimKeys = {std::pair{"on_self", Aim::Self}, std::pair{"on_worst", Aim::Worst},
                                 std::pair{"on_better", Aim::Better}};

}  // namespace

SpecialPolicy read_special_policy(const Node& table) {
    SpecialPolicy policy;
    TableReader reader(table);
    for (const auto& [key, aim] : kAimKeys) {
        const std::optional<Node> letters = reader.find(key);
        if (!letters) continue;
        for (const char letter : lower_case(letters->string())) {
            const std::size_t special = kSpecialLetters.find(letter);
            if (special == std::string_view::npos) {
                letters->fail(fmt::format("{} is no special; they are {}", in_quotes({&letter, 1}), kSpecialLetters));
            }
            if (policy.aims[special] != Aim::Discard) letters->fail(fmt::format("{} is given twice; keep one", letter));
            policy.aims[special] = aim;
        }
    }
    if (const auto chance = reader.find("chance")) {
        policy.chance = chance->parse_with([](std::string_view text) { return parse_number(text, 0, 1); });
    }
    reader.read("otherwise", policy.keeps_unused, {"discard", "wait"});
    reader.read("ties", policy.ties_to_last, {"first", "last"});
    reader.refuse_other_keys();
    return policy;
}

Json special_policy_json(const SpecialPolicy& policy) {
    Json json = {{"chance", policy.chance},
                 {"otherwise", policy.keeps_unused ? "wait" : "discard"},
                 {"ties", policy.ties_to_last ? "last" : "first"}};
    for (const auto& [key, aim] : kAimKeys) {
        std::string letters;
        for (int special = 0; special < kSpecialCount; ++special) {
            if (policy.aims[special] == aim) letters += kSpecialLetters[special];
        }
        json[key] = letters;
    }
    return json;
}

}  // namespace minolab
