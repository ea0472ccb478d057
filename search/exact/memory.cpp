#include "search/exact/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "search/base/error.hpp"
#include "search/exact/extrapolation.hpp"
#include "search/exact/graph.hpp"

namespace minolab::exact {
namespace {

/// The machine's, or less under a limit on the process or its container.
double usable_memory() {
    static const double usable = [] {
        double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
        if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<double>(bytes, limit.rlim_cur);
        for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
            if (double limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
        }
        return bytes;
    }();
    return usable;
}

std::string bytes_text(double bytes) {
    double scaled = bytes / 1e6;
    for (const char* unit : {"MB", "GB", "TB", "PB"}) {
        if (scaled < 999) return fmt::format("{:.3g} {}", scaled, unit);
        scaled /= 1000;
    }
    return fmt::format("{:.0e} GB", bytes / 1e9);
}

}  // namespace

double Footprint::bytes() const {
    // A clear's value is there three times: as taken, as found and as saved.
    const double values = (nodes + 3 * clears) * lanes * sizeof(double);
    return index_bytes + nodes + edges * sizeof(Edge) + clears * sizeof(Clear) + values +
           Extrapolation::bytes_for(clears * lanes);
}

bool Footprint::fits() const { return bytes() <= usable_memory() && nodes + clears < Edge::kMostNodes; }

void Footprint::check(const Field& field, std::string_view how_near) const {
    if (fits()) return;
    const std::string limit = bytes() > usable_memory() ? fmt::format("there is {}", bytes_text(usable_memory()))
                                                        : fmt::format("over the {} million boards that it can number",
                                                                      Edge::kMostNodes / 1'000'000);
    throw InputError(
        fmt::format("solving {}x{} would need {} {} of memory, and {}\n"
                    "give a smaller --size, such as 4x6 or 5x5{}",
                    field.width, field.height, how_near, bytes_text(bytes()), limit,
                    lanes > 1 ? "; a preview or hold takes five times the memory" : ""));
}

}  // namespace minolab::exact
