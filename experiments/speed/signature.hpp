// One checksum over fixed searches, which no speed-up may change.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/isa.hpp"

namespace minolab {

struct SignedSearch {
    std::string name;
    std::uint64_t checksum = 0;  ///< Of every move, its value and the evaluations that it took.
    std::uint64_t evaluations = 0;
    double seconds = 0;
};

/// Between them they take every searcher, family of features and lane width, and each path through the kernels.
std::vector<SignedSearch> run_signed_searches(Isa isa);

std::uint64_t signature_of(const std::vector<SignedSearch>& searches);

}  // namespace minolab
