#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

#include "counters.hpp"
#include "experiments/system/cores.hpp"
#include "experiments/system/machine.hpp"
#include "suite.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace minolab::bench {
namespace {

constexpr const char* kHidden = "not exposed";

/// Empty if there is no such file.
std::string cpu_setting(const std::string& path) {
    std::string line;
    std::getline(std::ifstream("/sys/devices/system/cpu/" + path), line);
    return line;
}

std::string on_or_off(const std::string& setting, std::string_view on) {
    return setting.empty() ? kHidden : setting == on ? "on" : "off";
}

std::string turbo() {
    const std::string no_turbo = cpu_setting("intel_pstate/no_turbo");
    return no_turbo.empty() ? on_or_off(cpu_setting("cpufreq/boost"), "1") : on_or_off(no_turbo, "0");
}

/// Clock ticks of work, over all CPUs since boot.
double working_ticks() {
    std::string name;
    std::array<double, 3> user_nice_system{};
    std::ifstream("/proc/stat") >> name >> user_nice_system[0] >> user_nice_system[1] >> user_nice_system[2];
    return user_nice_system[0] + user_nice_system[1] + user_nice_system[2];
}

/// How many CPUs other programs keep at work while this one waits.
double busy_cpus() {
    constexpr std::chrono::duration<double> kWait(0.15);
    const double before = working_ticks();
    std::this_thread::sleep_for(kWait);
    return (working_ticks() - before) / static_cast<double>(sysconf(_SC_CLK_TCK)) / kWait.count();
}

/// The name that a hypervisor, or an emulator playing one, gives itself.
std::string hypervisor() {
#ifdef __x86_64__
    std::array<unsigned, 4> words{};
    __cpuid(1, words[0], words[1], words[2], words[3]);
    if (words[2] >> 31U == 0) return "";
    __cpuid(0x40000000, words[0], words[1], words[2], words[3]);
    std::array<char, 13> name{};
    std::memcpy(name.data(), &words[1], 12);
    return name.data();
#else
    return "";
#endif
}

/// QEMU's user mode passes on the host's /proc/cpuinfo, which then speaks of another CPU family than the program's.
bool runs_on_another_family() {
#ifdef __x86_64__
    constexpr std::string_view kForeignLine = "CPU implementer";
#else
    constexpr std::string_view kForeignLine = "vendor_id";
#endif
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(kForeignLine)) return true;
    }
    return false;
}

std::string emulator() {
    const char* preloaded = std::getenv("LD_PRELOAD");
    if (preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr) return "Valgrind";
    if (hypervisor().starts_with("TCG")) return "QEMU";
    return runs_on_another_family() ? "of another CPU family" : "none";
}

}  // namespace

void describe_machine() {
    const std::vector<int> cores = allowed_cores();
    const std::string governor = cpu_setting(fmt::format("cpu{}/cpufreq/scaling_governor", cores[0]));
    const std::string obstacle = HardwareCounter(HardwareCounter::Event::Cycles).obstacle();
    benchmark::AddCustomContext("cpu", cpu_name());
    benchmark::AddCustomContext("compiler", MINOLAB_COMPILER);
    benchmark::AddCustomContext("build_type", MINOLAB_BUILD_TYPE);
    benchmark::AddCustomContext("version", MINOLAB_VERSION);
    benchmark::AddCustomContext("cores", fmt::format("{}", fmt::join(cores, ",")));
    benchmark::AddCustomContext("governor", governor.empty() ? kHidden : governor);
    benchmark::AddCustomContext("turbo", turbo());
    benchmark::AddCustomContext("smt", on_or_off(cpu_setting("smt/active"), "1"));
    benchmark::AddCustomContext("busy_cpus", fmt::format("{:.1f}", busy_cpus()));
    benchmark::AddCustomContext("emulator", emulator());
    benchmark::AddCustomContext("counters", obstacle.empty() ? "cycles and instructions" : "unreadable: " + obstacle);
}

}  // namespace minolab::bench
