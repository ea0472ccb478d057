// The CPU: its name, how many threads to use on it, and using that many.
#pragma once

#include <functional>
#include <string>

namespace minolab {

/// These two read /proc and /sys under `root`.
std::string cpu_name(const std::string& root = "");
/// In CPUs: the tightest on this process's cgroup or any above it. Infinite if there is none.
double cpu_quota(const std::string& root = "");

/// How many processes, this one included, divide up its cores and its quota.
struct Sharers {
    int of_cores = 1;
    int of_quota = 1;
};

/// Each one's part of so many cores under such a quota.
int cpus_each(int cores, double quota, Sharers sharers);
/// This process's part of the CPUs that its affinity and its quota allow.
int usable_cpus(Sharers sharers = {});

/// Runs `work` with oneTBB held to exactly this many threads.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace minolab
