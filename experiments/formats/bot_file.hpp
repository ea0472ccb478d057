// Bots as TOML files, and as JSON of the same shape.
#pragma once

#include <string>

#include "experiments/formats/builtin.hpp"
#include "experiments/io/document.hpp"
#include "search/bots/searchers.hpp"

namespace minolab {

struct BotFile {
    BotSpec bot;
    /// The name or path of the rule set that it plays unless told otherwise.
    std::string rules = "classic";
    std::vector<std::string> warnings;
    /// Game options that change those rules.
    std::optional<Node> game{};

    Rules adapted(Rules own) const;
    Rules own_rules() const;
};

/// TOML or mdptetris weights. Some terms depend on the field's width.
BotFile read_bot_file(const SourceFile& file, int width = Field{}.width);

/// A built-in, or a file of either kind.
inline BotFile load_bot(const std::string& name_or_path) {
    return read_bot_file(find_source(name_or_path, builtin_bots(), "bot"));
}

/// One that has code needs no terms. Its nets are looked for from `folder`.
BotSpec read_bot(const Node& document, const std::string& default_name = "bot", int width = Field{}.width,
                 bool has_code = false, const std::string& folder = {});
Json bot_json(const BotSpec& bot);

/// "holes", or "column_height[3]".
Probe parse_probe(std::string_view text);

/// Its name, or else such as "holes", "curve(holes)" or "holes * max_height if max_height >= 12".
std::string describe(const TermSpec& term);

}  // namespace minolab
