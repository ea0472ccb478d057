#include "experiments/system/machine.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>

#include "experiments/io/text.hpp"

namespace minolab {
namespace {

namespace fs = std::filesystem;

/// Version 2 of cgroups keeps both numbers in one file, and version 1 in two.
double quota_in(const fs::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/// AArch64 gives only numbers. The names are those of util-linux's lscpu.
std::string arm_name(const std::string& implementer, const std::string& part) {
    static const std::map<std::string, std::string> names = {{"0x41", "Arm"},
                                                             {"0x43", "Cavium"},
                                                             {"0x46", "Fujitsu"},
                                                             {"0x48", "HiSilicon"},
                                                             {"0x4e", "NVIDIA"},
                                                             {"0x51", "Qualcomm"},
                                                             {"0x61", "Apple"},
                                                             {"0x6d", "Microsoft"},
                                                             {"0xc0", "Ampere"},
                                                             {"0x41 0xd03", "Cortex-A53"},
                                                             {"0x41 0xd07", "Cortex-A57"},
                                                             {"0x41 0xd08", "Cortex-A72"},
                                                             {"0x41 0xd0b", "Cortex-A76"},
                                                             {"0x41 0xd0c", "Neoverse-N1"},
                                                             {"0x41 0xd49", "Neoverse-N2"},
                                                             {"0x41 0xd8e", "Neoverse-N3"},
                                                             {"0x41 0xd40", "Neoverse-V1"},
                                                             {"0x41 0xd4f", "Neoverse-V2"},
                                                             {"0x41 0xd84", "Neoverse-V3"}};
    const auto name = [&](const std::string& key, const std::string& plain) {
        return names.contains(key) ? names.at(key) : plain;
    };
    return name(implementer, "implementer " + implementer) + " " + name(implementer + " " + part, "part " + part);
}

}  // namespace

std::string cpu_name(const std::string& root) {
    std::map<std::string, std::string> facts;  // of the first core
    std::ifstream info(root + "/proc/cpuinfo");
    for (std::string key, value; std::getline(info, key, ':') && std::getline(info, value);)
        facts.emplace(trim(key), trim(value));
    if (facts.contains("CPU part")) return arm_name(facts["CPU implementer"], facts["CPU part"]);
    return facts.emplace("model name", "unknown").first->second;
}

double cpu_quota(const std::string& root) {
    double quota = INFINITY;
    std::ifstream groups(root + "/proc/self/cgroup");
    // Such as 0::/user.slice, 4:cpu:/docker or 4:cpu,cpuacct:/docker. The controllers name the mount.
    for (std::string id, controllers, path;
         std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        if (!controllers.empty() && std::ranges::count(split(controllers, ","), "cpu") == 0) continue;
        for (const std::string& mount : {controllers, std::string(controllers.empty() ? "" : "cpu")}) {
            fs::path group = fs::path(root + "/sys/fs/cgroup") / mount;
            for (const fs::path& step : fs::path("." + path)) quota = std::min(quota, quota_in(group /= step));
        }
    }
    return quota;
}

int cpus_each(int cores, double quota, Sharers sharers) {
    const int own_cores = cores / sharers.of_cores;
    return std::max(1, static_cast<int>(std::min<double>(own_cores, std::ceil(quota) / sharers.of_quota)));
}

int usable_cpus(Sharers sharers) { return cpus_each(tbb::info::default_concurrency(), cpu_quota(), sharers); }

void with_threads(int threads, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

}  // namespace minolab
