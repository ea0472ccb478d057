// Long vectors, cut into parts that do not depend on the number of threads.
#pragma once

#include <algorithm>

#include "search/base/parallel.hpp"

namespace minolab::exact {

inline constexpr std::size_t kPartSize = 4096;

constexpr std::size_t parts_of(std::size_t size) { return (size + kPartSize - 1) / kPartSize; }

/// Calls work(part, first, end) for each, in parallel.
template <class Work>
void for_each_part(std::size_t size, Work work) {
    for_each_in_parallel(parts_of(size), [&](std::size_t part) {
        work(part, part * kPartSize, std::min(size, (part + 1) * kPartSize));
    });
}

}  // namespace minolab::exact
