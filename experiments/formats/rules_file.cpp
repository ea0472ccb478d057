#include "experiments/formats/rules_file.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/formats/movement_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/formats/versus_file.hpp"
#include "experiments/io/table_reader.hpp"
#include "kernels/feature.hpp"

namespace minolab {
namespace {

constexpr int kLargestNumber = 1'000'000;
constexpr std::size_t kLongestComboTable = 100;

/// In the order of Spin.
constexpr std::array kClearKeys = {"clears", "mini_spin", "full_spin"};
constexpr std::array kAwards = {std::pair{"attack", &Rules::attack}, std::pair{"points", &Rules::points},
                                std::pair{"skips", &Rules::skips}};
constexpr std::array kRamps = {std::pair{"spawn_delay", &Timing::spawn_delay},
                               std::pair{"lock_delay", &Timing::lock_delay},
                               std::pair{"clear_delay", &Timing::clear_delay}, std::pair{"gravity", &Timing::gravity}};

std::vector<std::string> combo_rule_names() { return {"none", "every-clear", "clears-with-points"}; }

Award read_award(const Node& table) {
    Award award;
    TableReader reader(table);
    // Where a spin has no number of its own, it earns what the plain clear does.
    for (std::size_t spin = 0; spin < kClearKeys.size(); ++spin) {
        award.clears[spin] = award.clears[0];
        reader.read(kClearKeys[spin], award.clears[spin], spin == 0 ? award.clears[0].size() : 1, 0, kLargestFact);
    }
    if (const auto combo = reader.find("combo")) {
        award.combo.resize(std::clamp<std::size_t>(combo->elements().size(), 1, kLongestComboTable));
        TableReader(table).read("combo", award.combo, 1, 0, kLargestFact);
    }
    reader.read("combo_step", award.combo_step, 0, kLargestFact);
    reader.read("back_to_back", award.back_to_back, 0, kLargestFact);
    if (const auto perfect = reader.find("perfect_clear")) award.perfect_clear = read_int(*perfect, 0, kLargestFact);
    reader.refuse_other_keys();
    return award;
}

Json award_json(const Award& award) {
    Json json;
    for (std::size_t spin = 0; spin < kClearKeys.size(); ++spin) json[kClearKeys[spin]] = award.clears[spin];
    json["combo"] = award.combo;
    json["combo_step"] = award.combo_step;
    json["back_to_back"] = award.back_to_back;
    json["perfect_clear"] = award.perfect_clear ? Json(*award.perfect_clear) : Json();
    return json;
}

Timing read_timing(const Node& table) {
    Timing timing;
    TableReader reader(table);
    reader.read("top_level", timing.top_level, 1, kLargestNumber);
    reader.read("level_gain", timing.level_gain, timing.level_gain.size(), 0, kLargestNumber);
    for (const auto& [key, ramp] : kRamps) reader.read(key, timing.*ramp, 2, 0, kLargestNumber);
    reader.refuse_other_keys();
    return timing;
}

Json timing_json(const Timing& timing) {
    Json json = {{"top_level", timing.top_level}, {"level_gain", timing.level_gain}};
    for (const auto& [key, ramp] : kRamps) json[key] = timing.*ramp;
    return json;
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
    TableReader reader(document, names_of(rule_settings()));
    const std::optional<Node> name = reader.find("name");
    rules.name = name ? name->string() : default_name;
    apply_table(rule_settings(), document, rules);
    if (const auto first = reader.find("first_pieces")) {
        rules.first_pieces = {};
        for (const Piece piece : first->parse_with(parse_queue)) rules.first_pieces.add(piece);
    }
    reader.read("moves", rules.moves, move_set_names());
    reader.read("combo", rules.combo, combo_rule_names());
    reader.read("points_per_attack", rules.points_per_attack, 0, kLargestNumber);
    reader.read("perft_spins", rules.perft_spins);
    if (const auto movement = reader.find("movement")) read_movement(*movement, rules);
    for (const auto& [key, award] : kAwards) {
        if (const auto table = reader.find(key)) rules.*award = read_award(*table);
    }
    if (const auto timing = reader.find("timing")) rules.timing = read_timing(*timing);
    if (const auto versus = reader.find("versus")) rules.versus = read_versus(*versus);
    if (const auto oddities = reader.find("oddities")) rules.oddities = read_oddities(*oddities);
    reader.refuse_other_keys();
    return rules;
}

Json rules_json(const Rules& rules) {
    Json json = {{"name", rules.name}};
    json.update(settings_json(rules));
    std::string first_pieces;
    for (const Piece piece : rules.first_pieces) first_pieces += letter_of(piece);
    json["first_pieces"] = first_pieces;
    json["moves"] = move_set_names()[static_cast<int>(rules.moves)];
    json["combo"] = combo_rule_names()[static_cast<int>(rules.combo)];
    json["points_per_attack"] = rules.points_per_attack;
    json["perft_spins"] = rules.perft_spins;
    json["movement"] = movement_json(rules);
    for (const auto& [key, award] : kAwards) json[key] = rules.*award == Award{} ? Json() : award_json(rules.*award);
    json["timing"] = rules.timing ? timing_json(*rules.timing) : Json();
    json["versus"] = versus_json(rules.versus);
    json["oddities"] = oddities_json(rules.oddities);
    return json;
}

}  // namespace minolab
