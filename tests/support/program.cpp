#include "support/program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "support/catch.hpp"

namespace minolab::test {
namespace {

std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

}  // namespace

Sandbox::Sandbox() {
    std::string name = std::filesystem::temp_directory_path() / "minolab-test-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder_ = name;
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

Sandbox::Process Sandbox::start(const std::string& command_line) {
    const std::filesystem::path log = path(fmt::format(".log{}", ++processes_));
    const std::string script =
        R"(cd "$1" && PATH="$2:$PATH" && exec >"$3.out" 2>"$3.err" </dev/null && exec )" + command_line;
    std::vector<std::string> words = {"sh", "-c", script, "sh", folder_, MINOLAB_PROGRAM_FOLDER, log};
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    pid_t pid = 0;
    REQUIRE(posix_spawnp(&pid, "sh", nullptr, nullptr, argv.data(), environ) == 0);
    return {pid, log};
}

Sandbox::Process::~Process() {
    if (pid_ != 0) stop_with(SIGKILL);
}

Finished Sandbox::Process::wait() {
    int status = 0;
    rusage usage{};
    wait4(std::exchange(pid_, 0), &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contents_of(log_.string() + ".out"),
            contents_of(log_.string() + ".err"), usage.ru_maxrss};
}

Finished Sandbox::Process::stop_with(int signal) {
    kill(pid_, signal);
    return wait();
}

nlohmann::json Sandbox::result(const std::string& arguments) {
    const Finished finished = run("minolab " + arguments + " --json");
    INFO(arguments << "\n" << finished.err);
    REQUIRE(finished.status == 0);
    return finished.json();
}

void Sandbox::check_refused(const std::string& arguments, std::initializer_list<std::string> words) {
    const Finished finished = run("minolab " + arguments);
    INFO(arguments << "\n" << finished.err);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK(std::ranges::count(finished.err, '\n') <= 2);
    for (const std::string& word : words) {
        INFO(word);
        CHECK(finished.err.find(word) != std::string::npos);
    }
}

std::string Sandbox::read(const std::string& name) const { return contents_of(path(name)); }

void Sandbox::write(const std::string& name, const std::string& content) const {
    std::ofstream(path(name), std::ios::binary) << content;
}

void Sandbox::wait_for_change(const std::string& name) const {
    const std::string before = read(name);
    for (int tries = 0; read(name) == before; ++tries) {
        if (tries == 30'000) FAIL(name << " never changed");
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

nlohmann::json without_timings(nlohmann::json result) {
    if (result.is_object()) {
        for (const char* key : {"machine", "seconds", "ns_per_evaluation", "ms_per_move", "ms_per_move_p99",
                                "ms_per_move_interval", "seconds_needed", "pareto"}) {
            result.erase(key);
        }
    }
    if (result.is_structured()) {
        for (nlohmann::json& member : result) member = without_timings(std::move(member));
    }
    return result;
}

nlohmann::json without_later_measures(nlohmann::json result) {
    for (const char* key :
         {"t_spins", "t_spin_minis", "t_spin_singles", "t_spin_doubles", "t_spin_triples", "back_to_backs",
          "longest_back_to_back", "combos", "longest_combo", "perfect_clears", "keys", "keys_per_piece"}) {
        result.at(key) = nullptr;
    }
    return result;
}

}  // namespace minolab::test
