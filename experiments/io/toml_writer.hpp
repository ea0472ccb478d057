// A JSON object as the TOML that a person would have written, with its keys in order.
#pragma once

#include <string>

#include "experiments/io/json.hpp"

namespace minolab {

/// Tables at the top become [sections] and lists of them [[sections]]. All below is inline. Nulls are left out.
std::string toml_text_of(const Json& document);

}  // namespace minolab
