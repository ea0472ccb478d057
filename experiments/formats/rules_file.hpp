// Rule sets as TOML files, and as JSON of the same shape.
#pragma once

#include <string>

#include "experiments/io/document.hpp"
#include "search/game/rules.hpp"

namespace minolab {

Rules load_rules(const std::string& name_or_path);

/// What the document leaves out is as in the classic rules.
Rules read_rules(const Node& document, const std::string& default_name = "rules");
Json rules_json(const Rules& rules);

}  // namespace minolab
