// Nets as safetensors files. docs/learning.md lists the tensors.
#pragma once

#include <string_view>

#include "search/net/net.hpp"

namespace minolab {

inline constexpr std::size_t kLargestNetFile = std::size_t{64} << 20U;

Net read_net(std::string_view bytes);
/// The first layer is rounded to 16-bit floats, which are about as fine as the kernels' integers.
std::string net_bytes(const NetShape& shape, const Schooling& schooling, std::span<const float> weights);

/// Eight hexadecimal digits, as zlib's crc32 gives.
std::string crc_of_bytes(std::string_view bytes);

/// With each layer made up to a whole number of tiles.
NetShape padded_shape(int width, int first_units, int second_units);

}  // namespace minolab
