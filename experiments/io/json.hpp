// The JSON type, for headers. Keys keep the order in which they were written.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace minolab {

using Json = nlohmann::ordered_json;

}  // namespace minolab
