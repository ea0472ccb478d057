#include "experiments/io/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace minolab {

int read_int(const Node& node, int low, int high) {
    const double number = node.number();
    if (number != std::floor(number) || number < low || number > high) {
        node.fail(fmt::format("{} is not a whole number from {} to {}", number, low, high));
    }
    return static_cast<int>(number);
}

bool parse_switch(std::string_view text) {
    if (same_name(text, "true") || same_name(text, "false")) return same_name(text, "true");
    return find_name(text, {"off", "on"}, "setting") == 1;
}

std::optional<Node> Fields::find(const std::string& key) {
    if (std::ranges::count(keys_, key) == 0) keys_.push_back(key);
    return table_ ? table_->find(key) : std::nullopt;
}

void Fields::add(const std::string& key, bool& value) {
    if (const auto node = find(key)) value = node->parse_with(parse_switch);
    json[key] = value;
}

void Fields::add(const std::string& key, int& value, int low, int high) {
    if (const auto node = find(key)) value = read_int(*node, low, high);
    json[key] = value;
}

void Fields::add(const std::string& key, std::span<int> values, std::size_t fewest, int low, int high) {
    if (const auto node = find(key)) {
        const std::vector<Node> given = node->elements();
        if (given.size() < fewest || given.size() > values.size()) {
            const std::string range = fewest == values.size() ? "" : fmt::format("{} to ", fewest);
            node->fail(
                fmt::format("this must be a list of {}{} numbers, but has {}", range, values.size(), given.size()));
        }
        for (std::size_t i = 0; i < given.size(); ++i) values[i] = read_int(given[i], low, high);
    }
    json[key] = std::vector(values.begin(), values.end());
}

void Fields::refuse_other_keys() const {
    if (table_) table_->allow_only(keys_);
}

void Fields::refuse_if(bool is_wrong, std::string_view why) const {
    if (!table_ || !is_wrong) return;
    refuse_other_keys();  // a misspelt key may be the cause
    table_->fail(why);
}

}  // namespace minolab
