#include "experiments/formats/net_file.hpp"

#include <cmath>
#include <functional>

#include "experiments/io/safetensors.hpp"
#include "search/base/error.hpp"
#include "support/catch.hpp"
#include "support/nets.hpp"

namespace minolab::test {
namespace {

using namespace std::string_literals;

std::string with_header(const std::string& header, const std::string& data) {
    return static_cast<char>(header.size() % 256) + std::string(1, static_cast<char>(header.size() / 256)) +
           std::string(6, '\0') + header + data;
}

std::string refusal_of_net(const std::string& bytes) {
    try {
        read_net(bytes);
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

/// For a field 4 wide, with two units and then one.
Tensors tiny_tensors() {
    const std::uint64_t rows = NetLayout{4}.rows();
    return {{{"first.weight", {{rows, 2}, std::vector<float>(2 * rows, 0.25F)}},
             {"second.weight", {{1, 2}, {1, 2}}},
             {"second.bias", {{1}, {3}}},
             {"third.weight", {{7, 1}, {1, 2, 3, 4, 5, 6, 7}}},
             {"third.bias", {{7}, std::vector<float>(7, 0.5F)}},
             {"room", {{1}, {1.5F}}}},
            {}};
}

TEST_CASE("safetensors of each kind of float are read as IEEE 754 defines them") {
    const Tensors read = read_safetensors(with_header(
        R"({"h":{"dtype":"F16","shape":[3],"data_offsets":[0,6]},"b":{"dtype":"BF16","shape":[1],"data_offsets":[6,8]},)"
        R"("f":{"dtype":"F32","shape":[],"data_offsets":[8,12]},"d":{"dtype":"F64","shape":[1,1],"data_offsets":[12,20]}}  )",
        "\x00\x3C\x00\xC1\x01\x00"
        "\xC0\x3F"
        "\x00\x00\x20\x3E"
        "\x00\x00\x00\x00\x00\x00\x08\xC0"s));
    CHECK(read.by_name.at("h").values == std::vector{1.0F, -2.5F, 0x1p-24F});
    CHECK(read.by_name.at("b").values == std::vector{1.5F});
    CHECK(read.by_name.at("f").values == std::vector{0.15625F});
    CHECK(read.by_name.at("d").values == std::vector{-3.0F});
    CHECK(crc_of_bytes("123456789") == "cbf43926");  // the check value of CRC-32
}

TEST_CASE("a net's file reads back, and is then written the same") {
    Dice dice(3);
    const Net net = random_net(dice, {4, 128, 32});
    const std::string bytes = net_bytes(net.shape, {5, 9, true, 0.9, 77}, net.weights);
    const Net read = read_net(bytes);
    REQUIRE((read.shape == net.shape));
    float furthest = 0;
    for (std::size_t i = 0; i < net.shape.third(); ++i)
        furthest = std::max(furthest, std::abs(read.weights[i] - net.weights[i]));
    CHECK(furthest <= 0x1p-14);  // half a step of a half below 0.25
    CHECK((read.schooling.lowest == 5 && read.schooling.highest == 9 && read.schooling.has_preview));
    CHECK((net_bytes(read.shape, read.schooling, read.weights) == bytes));
}

TEST_CASE("layers of any size are padded, with their weights as PyTorch lays them out") {
    const Net net = read_net(safetensors_of(tiny_tensors()));
    REQUIRE((net.shape == NetShape{4, 64, 32}));
    CHECK(net.weights[64 + 1] == 0.25F);
    CHECK(net.weights[64 + 2] == 0);
    CHECK(net.weights[net.shape.second() + 32] == 2);
    CHECK(net.weights[net.shape.third() + 6] == 7);
    CHECK(net.weights[net.shape.per_row()] == 1.5F);
}

TEST_CASE("a damaged or ill-fitting net is refused with the cause") {
    const auto check = [](const std::string& bytes, const std::string& cause) {
        const std::string refusal = refusal_of_net(bytes);
        INFO(refusal << " should name " << cause);
        CHECK(refusal.find(cause) != std::string::npos);
    };
    const auto changed = [](const std::function<void(Tensors&)>& change) {
        Tensors tensors = tiny_tensors();
        change(tensors);
        return safetensors_of(tensors);
    };
    const std::string whole = safetensors_of(tiny_tensors());
    check("", "not a safetensors file");
    check("PK\x03\x04 from torch.save", "zip");
    check(whole.substr(0, 40), "cut short");
    check(whole.substr(0, whole.size() - 1), "cut short");
    check("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF{}  ", "over the limit");
    check(with_header("{,}", ""), "not JSON");
    check(with_header(R"({"room":{"dtype":"I8","shape":[1],"data_offsets":[0,1]}})", "x"), "F16, BF16, F32 or F64");
    check(with_header(R"({"room":{"dtype":"F32","shape":[4294967296,4294967296],"data_offsets":[0,0]}})", ""),
          "do not fit");
    check(changed([](Tensors& net) { net.by_name.erase("room"); }), "no tensor called room");
    check(changed([](Tensors& net) { net.by_name["fourth.weight"] = {{1}, {0}}; }), "fourth.weight");
    check(changed([](Tensors& net) { net.by_name["third.weight"].shape = {1, 7}; }), "needs [7, 1]");
    check(changed([](Tensors& net) { net.by_name["first.weight"] = {{2, 2}, {0, 0, 0, 0}}; }), "fits no field");
    check(changed([](Tensors& net) { net.by_name["third.bias"].values[2] = NAN; }), "nan at index 2");
    check(changed([](Tensors& net) { net.by_name["second.bias"].values[0] = -8; }), "between -8 and 8");
    check(changed([](Tensors& net) { net.metadata["minolab_net"] = "2"; }), "newer");
    check(changed([](Tensors& net) { net.metadata["discount"] = "7"; }), "discount");
}

}  // namespace
}  // namespace minolab::test
