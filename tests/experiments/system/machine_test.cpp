// What is read of the machine, from files as Linux writes them.
#include "experiments/system/machine.hpp"

#include <cmath>
#include <map>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

template <class Read>
auto read_machine(Read read, const std::map<std::string, std::string>& files) {
    const Sandbox box;
    for (const auto& [name, content] : files) {
        std::filesystem::create_directories(box.path(name).parent_path());
        box.write(name, content);
    }
    return read(box.path(""));
}

TEST_CASE("the CPU quota is found under either version of cgroups, however the controllers are mounted") {
    for (const auto& [groups, mount] :
         {std::pair<std::string, std::string>{"5:cpuacct:/other\n4:cpu:/a/b\n3:cpuset:/\n", "cpu"},
          {"4:cpu,cpuacct:/a/b\n0::/\n", "cpu,cpuacct"},
          {"4:cpuacct,cpu:/a/b\n", "cpu"}}) {
        INFO(groups);
        const std::string folder = "sys/fs/cgroup/" + mount + "/a/";
        CHECK(read_machine(cpu_quota, {{"proc/self/cgroup", groups},
                                       {folder + "cpu.cfs_quota_us", "250000\n"},
                                       {folder + "cpu.cfs_period_us", "100000\n"},
                                       {folder + "b/cpu.cfs_quota_us", "-1\n"},
                                       {folder + "b/cpu.cfs_period_us", "100000\n"}}) == 2.5);
    }
    CHECK(read_machine(cpu_quota, {{"proc/self/cgroup", "0::/a\n"},
                                   {"sys/fs/cgroup/cpu.max", "300000 100000\n"},
                                   {"sys/fs/cgroup/a/cpu.max", "max 100000\n"}}) == 3);
    CHECK(std::isinf(read_machine(cpu_quota, {})));
}

TEST_CASE("processes divide the cores and the quota that they share, and each keeps a thread") {
    CHECK(cpus_each(64, 8, {4, 4}) == 2);
    CHECK(cpus_each(16, 8, {1, 4}) == 2);
    CHECK(cpus_each(16, INFINITY, {1, 4}) == 16);
    CHECK(cpus_each(8, INFINITY, {4, 4}) == 2);
    CHECK(cpus_each(64, 2.5, {}) == 3);
    CHECK(cpus_each(2, 0.5, {4, 4}) == 1);
}

TEST_CASE("the CPU is named on x86 and on AArch64") {
    const auto name = [](const std::string& info) { return read_machine(cpu_name, {{"proc/cpuinfo", info}}); };
    CHECK(name("processor\t: 0\npower management:\nmodel name\t: AMD EPYC 7B13\n\nprocessor\t: 1\n") ==
          "AMD EPYC 7B13");
    CHECK(name("processor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd0c\n\nprocessor\t: 1\n") ==
          "Arm Neoverse-N1");
    CHECK(name("CPU implementer\t: 0x61\nCPU part\t: 0x023\n") == "Apple part 0x023");
    CHECK(name("") == "unknown");
}

}  // namespace
}  // namespace minolab::test
