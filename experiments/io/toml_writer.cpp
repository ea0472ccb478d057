#include "experiments/io/toml_writer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/io/document.hpp"

namespace minolab {
namespace {

/// JSON's escapes are all TOML's too.
std::string toml_string(const std::string& text) { return std::string(trim(to_text(text))); }

std::string toml_key(const std::string& key) { return is_word(key) && !key.empty() ? key : toml_string(key); }

std::string toml_value(const Json& value);

std::vector<std::string> assignments(const Json& table) {
    std::vector<std::string> lines;
    for (const auto& member : table.items()) {
        if (!member.value().is_null()) lines.push_back(toml_key(member.key()) + " = " + toml_value(member.value()));
    }
    return lines;
}

std::string toml_value(const Json& value) {
    if (value.is_string()) return toml_string(value);
    if (value.is_number_float()) return fmt::format("{}", value.get<double>());
    if (value.is_object()) return "{ " + join(assignments(value)) + " }";
    if (!value.is_array()) return value.dump();
    std::vector<std::string> elements;
    for (const Json& element : value) elements.push_back(toml_value(element));
    return "[" + join(elements) + "]";
}

}  // namespace

std::string toml_text_of(const Json& document) {
    Json top = Json::object();
    std::string sections;
    const auto add_section = [&](const std::string& header, const Json& table) {
        sections += fmt::format("\n{}\n", header);
        for (const std::string& line : assignments(table)) sections += line + "\n";
    };
    for (const auto& member : document.items()) {
        const Json& value = member.value();
        if (value.empty()) continue;
        if (value.is_object()) {
            add_section("[" + toml_key(member.key()) + "]", value);
        } else if (value.is_array() && std::ranges::all_of(value, &Json::is_object)) {
            for (const Json& table : value) add_section("[[" + toml_key(member.key()) + "]]", table);
        } else {
            top[member.key()] = value;
        }
    }
    std::string text;
    for (const std::string& line : assignments(top)) text += line + "\n";
    return text + sections;
}

}  // namespace minolab
