#include "experiments/system/cores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <system_error>

#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

bool keep_to(const std::vector<int>& cores) {
    cpu_set_t set{};
    for (const int core : cores) CPU_SET(core, &set);
    return sched_setaffinity(0, sizeof(set), &set) == 0;
}

}  // namespace

std::vector<int> allowed_cores() {
    cpu_set_t set{};
    if (sched_getaffinity(0, sizeof(set), &set) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot list the cores");
    }
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &set)) cores.push_back(core);
    }
    return cores;
}

std::vector<int> parse_cores(std::string_view text) {
    const std::vector<int> allowed = allowed_cores();
    std::set<int> cores;
    for (const std::string_view range : split(text, ",")) {
        const std::size_t dash = range.find('-', 1);
        const int first = parse_int(range.substr(0, dash), 0, CPU_SETSIZE - 1);
        const int last =
            dash == std::string_view::npos ? first : parse_int(range.substr(dash + 1), first, CPU_SETSIZE - 1);
        for (int core = first; core <= last; ++core) cores.insert(core);
    }
    for (const int core : cores) {
        if (std::ranges::binary_search(allowed, core)) continue;
        throw InputError(
            fmt::format("core {} is not open to this process; it may use {}", core, fmt::join(allowed, ",")));
    }
    return {cores.begin(), cores.end()};
}

CorePin::CorePin(const std::vector<int>& cores) {
    if (!keep_to(cores)) throw std::system_error(errno, std::generic_category(), "cannot pin to the cores");
}

CorePin::~CorePin() { keep_to(before_); }

}  // namespace minolab
