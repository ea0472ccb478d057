// Whether a solve fits this machine.
#pragma once

#include <string_view>

#include "kernels/board.hpp"

namespace minolab::exact {

/// The size of a Graph, counted or foreseen.
struct Footprint {
    double nodes = 0;
    double edges = 0;
    double clears = 0;
    double index_bytes = 0;
    int lanes = 1;

    /// Of the graph and of its iteration.
    double bytes() const;
    bool fits() const;
    /// Throws InputError unless it fits. `how_near` goes before the memory that it needs, as "about" does.
    void check(const Field& field, std::string_view how_near) const;
};

}  // namespace minolab::exact
