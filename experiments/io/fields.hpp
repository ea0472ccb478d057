// One list of a table's keys, which both reads the table and writes it.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "experiments/io/document.hpp"

namespace minolab {

int read_int(const Node& node, int low, int high);
bool parse_switch(std::string_view text);

/// Each call names a key and its variable. If there is a table and it has the key, the variable is set from it. Either
/// way, the variable is written to the JSON.
class Fields {
public:
    /// `other_keys` are read elsewhere.
    explicit Fields(std::optional<Node> table = {}, std::vector<std::string> other_keys = {})
        : table_(std::move(table)), keys_(std::move(other_keys)) {}

    bool is_reading() const { return table_.has_value(); }
    /// For a key that the caller reads, and then writes to `json`.
    std::optional<Node> find(const std::string& key);

    void add(const std::string& key, bool& value);
    void add(const std::string& key, int& value, int low, int high);
    /// A list of `fewest` numbers or more, up to as many as `values` holds.
    void add(const std::string& key, std::span<int> values, std::size_t fewest, int low, int high);

    /// `names` are in the order of the enum.
    template <class Enum>
    void add(const std::string& key, Enum& value, const std::vector<std::string>& names) {
        const auto parse = [&](std::string_view text) { return static_cast<Enum>(find_name(text, names, key)); };
        if (const auto node = find(key)) value = node->parse_with(parse);
        json[key] = names[static_cast<std::size_t>(value)];
    }

    /// A table within this one, with a list of its own.
    template <class T>
    void add(const std::string& key, T& value, void (*list)(Fields&, T&)) {
        json[key] = Fields(find(key)).go_through(list, value);
    }
    template <class T>
    void add(const std::string& key, std::optional<T>& value, void (*list)(Fields&, T&)) {
        const std::optional<Node> table = find(key);
        if (table) value = T{};
        json[key] = value ? Fields(table).go_through(list, *value) : Json();
    }

    /// Goes through the list, refuses any key that is not in it, and returns the JSON.
    template <class T>
    Json go_through(void (*list)(Fields&, T&), T& value) {
        list(*this, value);
        refuse_other_keys();
        return std::move(json);
    }
    void refuse_other_keys() const;
    /// For values that do not go together. Only a table that is read is checked.
    void refuse_if(bool is_wrong, std::string_view why) const;

    Json json;

private:
    std::optional<Node> table_;
    std::vector<std::string> keys_;
};

}  // namespace minolab
