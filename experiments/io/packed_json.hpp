// A parsed JSON value takes about ten times the room of its text, so the elements of a long list can be kept as text.
// Such an element is a binary value, which nothing that is parsed can be.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "experiments/io/json.hpp"

namespace minolab {

Json packed(const Json& json);
/// Anything that is not packed comes back as it is.
Json unpacked(const Json& json);

/// Packs the elements of each list that has this key, as they are read.
Json parse_packing(const std::string& text, const std::string& key);

/// Hands over, part by part, what `dump()` would give if nothing were packed.
void dump_in_parts(const Json& json, const std::function<void(std::string_view)>& take);

}  // namespace minolab
