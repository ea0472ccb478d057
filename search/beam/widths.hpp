// How many states a beam keeps.
#pragma once

namespace minolab::beam {

inline constexpr int kDefaultWidth = 256;
inline constexpr int kWidest = 100'000;

}  // namespace minolab::beam
