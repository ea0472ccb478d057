#include "experiments/cli/grid.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/setups.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/io/text.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

/// Every game and bot option of a row, under the name of its flag.
Json options_of(const Setup& setup) {
    Json options = {{"bot", setup.bot.name}, {"rules", setup.rules.name}};
    options.update(settings_json(setup.rules));
    options["seed"] = setup.seed.value;
    options.update(settings_json(setup.bot.search));
    return options;
}

std::vector<std::string> varied_options(const std::vector<Setup>& setups) {
    std::vector<Json> rows(setups.size());
    std::ranges::transform(setups, rows.begin(), options_of);
    std::vector<std::string> varied;
    for (const auto& option : rows.front().items()) {
        // The default death differs from bot to bot and from size to size, but is no axis of its own.
        const auto differs = [&](const Json& a, const Json& b) {
            const bool is_comparable = option.key() != "death" || (a["bot"] == b["bot"] && a["size"] == b["size"]);
            return is_comparable && a[option.key()] != b[option.key()];
        };
        if (std::adjacent_find(rows.begin(), rows.end(), differs) != rows.end()) varied.push_back(option.key());
    }
    return varied;
}

std::string option_cell(const Json& value) {
    return value.is_null() ? "-" : Node::from_json(value, "").as_option_text();
}

}  // namespace

Flag depths_flag() { return {"depths", "LIST", "such as 1..8 (the default) or 1,2,4"}; }

std::vector<Setup> configure_grid(const Arguments& arguments, Json& config) {
    Arguments grid = arguments;
    const bool has_depths = grid.has("depth") || grid.has("nodes") || grid.has("move_time");
    const std::string depths = arguments.find("depths").value_or(has_depths ? "" : "1..8");
    if (arguments.has("depths") || !has_depths) add_depths(depths, grid);
    std::vector<Setup> setups = resolve_setups(grid);
    for (const Setup& setup : setups) config["rows"].push_back(setup.to_config());
    return setups;
}

std::vector<Setup> read_grid(const Json& config) {
    std::vector<Setup> setups;
    for (const Json& row : config.at("rows")) refuse_endless_search(setups.emplace_back(Setup::from_config(row)));
    if (setups.empty()) throw InputError("it has no rows");
    return setups;
}

Json labelled_rows(const std::vector<Setup>& setups, const Json& measured) {
    const std::vector<std::string> varied = varied_options(setups);
    Json rows = Json::array();
    for (const Json& figures : measured) {
        const Json options = options_of(setups[rows.size()]);
        Json& row = rows.emplace_back(Json{{"label", ""}, {"bot", options["bot"]}, {"depth", options["depth"]}});
        std::string label = options["bot"];
        for (const std::string& name : varied) {
            row[name] = options[name];
            if (name != "bot" && !options[name].is_null())
                label += fmt::format("@{}={}", name, option_cell(options[name]));
        }
        row["label"] = label;
        row.update(figures);
    }
    return {{"varied", varied}, {"rows", std::move(rows)}};
}

std::string rows_table(const Json& result, const TextRow& titles, const std::function<TextRow(const Json&)>& cells_of) {
    std::vector<std::string> keys = result["varied"];
    std::erase(keys, "depth");
    keys.emplace_back("depth");
    std::vector<TextRow> table = {keys};
    table[0].insert(table[0].end(), titles.begin(), titles.end());
    for (const Json& row : result["rows"]) {
        TextRow& line = table.emplace_back();
        for (const std::string& key : keys) line.push_back(option_cell(row[key]));
        for (const std::string& cell : cells_of(row)) line.push_back(cell);
    }
    return text_table(table, keys.size() + 1);
}

}  // namespace minolab
