// The CPU: its name, how many threads to use on it, and using that many.
#pragma once

#include <functional>
#include <string>

namespace minolab {

std::string cpu_name();

/// The CPUs that this process may use, by its affinity and its cgroup's quota.
int usable_cpus();

/// Runs `work` with oneTBB held to exactly this many threads.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace minolab
