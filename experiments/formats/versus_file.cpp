#include "experiments/formats/versus_file.hpp"

#include <nlohmann/json.hpp>

#include "experiments/io/table_reader.hpp"

namespace minolab {
namespace {

constexpr int kLongestBank = 1'000'000'000;
constexpr int kMostSpecials = 1000;

constexpr std::array kOddities = {std::pair{"spare_word_spin", &Oddities::spare_word_spin},
                                  std::pair{"skip_perfect_clear", &Oddities::skip_perfect_clear},
                                  std::pair{"winner_slot", &Oddities::winner_slot}};

std::vector<std::string> targeting_names() { return {"random", "next", "all"}; }
std::vector<std::string> hole_rule_names() { return {"one", "two-then-one"}; }

TimeBank read_time_bank(const Node& table) {
    TimeBank bank;
    TableReader reader(table);
    reader.read("most", bank.most, 1, kLongestBank);
    reader.read("per_move", bank.per_move, 0, kLongestBank);
    reader.read("time_outs", bank.time_outs, 1, kLongestBank);
    reader.refuse_other_keys();
    return bank;
}

SpecialRules read_specials(const Node& table) {
    SpecialRules specials;
    TableReader reader(table);
    reader.read("lines_per_special", specials.lines_per_special, 1, kMostSpecials);
    reader.read("specials_added", specials.specials_added, 0, kMostSpecials);
    reader.read("capacity", specials.capacity, 0, kMostSpecials);
    if (const auto odds = reader.find("odds")) {
        specials.odds = {};
        TableReader letters(*odds);
        for (int i = 0; i < kSpecialCount; ++i) letters.read({kSpecialLetters[i]}, specials.odds[i], 0, kMostSpecials);
        letters.refuse_other_keys();
        if (std::ranges::max(specials.odds) == 0) odds->fail("all are 0; for no specials, set specials_added = 0");
    }
    reader.refuse_other_keys();
    return specials;
}

}  // namespace

VersusRules read_versus(const Node& table) {
    VersusRules rules;
    TableReader reader(table);
    reader.read("same_pieces", rules.same_pieces);
    reader.read("target", rules.target, targeting_names());
    reader.read("entering_rows", rules.entering_rows, 0, kMaxHeight);
    reader.read("holes", rules.holes, hole_rule_names());
    reader.read("messiness", rules.messiness, 0, 100);
    reader.read("most_inputs", rules.most_inputs, 0, 1000);
    if (const auto bank = reader.find("time_bank")) rules.time_bank = read_time_bank(*bank);
    if (const auto specials = reader.find("specials")) rules.specials = read_specials(*specials);
    reader.refuse_other_keys();
    if (rules.holes == HoleRule::TwoThenOne && rules.entering_rows > 0) {
        table.fail("holes = \"two-then-one\" counts each sender's rows, so they cannot wait; set entering_rows = 0");
    }
    if (rules.specials && (rules.holes != HoleRule::One || rules.messiness != 100)) {
        table.fail("with specials, each garbage row has one hole of its own; remove holes and messiness");
    }
    return rules;
}

Json versus_json(const VersusRules& rules) {
    Json json;
    json["same_pieces"] = rules.same_pieces;
    json["target"] = targeting_names()[static_cast<int>(rules.target)];
    json["entering_rows"] = rules.entering_rows;
    json["holes"] = hole_rule_names()[static_cast<int>(rules.holes)];
    json["messiness"] = rules.messiness;
    json["most_inputs"] = rules.most_inputs;
    if (Json& bank = json["time_bank"]; rules.time_bank) {
        bank["most"] = rules.time_bank->most;
        bank["per_move"] = rules.time_bank->per_move;
        bank["time_outs"] = rules.time_bank->time_outs;
    }
    if (Json& specials = json["specials"]; rules.specials) {
        specials["lines_per_special"] = rules.specials->lines_per_special;
        specials["specials_added"] = rules.specials->specials_added;
        specials["capacity"] = rules.specials->capacity;
        for (int i = 0; i < kSpecialCount; ++i)
            specials["odds"][std::string{kSpecialLetters[i]}] = rules.specials->odds[i];
    }
    return json;
}

Oddities read_oddities(const Node& table) {
    Oddities oddities;
    TableReader reader(table);
    for (const auto& [key, oddity] : kOddities) reader.read(key, oddities.*oddity);
    reader.refuse_other_keys();
    return oddities;
}

Json oddities_json(const Oddities& oddities) {
    Json json;
    for (const auto& [key, oddity] : kOddities) json[key] = oddities.*oddity;
    return json;
}

}  // namespace minolab
