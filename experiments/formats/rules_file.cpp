#include "experiments/formats/rules_file.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/builtin.hpp"
#include "experiments/formats/settings.hpp"

namespace minolab {

Rules load_rules(const std::string& name_or_path) {
    const SourceFile file = find_source(name_or_path, builtin_rules(), "rule set");
    const Node document = Node::from_toml(file.text, file.path);
    if (document.members().empty())
        document.fail("the file sets nothing; `minolab info --rules classic` prints one to copy");
    return read_rules(document, file.stem());
}

Rules read_rules(const Node& document, const std::string& default_name) {
    std::vector<std::string> keys = names_of(rule_settings());
    keys.insert(keys.begin(), "name");
    document.allow_only(keys);

    Rules rules;
    const std::optional<Node> name = document.find("name");
    rules.name = name ? name->string() : default_name;
    apply_table(rule_settings(), document, rules);
    return rules;
}

Json rules_json(const Rules& rules) {
    Json json = {{"name", rules.name}};
    json.update(settings_json(rules));
    return json;
}

}  // namespace minolab
