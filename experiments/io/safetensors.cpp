#include "experiments/io/safetensors.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are stored");

template <class T>
T stored_at(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

// A half has a float's layout but for its exponent, which is 112 less. Scaling moves that, for denormals too.

float from_half(std::uint16_t half) {
    const float size = (half & 0x7C00U) == 0x7C00U ? NAN : std::bit_cast<float>((half & 0x7FFFU) << 13U) * 0x1p112F;
    return half >> 15U != 0 ? -size : size;
}

/// For a value within a half's range. It rounds halves away from 0.
std::uint16_t to_half(float value) {
    return (std::bit_cast<std::uint32_t>(std::abs(value) * 0x1p-112F) + 0x1000U) >> 13U |
           (std::signbit(value) ? 0x8000U : 0);
}

struct NumberType {
    const char* name;
    std::size_t bytes;
    float (*read)(const char*);
};

constexpr auto kNumberTypes = std::to_array<NumberType>({
    {"F16", 2, [](const char* at) { return from_half(stored_at<std::uint16_t>(at)); }},
    {"BF16", 2,
     [](const char* at) { return std::bit_cast<float>(std::uint32_t{stored_at<std::uint16_t>(at)} << 16U); }},
    {"F32", 4, stored_at<float>},
    {"F64", 8, [](const char* at) { return static_cast<float>(std::clamp(stored_at<double>(at), -1e38, 1e38)); }},
});

Tensor read_tensor(const Node& entry, std::string_view data) {
    const auto counts = [&](const char* key) {
        const std::optional<Node> list = entry.find(key);
        if (!list || !list->is_list()) entry.fail(fmt::format("it has no list called {}", key));
        std::vector<std::uint64_t> numbers;
        for (const Node& number : list->elements())
            numbers.push_back(number.parse_with([](std::string_view text) { return parse_count(text, 0); }));
        return numbers;
    };
    const std::optional<Node> dtype = entry.find("dtype");
    const auto* type = std::ranges::find(kNumberTypes, dtype ? dtype->string() : "", &NumberType::name);
    if (type == kNumberTypes.end()) dtype.value_or(entry).fail("the numbers must be F16, BF16, F32 or F64");

    Tensor tensor{counts("shape"), {}};
    auto size = static_cast<double>(type->bytes);
    for (const std::uint64_t side : tensor.shape) size *= static_cast<double>(side);
    const std::vector<std::uint64_t> ends = counts("data_offsets");
    if (ends.size() != 2 || ends[0] > ends[1] || static_cast<double>(ends[1] - ends[0]) != size)
        entry.fail("its data_offsets do not fit its shape");
    if (ends[1] > data.size())
        entry.fail(fmt::format("the file is cut short, by {} bytes or more", ends[1] - data.size()));
    tensor.values.resize((ends[1] - ends[0]) / type->bytes);
    for (const char* at = data.data() + ends[0]; float& value : tensor.values)
        value = type->read(std::exchange(at, at + type->bytes));
    return tensor;
}

}  // namespace

Tensors read_safetensors(std::string_view bytes) {
    constexpr std::size_t kLongestHeader = 65'536;
    constexpr std::size_t kMostTensors = 16;
    if (bytes.starts_with("version https://git-lfs"))
        throw InputError("it is only a pointer to the file; run `git lfs pull`");
    if (bytes.starts_with("PK"))
        throw InputError("it is a zip file, as torch.save and numpy.savez write; save it as safetensors");
    if (bytes.size() < 10 || bytes[8] != '{') throw InputError("it is not a safetensors file");
    const auto length = stored_at<std::uint64_t>(bytes.data());
    if (length > kLongestHeader)
        throw InputError(fmt::format("its header is over the limit of {} bytes", kLongestHeader));
    if (length > bytes.size() - 8) throw InputError("the file is cut short, within its header");
    const std::string_view text = bytes.substr(8, length);
    check_json_limits(text);
    const Json json = Json::parse(text, nullptr, false);
    if (!json.is_object()) throw InputError("its header is damaged: it is not JSON");
    if (json.size() > kMostTensors) throw InputError(fmt::format("it has more than {} tensors", kMostTensors));

    Tensors tensors;
    for (const Node& entry : Node::from_json(json, "header").members()) {
        if (entry.key() != "__metadata__") {
            tensors.by_name[entry.key()] = read_tensor(entry, bytes.substr(8 + length));
            continue;
        }
        for (const Node& note : entry.members()) tensors.metadata[note.key()] = note.string();
    }
    return tensors;
}

std::string safetensors_of(const Tensors& tensors) {
    Json header = {{"__metadata__", tensors.metadata}};
    std::string data;
    const auto append = [&](std::string& to, auto number) {
        to.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    for (const bool halves : {false, true}) {  // the wider first, which keeps every tensor aligned
        for (const auto& [name, tensor] : tensors.by_name) {
            if (tensor.is_half != halves) continue;
            const std::size_t first = data.size();
            for (const float value : tensor.values) halves ? append(data, to_half(value)) : append(data, value);
            header[name] = {
                {"dtype", halves ? "F16" : "F32"}, {"shape", tensor.shape}, {"data_offsets", {first, data.size()}}};
        }
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    std::string bytes;
    append(bytes, std::uint64_t{text.size()});
    return bytes + text + data;
}

}  // namespace minolab
