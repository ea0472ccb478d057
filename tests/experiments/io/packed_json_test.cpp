#include "experiments/io/packed_json.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"

namespace minolab::test {
namespace {

TEST_CASE("packing keeps every value and its place, and touches only the lists under its key") {
    const std::string text = R"({"k":3,"a\"":["k",[1]],"rows":[{"k":[{"k":[1.5,{}]},7,[[],"x"],null]},{"k":[]}]})";
    const Json packed = parse_packing(text, "k");
    std::string again;
    dump_in_parts(packed, [&](std::string_view part) { again += part; });
    CHECK(again == text);
    CHECK(packed["a\""].dump() == R"(["k",[1]])");
    const Json& list = packed["rows"][0]["k"];
    CHECK(std::ranges::count_if(list, &Json::is_binary) == 4);
    CHECK(unpacked(list[2]).dump() == R"([[],"x"])");
}

}  // namespace
}  // namespace minolab::test
