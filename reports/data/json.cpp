#include "reports/data/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

std::string scalar_text(const nlohmann::json& value) {
    if (value.is_string()) return value.get<std::string>();
    return value.is_number() || value.is_boolean() ? value.dump() : "";
}

/// Google Benchmark writes NaN and Infinity bare, which JSON does not allow.
std::string with_nulls_for_non_numbers(std::string_view text) {
    std::string json;
    json.reserve(text.size());
    for (bool in_string = false; !text.empty();) {
        std::size_t size = in_string && text[0] == '\\' ? 2 : 1;
        std::string_view part = text.substr(0, size);
        for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
            if (!in_string && text.starts_with(word)) std::tie(part, size) = std::pair("null", word.size());
        }
        in_string = in_string != (text[0] == '"');
        json += part;
        text.remove_prefix(std::min(size, text.size()));
    }
    return json;
}

}  // namespace

Json Json::parse(std::string_view written) {
    const std::string text = with_nulls_for_non_numbers(written);
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos) throw UnusableFile("the file is empty");
    try {
        return Json(std::make_shared<const nlohmann::json>(nlohmann::json::parse(text)));
    } catch (const nlohmann::json::parse_error& error) {
        if (text[start] != '{') throw UnusableFile("the file is not JSON");
        const std::string_view read = std::string_view(text).substr(0, error.byte - 1);
        const auto line = std::ranges::count(read, '\n') + 1;
        throw UnusableFile(error.byte > text.size() ? fmt::format("the file is cut off at line {}", line)
                                                    : fmt::format("the JSON is broken at line {}", line));
    } catch (const nlohmann::json::out_of_range&) {
        throw UnusableFile("the file holds a number too large to read");
    }
}

Json Json::operator[](std::string_view key) const {
    if (!value_) return {};
    const auto found = value_->find(key);
    return found == value_->end() ? Json() : view(*found);
}

Json Json::at(std::size_t index) const { return is_list() && index < value_->size() ? view((*value_)[index]) : Json(); }

std::vector<Json> Json::items() const {
    std::vector<Json> items;
    if (!is_list()) return items;
    for (const nlohmann::json& item : *value_) items.push_back(view(item));
    return items;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
    std::vector<std::pair<std::string, Json>> members;
    if (!value_ || !value_->is_object()) return members;
    for (auto member = value_->begin(); member != value_->end(); ++member) {
        members.emplace_back(member.key(), view(member.value()));
    }
    return members;
}

bool Json::exists() const { return value_ && !value_->is_null(); }
bool Json::is_number() const { return value_ && value_->is_number(); }
bool Json::is_list() const { return value_ && value_->is_array(); }
bool Json::is_true() const { return value_ && *value_ == true; }
double Json::number() const { return is_number() ? value_->get<double>() : kUnknown; }

int Json::whole(int low, int high) const {
    return is_number() ? static_cast<int>(std::clamp<double>(number(), low, high)) : low;
}

std::string Json::text() const {
    if (!is_list()) return value_ ? scalar_text(*value_) : "";
    std::vector<std::string> parts;
    for (const nlohmann::json& item : *value_) parts.push_back(scalar_text(item));
    return join(parts, ",");
}

}  // namespace minolab::reports
