#include "experiments/cli/measures.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/io/numbers.hpp"

namespace minolab {

bool has_feats(const Json& rules) { return !rules["attack"].is_null() || !rules["points"].is_null(); }

std::string rate_text(const Json& rate, const Json& interval) {
    if (rate.is_null() || std::isnan(rate.get<double>())) return "-";
    const double value = rate;
    if (!interval.is_array() || interval[1].is_null()) return fmt::format("{:.3f}", value);
    return fmt::format("{:.3f} ± {:.3f}", value, interval[1].get<double>() - value);
}

std::vector<TextRow> measure_rows(const Json& result, const Json& rules) {
    std::vector<TextRow> rows;
    if (result["keys"].is_null()) return rows;
    const auto add = [&](const char* title, const char* key) { rows.push_back({title, with_commas(result[key])}); };
    const auto add_rate = [&](const char* title, const char* key, const char* interval) {
        rows.push_back({title, rate_text(result[key], result.value(interval, Json()))});
    };
    if (has_feats(rules)) {
        add_rate("attack a piece", "attack_per_piece", "attack_interval");
        add("T-spins", "t_spins");
        add("  minis", "t_spin_minis");
        add("  singles", "t_spin_singles");
        add("  doubles", "t_spin_doubles");
        add("  triples", "t_spin_triples");
        add("back-to-backs", "back_to_backs");
        add("  longest chain", "longest_back_to_back");
        add("combos", "combos");
        add("  longest", "longest_combo");
        add("perfect clears", "perfect_clears");
    }
    if (result.contains("garbage_rows")) {
        add("garbage rows dug", "garbage_rows");
        add_rate("pieces a garbage row", "pieces_per_garbage_row", "garbage_interval");
    }
    add("keys", "keys");
    add_rate("keys a piece", "keys_per_piece", "");
    if (result.contains("forfeits")) add("forfeits", "forfeits");
    return rows;
}

TextRow measure_titles() {
    return {"minis", "T-singles", "T-doubles", "T-triples", "back-to-backs", "combos", "perfect clears", "keys"};
}

TextRow measure_cells(const Json& row) {
    TextRow cells;
    for (const char* key : {"t_spin_minis", "t_spin_singles", "t_spin_doubles", "t_spin_triples", "back_to_backs",
                            "combos", "perfect_clears", "keys"}) {
        const bool is_known = !row[key].is_null() && row["pieces"] > 0;
        cells.push_back(is_known ? fmt::format("{:.1f}", 1000 * row[key].get<double>() / row["pieces"].get<double>())
                                 : "-");
    }
    return cells;
}

}  // namespace minolab
