#include "experiments/io/table_reader.hpp"

#include <fmt/format.h>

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

std::optional<Node> TableReader::find(const std::string& key) {
    keys_.push_back(key);
    return table_.find(key);
}

void TableReader::read(const std::string& key, bool& value) {
    if (const auto node = find(key)) value = node->parse_with(parse_switch);
}

void TableReader::read(const std::string& key, int& value, int low, int high) {
    if (const auto node = find(key)) value = read_int(*node, low, high);
}

void TableReader::read(const std::string& key, std::span<int> values, std::size_t fewest, int low, int high) {
    const std::optional<Node> node = find(key);
    if (!node) return;
    const std::vector<Node> elements = node->elements();
    if (elements.size() < fewest || elements.size() > values.size()) {
        const std::string range = fewest == values.size() ? "" : fmt::format("{} to ", fewest);
        node->fail(
            fmt::format("this must be a list of {}{} numbers, but has {}", range, values.size(), elements.size()));
    }
    for (std::size_t i = 0; i < elements.size(); ++i) values[i] = read_int(elements[i], low, high);
}

}  // namespace minolab
