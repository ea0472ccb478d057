#include "experiments/formats/net_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/crc.hpp>
#include <cmath>

#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/safetensors.hpp"

namespace minolab {
namespace {

/// The version of the inputs and layers.
constexpr const char* kNetFormat = "1";

/// A tensor, and where each of its numbers lies among the weights.
struct TensorPlace {
    const char* name;
    std::size_t first;
    std::vector<std::uint64_t> shape;
    std::size_t row_stride = 1;
    std::size_t column_stride = 1;

    /// Calls visit(index of a weight) for each number in turn.
    template <class Visit>
    void for_each(Visit visit) const {
        const std::size_t columns = shape.size() > 1 ? shape[1] : 1;
        for (std::size_t row = 0; row < shape[0]; ++row) {
            for (std::size_t column = 0; column < columns; ++column)
                visit(first + row * row_stride + column * column_stride);
        }
    }
};

/// The shapes are PyTorch's, for an EmbeddingBag and two Linear layers of these sizes.
std::vector<TensorPlace> tensor_places(const NetShape& shape, std::uint64_t first, std::uint64_t second) {
    const auto size = [](int count) { return static_cast<std::size_t>(count); };
    return {{"first.weight", 0, {size(shape.layout().rows()), first}, size(shape.first_units)},
            {"second.weight", shape.second(), {second, first}, 1, size(shape.second_units)},
            {"second.bias", shape.second_bias(), {second}},
            {"third.weight", shape.third(), {kPieceCount, second}, 1, kOutputTile},
            {"third.bias", shape.third_bias(), {kPieceCount}},
            {"room", shape.per_row(), {1}}};
}

const Tensor& tensor_named(const Tensors& file, const std::string& name) {
    const auto found = file.by_name.find(name);
    if (found == file.by_name.end())
        throw InputError(fmt::format("it has no tensor called {}, so it is not a minolab net", name));
    return found->second;
}

std::uint64_t units_in(const Tensors& file, const std::string& name, int side) {
    const std::vector<std::uint64_t>& shape = tensor_named(file, name).shape;
    if (shape.size() == 2 && shape[side] >= 1 && shape[side] <= kMostUnits) return shape[side];
    throw InputError(
        fmt::format("{} has the shape {}; it must be a table, for a layer of 1 to {} units", name, shape, kMostUnits));
}

int width_for(std::uint64_t rows) {
    for (int width = kMinSide; width <= kMaxWidth; ++width) {
        if (std::cmp_equal(NetLayout{width}.rows(), rows)) return width;
    }
    throw InputError(
        fmt::format("first.weight has {} rows, which fits no field; one 10 wide needs {}", rows, NetLayout{10}.rows()));
}

Schooling read_schooling(const Tensors& file) {
    Schooling schooling;
    const auto read = [&](const char* key, auto& value, auto parse) {
        if (const auto found = file.metadata.find(key); found != file.metadata.end())
            value = at_place(fmt::format("its metadata's {}", key), [&] { return parse(found->second); });
    };
    const auto height = [](std::string_view text) { return parse_int(text, kMinSide, kMaxHeight); };
    read("lowest", schooling.lowest, height);
    read("highest", schooling.highest, height);
    read("preview", schooling.has_preview, parse_switch);
    read("discount", schooling.discount, [](std::string_view text) { return parse_number(text, 0.5, 1); });
    read("samples", schooling.samples, [](std::string_view text) { return parse_count(text, 0); });
    return schooling;
}

}  // namespace

NetShape padded_shape(int width, int first_units, int second_units) {
    const auto padded = [](int units, int tile) { return (units + tile - 1) / tile * tile; };
    return {width, padded(first_units, kFirstTile), padded(second_units, kSecondTile)};
}

std::string crc_of_bytes(std::string_view bytes) {
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return fmt::format("{:08x}", crc.checksum());
}

Net read_net(std::string_view bytes) {
    const Tensors file = read_safetensors(bytes);
    if (const auto format = file.metadata.find("minolab_net");
        format != file.metadata.end() && format->second != kNetFormat) {
        throw InputError(fmt::format("it is a net of format {}, and this minolab reads {}; use a newer one",
                                     in_quotes(format->second), kNetFormat));
    }
    const std::uint64_t first = units_in(file, "first.weight", 1);
    const std::uint64_t second = units_in(file, "second.weight", 0);
    const NetShape shape = padded_shape(width_for(tensor_named(file, "first.weight").shape[0]), first, second);
    const std::vector<TensorPlace> places = tensor_places(shape, first, second);
    for (const auto& entry : file.by_name) {
        if (std::ranges::count(places, entry.first, &TensorPlace::name) == 0)
            throw InputError(
                fmt::format("it has a tensor called {}, which a net has no place for", in_quotes(entry.first)));
    }

    Aligned<float> weights(shape.size());
    for (const TensorPlace& place : places) {
        const Tensor& tensor = tensor_named(file, place.name);
        if (tensor.shape != place.shape)
            throw InputError(fmt::format("{} has the shape {}, and needs {}", place.name, tensor.shape, place.shape));
        const auto wrong =
            std::ranges::find_if_not(tensor.values, [](float one) { return std::abs(one) < kHeaviestWeight; });
        if (wrong != tensor.values.end()) {
            throw InputError(fmt::format("{0} has the number {1} at index {2}; each must be between -{3} and {3}",
                                         place.name, *wrong, wrong - tensor.values.begin(), kHeaviestWeight));
        }
        place.for_each([&, next = tensor.values.data()](std::size_t at) mutable { weights[at] = *next++; });
    }
    Net net{shape, read_schooling(file), std::move(weights)};
    net.crc = crc_of_bytes(bytes);
    return net;
}

std::string net_bytes(const NetShape& shape, const Schooling& schooling, std::span<const float> weights) {
    Tensors file;
    file.metadata = {{"minolab_net", kNetFormat},
                     {"lowest", std::to_string(schooling.lowest)},
                     {"highest", std::to_string(schooling.highest)},
                     {"preview", schooling.has_preview ? "on" : "off"},
                     {"discount", fmt::format("{}", schooling.discount)},
                     {"samples", std::to_string(schooling.samples)}};
    for (const TensorPlace& place : tensor_places(shape, shape.first_units, shape.second_units)) {
        Tensor& tensor = file.by_name[place.name] = {place.shape, {}, place.first == 0};
        place.for_each([&](std::size_t at) { tensor.values.push_back(weights[at]); });
    }
    return safetensors_of(file);
}

}  // namespace minolab
