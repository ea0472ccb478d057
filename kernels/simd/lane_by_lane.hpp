// Measuring a feature that has no vector form.
#pragma once

#include "kernels/scalar_features.hpp"
#include "kernels/simd/placement.hpp"

namespace minolab::MINOLAB_ISA {

template <class V>
[[gnu::noinline]] V measure_lane_by_lane(Feature feature, const Boards<V>& boards, const Outcome<V>& outcome) {
    Scene scenes[kLanes<V>] = {};
    boards.copy_to(kLanes<V>, [&](int lane) { return &scenes[lane].board; });
    Spilled<V> codes;
    Spilled<V> rows;
    codes.store(select(outcome.moves.nibbles == splat<V>(0), splat<V>(Move{}.code), outcome.moves.codes));
    rows.store(outcome.rows);
    return from_lanes<V>([&](int lane) {
        Scene& scene = scenes[lane];
        scene.width = boards.width;
        scene.height = boards.height;
        scene.move.code = static_cast<std::int16_t>(codes[lane]);
        scene.rows_cleared = static_cast<int>(rows[lane]);
        return measure_scalar(feature, scene);
    });
}

}  // namespace minolab::MINOLAB_ISA
