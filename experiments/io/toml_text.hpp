// What TOML goes through before toml++ sees it.
#pragma once

#include <string>
#include <string_view>

namespace minolab {

/// Outside strings, TRUE becomes true, no-break spaces and minus signs become plain, and comments go, whatever their
/// encoding. Lines keep their numbers. Throws InputError, naming `source`, past the limit on size or nesting: toml++
/// nests a dotted key as deep as it is long.
std::string strict_toml(std::string_view text, const std::string& source);

}  // namespace minolab
