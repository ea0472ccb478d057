// Reads the optional keys of one table into variables, and refuses any key that nobody asked for.
#pragma once

#include <span>

#include "experiments/io/document.hpp"

namespace minolab {

int read_int(const Node& node, int low, int high);
bool parse_switch(std::string_view text);

class TableReader {
public:
    /// `other_keys` are read elsewhere.
    explicit TableReader(Node table, std::vector<std::string> other_keys = {})
        : table_(std::move(table)), keys_(std::move(other_keys)) {}

    std::optional<Node> find(const std::string& key);

    void read(const std::string& key, bool& value);
    void read(const std::string& key, int& value, int low, int high);
    /// A list of `fewest` numbers or more, up to as many as `values` holds.
    void read(const std::string& key, std::span<int> values, std::size_t fewest, int low, int high);

    /// `names` are in the order of the enum.
    template <class Enum>
    void read(const std::string& key, Enum& value, const std::vector<std::string>& names) {
        if (const auto node = find(key)) {
            value =
                static_cast<Enum>(node->parse_with([&](std::string_view text) { return find_name(text, names, key); }));
        }
    }

    void refuse_other_keys() const { table_.allow_only(keys_); }

private:
    Node table_;
    std::vector<std::string> keys_;
};

}  // namespace minolab
