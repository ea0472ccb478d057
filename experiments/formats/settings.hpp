// The options of a game and of a search. One row here makes an option a command-line flag, a key of a TOML file, an
// attachment such as bot@depth=3, an axis of a sweep and a key of a saved result.
#pragma once

#include <span>
#include <string_view>

#include "experiments/io/document.hpp"
#include "search/searcher/bot_spec.hpp"

namespace minolab {

template <class Target>
struct Setting {
    std::string_view name;  ///< With _ where its flag has -.
    std::string_view value_name;
    std::string_view help;
    void (*apply)(Target& target, std::string_view text);
    Json (*read)(const Target& target);
};

/// In the order of MoveSet.
std::vector<std::string> move_set_names();
std::vector<std::string> searcher_names();

/// Throws InputError if the bot sets an option that its searcher lacks. See SearcherKind::options.
void fit_options_to_searcher(BotSpec& bot);

std::span<const Setting<Rules>> rule_settings();
std::span<const Setting<SearchOptions>> search_settings();

template <class Target>
std::vector<std::string> names_of(std::span<const Setting<Target>> settings) {
    std::vector<std::string> names;
    for (const Setting<Target>& setting : settings) names.emplace_back(setting.name);
    return names;
}

/// Applies the keys of `table` that are settings.
template <class Target>
void apply_table(std::span<const Setting<Target>> settings, const Node& table, Target& target) {
    for (const Setting<Target>& setting : settings) {
        if (const std::optional<Node> value = table.find(setting.name)) {
            value->parse_with([&](std::string_view text) { setting.apply(target, text); });
        }
    }
}

/// Every setting by its name.
Json settings_json(const Rules& rules);
Json settings_json(const SearchOptions& options);

}  // namespace minolab
