#include "experiments/io/document.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "experiments/io/files.hpp"
#include "experiments/io/packed_json.hpp"
#include "experiments/io/toml_text.hpp"

namespace minolab {
namespace {

using Lines = std::map<std::string, unsigned>;

std::string member_path(const std::string& path, std::string_view key) {
    return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

std::string element_path(const std::string& path, std::size_t index) { return fmt::format("{}[{}]", path, index); }

std::string long_key_message() { return fmt::format("a key is over the limit of {} bytes", kLongestKey); }

Json convert(const toml::node& node, const std::string& path, Lines& lines) {
    lines[path] = node.source().begin.line;
    if (const toml::table* table = node.as_table()) {
        std::vector<std::pair<std::string, const toml::node*>> members;
        for (const auto& [key, value] : *table) {
            if (key.str().size() > kLongestKey) throw toml::parse_error(long_key_message().c_str(), key.source());
            members.emplace_back(key.str(), &value);
        }
        std::ranges::stable_sort(members,
                                 [](auto& a, auto& b) { return a.second->source().begin < b.second->source().begin; });
        Json::object_t object;
        for (const auto& [key, value] : members)
            object.emplace_back(key, convert(*value, member_path(path, key), lines));
        return object;
    }
    if (const toml::array* array = node.as_array()) {
        Json list = Json::array();
        for (const toml::node& element : *array)
            list.push_back(convert(element, element_path(path, list.size()), lines));
        return list;
    }
    if (node.is_integer()) return node.value_or(std::int64_t{0});
    if (node.is_floating_point()) return node.value_or(0.0);
    if (node.is_boolean()) return node.value_or(false);
    return node.value_or(std::string("a date"));
}

std::string_view advice_on(std::string_view toml_error) {
    const auto has = [&](std::string_view words) { return toml_error.find(words) != std::string_view::npos; };
    if (has("saw ','")) return "; write a decimal point, not a comma, and put a list in [ ]";
    return has("utf-8") ? "; save the file as UTF-8" : "";
}

std::string dump(const Json& json) {
    std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    // JSON lets DEL and the C1 controls stand unescaped. Terminals obey them, and TOML refuses DEL.
    if (text.find_first_of("\x7F\xC2") == std::string::npos) return text;
    std::string safe;
    for (std::string_view rest = text; !rest.empty();) {
        const auto [bytes, code] = take_character(rest);
        safe += printable(bytes) == bytes ? std::string(bytes) : fmt::format("\\u{:04x}", std::uint32_t{code});
    }
    return safe;
}

void append_text(std::string& text, const Json& json, std::size_t indent) {
    const auto is_flat = [](const Json& value) {
        return value.is_primitive() || (value.is_array() && std::ranges::all_of(value, &Json::is_primitive));
    };
    if (json.is_primitive() || json.empty() || (json.is_array() && std::ranges::all_of(json, is_flat))) {
        text += dump(json);
        return;
    }
    text += json.is_object() ? '{' : '[';
    for (auto member = json.begin(); member != json.end(); ++member) {
        text.append(member == json.begin() ? "\n" : ",\n").append(indent + 2, ' ');
        if (json.is_object()) text += dump(member.key()) + ": ";
        append_text(text, *member, indent + 2);
    }
    text.append("\n").append(indent, ' ') += json.is_object() ? '}' : ']';
}

}  // namespace

struct Node::Document {
    std::string source;
    Json root;
    Lines lines;
};

Node::Node(std::shared_ptr<const Document> document, const Json& value, std::string path, std::string key)
    : document_(std::move(document)), value_(&value), path_(std::move(path)), key_(std::move(key)) {}

Node Node::from_toml(std::string_view text, const std::string& source) {
    const auto document = std::make_shared<Document>();
    document->source = printable(source);
    const std::string strict = strict_toml(text, document->source);
    try {
        document->root = convert(toml::parse(strict), "", document->lines);
    } catch (const toml::parse_error& error) {
        const toml::source_position at = error.source().begin;
        const std::vector<std::string_view> lines = split(text, "\n");
        const std::string_view line = at.line - 1 < lines.size() ? lines[at.line - 1] : "";
        throw InputError(fmt::format("{}:{}: not valid TOML: {}\nin {}{}", document->source, at.line,
                                     printable(error.description()), in_quotes(line), advice_on(error.description())));
    }
    return {document, document->root, "", ""};
}

Node Node::from_json(const Json& json, const std::string& source) {
    const auto document = std::make_shared<Document>(Document{source, json, {}});
    return {document, document->root, "", ""};
}

std::string Node::place() const {
    if (path_.empty()) return document_->source;
    const auto line = document_->lines.find(path_);
    const std::string number = line == document_->lines.end() ? "" : fmt::format(":{}", line->second);
    return fmt::format("{}{}: {}", document_->source, number, printable(path_));
}

void Node::fail(std::string_view why) const { throw InputError(fmt::format("{}: {}", place(), why)); }

bool Node::is_table() const { return value_->is_object(); }
bool Node::is_list() const { return value_->is_array(); }

std::vector<Node> Node::members() const {
    if (!is_table()) fail("this must be a table of names and values");
    std::vector<Node> members;
    for (const auto& member : value_->items()) {
        if (member.key().size() > kLongestKey) fail(long_key_message());
        if (member.value().is_null()) continue;
        members.push_back(Node(document_, member.value(), member_path(path_, member.key()), member.key()));
    }
    return members;
}

void Node::allow_only(const std::vector<std::string>& keys) const {
    std::vector<bool> seen(keys.size());
    for (const Node& member : members()) {
        const std::size_t index = at_place(member.place(), [&] { return find_name(member.key(), keys, "key"); });
        if (seen[index]) member.fail("this key is given twice, in different spellings; keep one");
        seen[index] = true;
    }
}

std::optional<Node> Node::find(std::string_view key) const {
    for (const Node& member : members()) {
        if (same_name(member.key(), key)) return member;
    }
    return std::nullopt;
}

std::vector<Node> Node::elements() const {
    if (!is_list()) return {*this};
    std::vector<Node> elements;
    for (const Json& element : *value_) {
        elements.push_back(Node(document_, element, element_path(path_, elements.size()), key_));
    }
    return elements;
}

double Node::number() const {
    if (value_->is_boolean()) fail(fmt::format("{} is not a finite number; write one like -4 or 0.25", dump(*value_)));
    if (value_->is_number() && std::isfinite(value_->get<double>())) return value_->get<double>();
    fail(fmt::format("{} is not a finite number; write one like -4 or 0.25, without quotes",
                     in_quotes(as_option_text())));
}

std::string Node::string() const {
    if (!value_->is_string()) fail("this must be text, in quotes");
    return value_->get<std::string>();
}

std::string Node::as_option_text() const {
    if (value_->is_string()) return string();
    if (value_->is_boolean()) return value_->get<bool>() ? "on" : "off";
    if (value_->is_number_float()) return fmt::format("{}", value_->get<double>());
    if (value_->is_primitive()) return dump(*value_);
    std::vector<std::string> parts;
    for (const Node& part : is_table() ? members() : elements()) {
        parts.push_back((is_table() ? part.key() + "=" : "") + part.as_option_text());
    }
    return join(parts, ",");
}

void check_json_limits(std::string_view text) {
    constexpr int kMostKeys = 10'000;
    std::vector<int> keys;  // of each object or list that is open
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (in_string && c == '\\') ++i;
        if (c == '"') in_string = !in_string;
        if (in_string) continue;
        if (c == '[' || c == '{') keys.push_back(0);
        if (keys.empty()) continue;
        if (keys.size() > kDeepestNesting)
            throw InputError(fmt::format("it nests deeper than the limit of {}", kDeepestNesting));
        if (c == ':' && ++keys.back() > kMostKeys)
            throw InputError(fmt::format("an object in it is over the limit of {} keys", kMostKeys));
        if (c == ']' || c == '}') keys.pop_back();
    }
}

std::string read_json_text(const std::string& path) {
    std::string text = read_text_file(path, kLargestResult);
    at_place("cannot read " + in_quotes(path), [&] { check_json_limits(text); });
    return text;
}

Json read_json_file(const std::string& path, std::string_view kind, const std::string& packed_key) {
    const auto fail = [&](std::string_view why) {
        return InputError(fmt::format("{} is not a whole {}: {}", in_quotes(path), kind, why));
    };
    const std::string text = read_json_text(path);
    if (trim(text).empty()) throw fail("it is empty");
    try {
        Json json = packed_key.empty() ? Json::parse(text) : parse_packing(text, packed_key);
        if (!json.is_object()) throw fail("it holds no JSON object");
        return json;
    } catch (const Json::parse_error& error) {
        throw fail(error.byte > text.size() ? "it is cut off" : fmt::format("the JSON breaks at byte {}", error.byte));
    } catch (const Json::out_of_range&) {
        throw fail("a number in it is out of range");
    }
}

std::string to_text(const Json& json) {
    std::string text;
    append_text(text, json, 0);
    return text + "\n";
}

}  // namespace minolab
