// libFuzzer's entry points. MINOLAB_FUZZ names the target.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.hpp"
#include "search/base/error.hpp"

namespace {

const minolab::test::FuzzTarget& chosen_target() {
    const char* const name = std::getenv("MINOLAB_FUZZ");
    for (const minolab::test::FuzzTarget& target : minolab::test::fuzz_targets()) {
        if (name != nullptr && target.name == name) return target;
    }
    std::fputs("Set MINOLAB_FUZZ to the name of a folder in tests/fuzz/inputs.\n", stderr);
    std::exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const minolab::test::FuzzTarget& target = chosen_target();
    try {
        target.read({data, data + size});
    } catch (const minolab::InputError&) {
        return 0;  // a refusal is an answer
    }
    return 0;
}
