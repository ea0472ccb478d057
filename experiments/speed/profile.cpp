#include "experiments/speed/profile.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "experiments/io/text.hpp"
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
    throw InputError(
        fmt::format("{} is missing; build with -DMINOLAB_BENCH=ON, and keep it beside minolab", path.string()));
}

/// Returns the pipe that its output comes through.
int start(std::vector<std::string> words, pid_t& child) {
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == 0) return ends[0];
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
}

struct Round {
    std::string output;
    bool is_whole = false;
};

/// Stops the program as soon as `may_go_on` says no.
Round run_round(const ProfileOptions& options, const std::function<bool()>& may_go_on) {
    pid_t child = 0;
    pollfd pipe{start({bench_program(), "--benchmark_format=json", "--benchmark_min_time=0.008",
                       "--benchmark_filter=" + options.filter},
                      child),
                POLLIN, 0};
    Round round;
    std::array<char, 1U << 16U> buffer{};
    while (!round.is_whole && may_go_on()) {
        if (poll(&pipe, 1, 100) <= 0) continue;
        const ssize_t size = read(pipe.fd, buffer.data(), buffer.size());
        round.output.append(buffer.data(), std::max<ssize_t>(size, 0));
        round.is_whole = size == 0;
    }
    if (!round.is_whole) kill(child, SIGKILL);
    close(pipe.fd);
    int status = 0;
    waitpid(child, &status, 0);
    // Ctrl-C reaches the child too.
    round.is_whole = round.is_whole && !was_interrupted();
    if (!round.is_whole || status == 0) return round;
    if (WIFEXITED(status) && WEXITSTATUS(status) == kNothingMatched) {
        throw InputError(
            fmt::format("--filter {} matches nothing; minolab-bench --benchmark_list_tests lists the names",
                        in_quotes(options.filter)));
    }
    throw std::runtime_error(WIFEXITED(status) ? fmt::format("minolab-bench failed with status {}", WEXITSTATUS(status))
                                               : fmt::format("minolab-bench was ended by signal {}", WTERMSIG(status)));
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
