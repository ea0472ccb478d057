#include "experiments/formats/special_policy_file.hpp"

#include <fmt/format.h>

#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

using Aim = SpecialPolicy::Aim;

void aim_field(Fields& fields, const std::string& key, Aim aim, SpecialPolicy& policy) {
    if (const auto given = fields.find(key)) {
        for (const char letter : lower_case(given->string())) {
            const std::size_t special = kSpecialLetters.find(letter);
            if (special == std::string_view::npos)
                given->fail(fmt::format("{} is no special; they are {}", in_quotes({&letter, 1}), kSpecialLetters));
            if (policy.aims[special] != Aim::Discard) given->fail(fmt::format("{} is given twice; keep one", letter));
            policy.aims[special] = aim;
        }
    }
    std::string letters;
    for (int special = 0; special < kSpecialCount; ++special) {
        if (policy.aims[special] == aim) letters += kSpecialLetters[special];
    }
    fields.json[key] = letters;
}

void special_policy_fields(Fields& fields, SpecialPolicy& policy) {
    if (const auto chance = fields.find("chance"))
        policy.chance = chance->parse_with([](std::string_view text) { return parse_number(text, 0, 1); });
    fields.json["chance"] = policy.chance;
    fields.add("otherwise", policy.keeps_unused, {"discard", "wait"});
    fields.add("ties", policy.ties_to_last, {"first", "last"});
    aim_field(fields, "on_self", Aim::Self, policy);
    aim_field(fields, "on_worst", Aim::Worst, policy);
    aim_field(fields, "on_better", Aim::Better, policy);
}

}  // namespace

SpecialPolicy read_special_policy(const Node& table) {
    SpecialPolicy policy;
    Fields(table).go_through(special_policy_fields, policy);
    return policy;
}

Json special_policy_json(SpecialPolicy policy) { return Fields().go_through(special_policy_fields, policy); }

}  // namespace minolab
