#include "experiments/system/machine.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>

#include "experiments/io/text.hpp"

namespace minolab {
namespace {

namespace fs = std::filesystem;

constexpr double kNoQuota = std::numeric_limits<double>::infinity();

/// In CPUs. Version 2 of cgroups keeps both numbers in one file, and version 1 in two.
double quota_of(const fs::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream("/sys/fs/cgroup" / group / "cpu.max") >> quota >> period)) {
        std::ifstream("/sys/fs/cgroup/cpu" / group / "cpu.cfs_quota_us") >> quota;
        std::ifstream("/sys/fs/cgroup/cpu" / group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : kNoQuota;
}

/// The tightest quota on this process's group or any above it.
double cgroup_quota() {
    double quota = quota_of("");
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {  // such as 0::/user.slice or 4:cpu,cpuacct:/docker
        const std::size_t path = line.find(":/");
        const std::string controllers = line.substr(0, path);
        if (path == std::string::npos || (controllers != "0:" && controllers.find("cpuacct") == std::string::npos))
            continue;
        for (fs::path group = fs::path(line.substr(path + 1)).relative_path(); !group.empty();
             group = group.parent_path()) {
            quota = std::min(quota, quota_of(group));
        }
    }
    return quota;
}

}  // namespace

std::string cpu_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "unknown";
}

int usable_cpus() {
    return static_cast<int>(std::clamp<double>(std::ceil(cgroup_quota()), 1, tbb::info::default_concurrency()));
}

void with_threads(int threads, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

}  // namespace minolab
