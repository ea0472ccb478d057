// The plain twin of the net's kernel, written from the definition in docs/learning.md.
#pragma once

#include "kernels/net.hpp"
#include "kernels/reference/grid.hpp"

namespace minolab::reference {

NetInput net_input(const Grid& grid);

/// The layers are exact. The mean over the pieces uses the C library, so it can be 1 from the kernels'.
Safeties evaluate(const NetWeights& net, const Chances& chances, const Grid& grid);

}  // namespace minolab::reference
