#include "experiments/formats/rules_file.hpp"

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/formats/movement_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/io/fields.hpp"
#include "kernels/feature.hpp"

namespace minolab {
namespace {

constexpr int kLargestNumber = 1'000'000;

void award_fields(Fields& fields, Award& award) {
    constexpr std::array kClearKeys = {"clears", "mini_spin", "full_spin"};  // in the order of Spin
    constexpr std::size_t kLongestComboTable = 100;
    for (std::size_t spin = 0; spin < kClearKeys.size(); ++spin) {
        // Where a spin has no number of its own, it earns what the plain clear does.
        if (fields.is_reading()) award.clears[spin] = award.clears[0];
        fields.add(kClearKeys[spin], award.clears[spin], spin == 0 ? award.clears[0].size() : 1, 0, kLargestFact);
    }
    if (const auto combo = fields.find("combo"))
        award.combo.resize(std::clamp<std::size_t>(combo->elements().size(), 1, kLongestComboTable));
    fields.add("combo", award.combo, 1, 0, kLargestFact);
    fields.add("combo_step", award.combo_step, 0, kLargestFact);
    fields.add("back_to_back", award.back_to_back, 0, kLargestFact);
    if (const auto perfect = fields.find("perfect_clear")) award.perfect_clear = read_int(*perfect, 0, kLargestFact);
    fields.json["perfect_clear"] = or_null(award.perfect_clear);
}

void timing_fields(Fields& fields, Timing& timing) {
    fields.add("top_level", timing.top_level, 1, kLargestNumber);
    fields.add("level_gain", timing.level_gain, timing.level_gain.size(), 0, kLargestNumber);
    fields.add("spawn_delay", timing.spawn_delay, 2, 0, kLargestNumber);
    fields.add("lock_delay", timing.lock_delay, 2, 0, kLargestNumber);
    fields.add("clear_delay", timing.clear_delay, 2, 0, kLargestNumber);
    fields.add("gravity", timing.gravity, 2, 0, kLargestNumber);
}

void time_bank_fields(Fields& fields, TimeBank& bank) {
    constexpr int kLongestBank = 1'000'000'000;
    fields.add("most", bank.most, 1, kLongestBank);
    fields.add("per_move", bank.per_move, 0, kLongestBank);
    fields.add("time_outs", bank.time_outs, 1, kLongestBank);
}

constexpr int kMostSpecials = 1000;

void special_odds_fields(Fields& fields, SpecialRules& specials) {
    if (fields.is_reading()) specials.odds = {};
    for (int i = 0; i < kSpecialCount; ++i) fields.add({kSpecialLetters[i]}, specials.odds[i], 0, kMostSpecials);
    fields.refuse_if(std::ranges::max(specials.odds) == 0, "all are 0; for no specials, set specials_added = 0");
}

void special_rules_fields(Fields& fields, SpecialRules& specials) {
    fields.add("lines_per_special", specials.lines_per_special, 1, kMostSpecials);
    fields.add("specials_added", specials.specials_added, 0, kMostSpecials);
    fields.add("capacity", specials.capacity, 0, kMostSpecials);
    fields.add("odds", specials, special_odds_fields);
}

void versus_fields(Fields& fields, VersusRules& rules) {
    fields.add("same_pieces", rules.same_pieces);
    fields.add("target", rules.target, {"random", "next", "all"});
    fields.add("entering_rows", rules.entering_rows, 0, kMaxHeight);
    fields.add("holes", rules.holes, {"one", "two-then-one"});
    fields.add("messiness", rules.messiness, 0, 100);
    fields.add("most_inputs", rules.most_inputs, 0, 1000);
    fields.add("time_bank", rules.time_bank, time_bank_fields);
    fields.add("specials", rules.specials, special_rules_fields);
    fields.refuse_if(rules.holes == HoleRule::TwoThenOne && rules.entering_rows > 0,
                     "holes = \"two-then-one\" counts each sender's rows, so they cannot wait; set entering_rows = 0");
    fields.refuse_if(rules.specials && (rules.holes != HoleRule::One || rules.messiness != 100),
                     "with specials, each garbage row has one hole of its own; remove holes and messiness");
}

void oddities_fields(Fields& fields, Oddities& oddities) {
    fields.add("spare_word_spin", oddities.spare_word_spin);
    fields.add("skip_perfect_clear", oddities.skip_perfect_clear);
    fields.add("winner_slot", oddities.winner_slot);
}

/// All but the name and the settings.
void rules_fields(Fields& fields, Rules& rules) {
    if (const auto first = fields.find("first_pieces")) {
        rules.first_pieces = {};
        for (const Piece piece : first->parse_with(parse_queue)) rules.first_pieces.add(piece);
    }
    std::string first_pieces;
    for (const Piece piece : rules.first_pieces) first_pieces += letter_of(piece);
    fields.json["first_pieces"] = first_pieces;
    fields.add("moves", rules.moves, move_set_names());
    fields.add("combo", rules.combo, {"none", "every-clear", "clears-with-points"});
    fields.add("points_per_attack", rules.points_per_attack, 0, kLargestNumber);
    fields.add("perft_spins", rules.perft_spins);
    fields.add("movement", rules, movement_fields);
    for (const auto& [key, award] :
         {std::pair{"attack", &rules.attack}, {"points", &rules.points}, {"skips", &rules.skips}}) {
        fields.add(key, *award, award_fields);
        if (*award == Award{}) fields.json[key] = nullptr;
    }
    fields.add("timing", rules.timing, timing_fields);
    fields.add("versus", rules.versus, versus_fields);
    fields.add("oddities", rules.oddities, oddities_fields);
}

}  // namespace

Rules load_rules(const std::string& name_or_path) {
    const SourceFile file = find_source(name_or_path, builtin_rules(), "rule set");
    const Node document = Node::from_toml(file.text, file.path);
    if (document.members().empty())
        document.fail("the file sets nothing; `minolab info --rules classic` prints one to copy");
    return read_rules(document, file.stem());
}

Rules read_rules(const Node& document, const std::string& default_name) {
    Rules rules;
    Fields fields(document, names_of(rule_settings()));
    const std::optional<Node> name = fields.find("name");
    rules.name = name ? name->string() : default_name;
    apply_table(rule_settings(), document, rules);
    fields.go_through(rules_fields, rules);
    return rules;
}

Json rules_json(const Rules& rules) {
    Rules copy = rules;
    Json json = {{"name", rules.name}};
    json.update(settings_json(rules));
    json.update(Fields().go_through(rules_fields, copy));
    return json;
}

}  // namespace minolab
