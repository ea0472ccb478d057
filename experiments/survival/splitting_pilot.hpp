// How multilevel splitting picks its levels and its effort: from two small replications that the estimate does not use.
#pragma once

#include <span>

#include "experiments/survival/replication.hpp"

namespace minolab {

/// A survey of ordinary play, then a rehearsal with a level at every height.
inline constexpr std::size_t kPilotStages = 2;

/// The plan of the replication that follows these pilot stages. It depends on nothing but its arguments.
SplittingPlan plan_after(const Setup& setup, std::span<const ReplicationResult> pilots);

}  // namespace minolab
