// Arrays of plain values in JSON: as binary values between ranks, and as base64 text in files.
#pragma once

#include <cstring>
#include <string>

#include "experiments/io/json.hpp"

namespace minolab {

Json binary_of(std::string_view bytes);
std::string_view bytes_in(const Json& binary);

std::string base64_of(std::string_view bytes);
/// As far as the text is base64.
std::string from_base64(std::string_view text);

template <class Values>
std::string_view bytes_of(const Values& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])};
}

/// Fills a vector with as many values as the bytes hold.
template <class Values>
void fill_from(std::string_view bytes, Values& values) {
    values.resize(bytes.size() / sizeof(values[0]));
    if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes_of(values).size());
}

}  // namespace minolab
