#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/vector.hpp"

namespace minolab::MINOLAB_ISA {

constexpr LaneKernels kLaneKernels = {gather_lanes, rank_lanes, fan_out};

extern const Kernels kKernels;
constinit const Kernels kKernels = {
    Isa::MINOLAB_ISA_ENUM,
    kLanes<Vector<NarrowestWord>>,
    rank_drops,
    best_drop,
    play_best,
    play,
    place,
    score,
    score_with_facts,
    score_apart,
    kReachKernels,
    kLaneKernels,
};

}  // namespace minolab::MINOLAB_ISA
