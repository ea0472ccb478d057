// The safetensors format, for tensors of floats: the length of a JSON header, the header, and then the numbers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace minolab {

struct Tensor {
    std::vector<std::uint64_t> shape;
    std::vector<float> values;  ///< The last index changes fastest.
    bool is_half = false;       ///< Whether it is stored as F16 and not F32.
};

struct Tensors {
    std::map<std::string, Tensor> by_name;
    std::map<std::string, std::string> metadata;
};

/// Takes F16, BF16, F32 and F64. Throws InputError for anything else, or for damage.
Tensors read_safetensors(std::string_view bytes);
std::string safetensors_of(const Tensors& tensors);

}  // namespace minolab
