#include <filesystem>
#include <fstream>

#include "fuzz/targets.hpp"
#include "search/base/error.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

TEST_CASE("every kept input of the fuzzers is read or, if its name says so, refused") {
    for (const FuzzTarget& target : fuzz_targets()) {
        const auto folder = std::filesystem::path(MINOLAB_SOURCE_FOLDER) / "tests/fuzz/inputs" / target.name;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            const std::filesystem::path& path = entry.path();
            INFO(path);
            std::ifstream file(path, std::ios::binary);
            const std::string input(std::istreambuf_iterator<char>(file), {});
            if (path.filename().string().starts_with("refused-")) {
                CHECK_THROWS_AS(target.read(input), InputError);
            } else {
                CHECK_NOTHROW(target.read(input));
            }
        }
    }
}

}  // namespace
}  // namespace minolab::test
