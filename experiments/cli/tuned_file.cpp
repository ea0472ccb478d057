#include "experiments/cli/tuned_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "experiments/cli/setups.hpp"
#include "experiments/formats/added_bots.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/mdptetris.hpp"
#include "experiments/formats/net_store.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/io/toml_writer.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {
namespace {

bool is_rules_file(const std::string& rules) { return lower_case(rules).ends_with(".toml"); }

/// As a bot file at `bot_path` must name it.
std::string path_from(const std::string& bot_path, const std::string& path) {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::absolute(bot_path, ignored).parent_path();
    return std::filesystem::proximate(std::filesystem::absolute(path, ignored), folder, ignored).string();
}

/// Those that differ from the defaults, and those that the file names.
Json search_table(const Setup& setup, const std::optional<Node>& written) {
    SearchOptions defaults;
    defaults.moves = setup.rules.moves;
    defaults.depth = setup.bot.search.has_budget() ? kMaxDepth : 1;
    if (has_default_death(setup)) defaults.death = setup.bot.search.death;
    const Json usual = settings_json(defaults);
    const Json used = settings_json(setup.bot.search);
    Json table = Json::object();
    for (const auto& option : used.items()) {
        if (option.value() != usual.at(option.key()) || (written && written->find(option.key()))) {
            table[option.key()] = option.value();
        }
    }
    return table;
}

}  // namespace

bool has_default_death(const Setup& setup) {
    const double usual = default_death(setup.bot.scorer(setup.rules, Isa::Scalar), setup.bot.search);
    return setup.bot.search.death.value_or(usual) == usual;
}

Json file_to_tune(const Arguments& arguments, const Setup& setup) {
    const std::string name = bot_source_in(arguments.find("bot").value_or("dellacherie"));
    const SourceFile source = piped_sources().contains(name) ? piped_sources().at(name) : find_bot(name);
    // An mdptetris file, or a bot that is code, gives its terms as they were understood.
    const bool is_toml = !source.code && !looks_like_mdptetris(source.text);
    const Node written = is_toml ? Node::from_toml(source.text, source.path) : Node::from_json(bot_json(setup.bot), "");

    Json file = Json::object();
    const std::string own_rules = is_toml ? read_bot_file(source).rules : "";
    const std::string rules = arguments.find("rules").value_or(is_rules_file(own_rules) ? own_rules : setup.rules.name);
    if (is_rules_file(rules) || is_builtin(rules, builtin_rules())) {
        file["rules"] = rules;
    } else {
        tell("warning: a bot file can name only built-in rules or a .toml file, so give the tuned bot its --rules");
    }
    for (const Node& member : written.members()) {
        const std::string key = canonical_name(member.key());
        const bool is_replaced = key == "rules" || key == "search" || (key == "game" && arguments.has("rules"));
        if (key != "name" && !is_replaced) file[key] = member.json();
    }
    if (!setup.bot.nets.empty()) file["net"] = nets_json(setup.bot.nets);
    file["search"] = search_table(setup, is_toml ? written.find("search") : std::nullopt);
    return file;
}

std::string tuned_file_text(const Json& result, const std::string& path) {
    Json file = result.at("bot");
    if (const std::string rules = file.value("rules", ""); is_rules_file(rules)) {
        file["rules"] = path_from(path, rules);
        if (Json::parse(to_text(file["rules"])) != file["rules"]) {
            tell("warning: a bot file cannot name rules whose path is not UTF-8, so give the tuned bot its --rules");
            file.erase("rules");
        }
    }
    if (file.contains("net")) {
        for (Json& net : file["net"])
            net = is_builtin(net["file"].get<std::string>(), builtin_nets()) ? net["file"]
                                                                             : Json(path_from(path, net["file"]));
    }
    const Json& config = result.at("config");
    const auto text_of = [](const Json& value) { return printable(value.get<std::string>()); };
    const std::string comment =
        fmt::format("# {}, tuned for {} on {} {} by {} generations of the {} method.\n", text_of(config["bot"]["name"]),
                    text_of(result["quantity"]), text_of(config["rules"]["name"]), text_of(config["rules"]["size"]),
                    result["generations"].size(), text_of(config["method"]));
    return comment + toml_text_of(file);
}

}  // namespace minolab
