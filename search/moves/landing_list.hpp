// The placements that the flood fill lists, in a buffer that grows to hold them.
#pragma once

#include <vector>

#include "kernels/reach.hpp"

namespace minolab {

class LandingList {
public:
    /// As ReachKernels::land. The result is valid until the next call.
    std::span<const Landing> find(const Kernels& kernels, const ReachTable& reach_table, BoardList parents,
                                  LandingQuery query, std::uint64_t* barred = nullptr) {
        for (;;) {
            const std::size_t count = kernels.reach.land(reach_table, parents, query, room_, barred);
            if (count <= room_.size()) return {room_.data(), count};
            room_.resize(2 * count);
        }
    }

private:
    std::vector<Landing> room_;
};

}  // namespace minolab
