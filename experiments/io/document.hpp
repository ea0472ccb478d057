// A TOML or JSON document whose every value knows its place, so that one reader serves a user's file and the copy
// of it in a saved result.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "experiments/io/json.hpp"
#include "experiments/io/text.hpp"

namespace minolab {

class Node {
public:
    /// `source` names the text in errors.
    static Node from_toml(std::string_view text, const std::string& source);
    static Node from_json(const Json& json, const std::string& source);

    /// Such as "mine.toml:7: weights.holes".
    std::string place() const;
    [[noreturn]] void fail(std::string_view why) const;

    const std::string& key() const { return key_; }
    const Json& json() const { return *value_; }
    bool is_table() const;
    bool is_list() const;

    /// A table's values in the order written, without those that are null.
    std::vector<Node> members() const;
    /// Refuses any other key.
    void allow_only(const std::vector<std::string>& keys) const;
    std::optional<Node> find(std::string_view key) const;
    /// A list's elements; any other value counts as a list of one.
    std::vector<Node> elements() const;

    double number() const;
    std::string string() const;
    /// The value as it would be written on the command line: a list as 8,4 and a table as T=0.5,S=2.
    std::string as_option_text() const;

    /// Calls parse(as_option_text()), and names this place in its errors.
    template <class Function>
    auto parse_with(Function parse) const {
        const std::string text = as_option_text();
        return at_place(place(), [&] { return parse(text); });
    }

private:
    struct Document;
    Node(std::shared_ptr<const Document> document, const Json& value, std::string path, std::string key);

    std::shared_ptr<const Document> document_;
    const Json* value_;
    std::string path_;
    std::string key_;
};

/// For before it is parsed: deep nesting could exhaust the stack, and keys that keep their order are slow to look up.
void check_json_limits(std::string_view text);
/// The text of a JSON file that is within the limits of size and nesting.
std::string read_json_text(const std::string& path);
/// Reads a file that holds one JSON object. `kind` says in errors what it should have been.
/// Lists under `packed_key` are read as by `parse_packing`.
Json read_json_file(const std::string& path, std::string_view kind, const std::string& packed_key = {});

/// Indented, with each list of plain values on one line.
std::string to_text(const Json& json);

}  // namespace minolab
