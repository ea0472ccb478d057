// Where one bot's time goes, by the clock alone.
#pragma once

#include "experiments/player/player.hpp"

namespace minolab {

/// Plays `streams` games on this thread, for rounds that share the seconds. Returns `rounds`; Google Benchmark's
/// `benchmarks`, whose item is an evaluation; and the `kernels` and `features`, the costliest first.
///
/// Every call of a kernel is timed. Now and then one is also repeated without each feature's terms in turn, and what
/// that saves is the feature's cost. Work that features share therefore counts for none of them.
Json profile_bot(const Setup& setup, Isa isa, int streams, int rounds, double seconds);

}  // namespace minolab
