// What players count: attack, T-spins, back-to-backs, combos, perfect clears and keys.
#include <algorithm>
#include <array>

#include "reports/sections/sections.hpp"

namespace minolab::reports {

void add_measures(const std::vector<Json>& results, std::string_view name_key, const Json& rules, Section& section) {
    struct Measure {
        const char* title;
        const char* key;
        const char* interval = "";
    };
    constexpr auto kMeasures = std::to_array<Measure>({
        {"Pieces", "pieces"},
        {"Attack a piece", "attack_per_piece", "attack_interval"},
        {"T-spin minis", "t_spin_minis"},
        {"T-spin singles", "t_spin_singles"},
        {"T-spin doubles", "t_spin_doubles"},
        {"T-spin triples", "t_spin_triples"},
        {"Back-to-backs", "back_to_backs"},
        {"Longest chain", "longest_back_to_back"},
        {"Combos", "combos"},
        {"Longest combo", "longest_combo"},
        {"Perfect clears", "perfect_clears"},
        {"Garbage rows dug", "garbage_rows"},
        {"Pieces a garbage row", "pieces_per_garbage_row", "garbage_interval"},
        {"Keys a piece", "keys_per_piece"},
    });
    const bool has_feats = rules["attack"].exists() || rules["points"].exists() || rules["cheese"].number() > 0;
    if (!has_feats || results.empty() || !results[0]["keys"].exists()) return;
    const auto cell = [](const Json& result, const Measure& measure) -> Table::Cell {
        if (!result[measure.interval].exists()) return result[measure.key].number();
        return rate_text(Estimate::read(result, measure.key, measure.interval));
    };
    Table table{{name_key.empty() ? "Measure" : "Bot"}, {}, "What players count"};
    if (name_key.empty()) table.columns.emplace_back("Value");
    for (const Json& result : results) {
        if (!name_key.empty()) table.rows.emplace_back(1, result[name_key].text());
    }
    for (const Measure& measure : kMeasures) {
        if (std::ranges::none_of(results, [&](const Json& result) { return result[measure.key].exists(); })) continue;
        const std::string title =
            measure.title + std::string(results[0][measure.interval].exists() ? " (95% interval)" : "");
        if (name_key.empty()) {
            table.rows.push_back({title, cell(results[0], measure)});
            continue;
        }
        table.columns.push_back(title);
        for (std::size_t i = 0; i < results.size(); ++i) table.rows[i].push_back(cell(results[i], measure));
    }
    section.tables.push_back(table);
}

}  // namespace minolab::reports
