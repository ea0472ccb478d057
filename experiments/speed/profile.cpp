#include "experiments/speed/profile.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "experiments/io/text.hpp"
#include "experiments/system/child_process.hpp"
#include "experiments/system/cores.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"

namespace minolab {
namespace {

/// The status with which minolab-bench answers a filter that matches nothing.
constexpr int kNothingMatched = 2;

std::string bench_program() {
    const std::filesystem::path path =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("minolab-bench");
    if (access(path.c_str(), X_OK) == 0) return path;
    // In Python the executable is the interpreter, and our programs lie beside the library.
    Dl_info info;
    link_map* file = nullptr;
    dladdr1(&kNothingMatched, &info, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP);
    if (file != nullptr && file->l_name[0] == '/') {
        const std::filesystem::path beside = std::filesystem::path(file->l_name).replace_filename("minolab-bench");
        if (access(beside.c_str(), X_OK) == 0) return beside;
    }
    throw InputError(
        fmt::format("{} is missing; build with -DMINOLAB_BENCH=ON, and keep it beside minolab", path.string()));
}

struct Round {
    std::string output;
    bool is_whole = false;
};

/// Stops the program as soon as `may_go_on` says no.
Round run_round(const ProfileOptions& options, const std::function<bool()>& may_go_on) {
    constexpr std::size_t kLongestLine = 1U << 16U;
    ChildProcess bench({bench_program(), "--benchmark_format=json", "--benchmark_min_time=" MINOLAB_BENCH_MIN_TIME,
                        "--benchmark_filter=" + options.filter},
                       kLongestLine, nullptr);
    Round round;
    while (!round.is_whole && may_go_on()) {
        const std::optional<LineReader::Line> line = bench.receive(seconds_from_now(0.1));
        if (line) round.output += line->text;
        round.is_whole = !line && bench.has_ended();
    }
    const int status = round.is_whole ? bench.wait() : 0;
    if (status == 0) return round;
    if (status == kNothingMatched) {
        throw InputError(
            fmt::format("--filter {} matches nothing; minolab-bench --benchmark_list_tests lists the names",
                        in_quotes(options.filter)));
    }
    throw std::runtime_error(
        fmt::format("minolab-bench failed with status {}: {}", status, printable(bench.last_words())));
}

/// Of a round that was cut short, the benchmarks that it finished.
Json parsed(const Round& round) {
    if (round.is_whole) return Json::parse(round.output);
    const std::size_t list = round.output.find("\"benchmarks\"");
    const std::size_t last = round.output.rfind('}');
    if (list == std::string::npos || last < list) return {};
    const Json json = Json::parse(round.output.substr(0, last + 1) + "]}", nullptr, false);
    return json.is_discarded() ? Json() : json;
}

}  // namespace

Json take_profile(const ProfileOptions& options) {
    const CorePin pin(options.cores);
    const Clock::time_point started = Clock::now();
    ProgressLine progress({.unit = "rounds"}, options.seconds);
    Json context;
    Json benchmarks = Json::array();
    int rounds = 0;
    const auto may_go_on = [&] {
        const double seconds = seconds_since(started);
        const double fraction = std::max(seconds / options.seconds, static_cast<double>(rounds) / options.rounds);
        progress.update({static_cast<double>(rounds), "rounds", fraction});
        return !was_interrupted() && seconds < options.seconds;
    };
    for (; rounds < options.rounds; ++rounds) {
        if (rounds > 0 && seconds_since(started) * (rounds + 1) / rounds > options.seconds) break;
        const Round round = run_round(options, may_go_on);
        Json output = parsed(round);
        // Later rounds would report the load that the earlier ones made.
        if (rounds == 0) context = output["context"];
        for (Json& entry : output["benchmarks"]) {
            for (const char* key :
                 {"family_index", "per_family_instance_index", "run_name", "repetitions", "threads"}) {
                entry.erase(key);
            }
            entry["repetition_index"] = rounds;
            benchmarks.push_back(std::move(entry));
        }
        if (!round.is_whole) break;
    }
    if (context.is_object()) context.erase("executable");  // a profile is for passing on, and that path is private
    return {{"rounds", rounds}, {"context", context}, {"benchmarks", benchmarks}};
}

}  // namespace minolab
