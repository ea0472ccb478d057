// The features of T slots, and of the board that is left without their rows. One survey finds them all.
#pragma once

#include "kernels/simd/boards.hpp"

namespace minolab::MINOLAB_ISA {

/// Writes values[feature] for each slot feature.
template <class V>
void survey_slots(const Boards<V>& boards, std::array<V, kFeatureCount>& values);

}  // namespace minolab::MINOLAB_ISA
