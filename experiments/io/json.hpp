// The JSON type, for headers. Keys keep the order in which they were written.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

namespace minolab {

using Json = nlohmann::ordered_json;

template <class T, class Result = Json>
Result or_null(const std::optional<T>& value) {
    return value ? Result(*value) : Result();
}

}  // namespace minolab
