// The one way that work is spread over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace minolab {

/// Calls work(i) for each i below `count`, each as a oneTBB task of its own, and waits for them all.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace minolab
