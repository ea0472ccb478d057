// What players count: attack, T-spins, back-to-backs, combos, perfect clears and keys.
#include <algorithm>
#include <array>

#include "reports/sections/sections.hpp"

namespace minolab::reports {

void add_measures(const std::vector<Json>& results, std::string_view name_key, const Json& rules, Section& section) {
    constexpr auto kMeasures = std::to_array<std::pair<const char*, const char*>>({
        {"Pieces", "pieces"},
        {"Attack a piece", "attack_per_piece"},
        {"T-spin minis", "t_spin_minis"},
        {"T-spin singles", "t_spin_singles"},
        {"T-spin doubles", "t_spin_doubles"},
        {"T-spin triples", "t_spin_triples"},
        {"Back-to-backs", "back_to_backs"},
        {"Longest chain", "longest_back_to_back"},
        {"Combos", "combos"},
        {"Longest combo", "longest_combo"},
        {"Perfect clears", "perfect_clears"},
        {"Pieces a garbage row", "pieces_per_garbage_row"},
        {"Keys a piece", "keys_per_piece"},
    });
    const bool has_feats = rules["attack"].exists() || rules["points"].exists() || rules["cheese"].number() > 0;
    if (!has_feats || results.empty() || !results[0]["keys"].exists()) return;
    Table table{{"Measure"}};
    for (const Json& result : results) table.columns.push_back(name_key.empty() ? "Value" : result[name_key].text());
    for (const auto& [title, key] : kMeasures) {
        if (!results[0][key].exists()) continue;
        auto& row = table.rows.emplace_back(1, title);
        for (const Json& result : results) row.emplace_back(result[key].number());
    }
    section.tables.push_back(table);
}

}  // namespace minolab::reports
