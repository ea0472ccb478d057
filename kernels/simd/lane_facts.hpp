// What only the rules know of the move in each lane.
#pragma once

#include <span>

#include "kernels/feature.hpp"
#include "kernels/simd/vector.hpp"

namespace minolab::MINOLAB_ISA {

/// Gathers a fact into lanes when it is first asked for. A list of one serves every lane. Beyond any other, lanes
/// hold 0.
template <class V>
class LaneFacts {
public:
    explicit LaneFacts(std::span<const Facts> facts) : facts_(facts) {}

    MINOLAB_INLINE V operator[](Feature fact) {
        if (!is_gathered_[Facts::place_of(fact)]) gather(fact);
        return lanes_[Facts::place_of(fact)].load();
    }

private:
    [[gnu::noinline]] void gather(Feature fact) {
        Spilled<V>& lanes = lanes_[Facts::place_of(fact)] = {};
        for (int lane = 0; const Facts& of_lane : facts_) lanes.set(lane++, of_lane[fact]);
        if (facts_.size() == 1) lanes.store(splat<V>(facts_[0][fact]));
        is_gathered_[Facts::place_of(fact)] = true;
    }

    std::span<const Facts> facts_;
    std::array<bool, Facts::kCount> is_gathered_{};
    std::array<Spilled<V>, Facts::kCount> lanes_;
};

}  // namespace minolab::MINOLAB_ISA
