#include "reports/sections/timings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

double wall_nanoseconds(const Json& run) {
    const std::string unit = run["time_unit"].text();
    return run["real_time"].number() * (unit == "s" ? 1e9 : unit == "ms" ? 1e6 : unit == "us" ? 1e3 : 1);
}

/// Google Benchmark rates items by CPU time unless the name says otherwise. It reports a manual time as the real one.
bool is_rated_by_wall_time(const std::string& run_name) {
    return std::ranges::any_of(split(run_name, '/'),
                               [](const auto& part) { return part == "real_time" || part == "manual_time"; });
}

double nanoseconds_an_item(const Json& run, bool by_wall_time) {
    if (!(run["items_per_second"].number() > 0)) return wall_nanoseconds(run);
    return 1e9 / run["items_per_second"].number() *
           (by_wall_time ? 1 : run["real_time"].number() / run["cpu_time"].number());
}

Timing named(const std::string& run_name) {
    std::vector<std::string> parts = split(run_name, '/');
    std::erase_if(parts, [](const std::string& part) {
        return part == "real_time" || part.starts_with("min_time:") || part.starts_with("repeats:");
    });
    const auto number = [&](std::size_t index, const std::string& key) {
        if (index >= parts.size() || !parts[index].starts_with(key)) return 0;
        return static_cast<int>(std::clamp(std::strtol(&parts[index][key.size()], nullptr, 10), 0L, 1L << 30));
    };
    // The short list repeats kernels in their usual setting.
    if (parts.size() == 3 && parts[0] == "rates") parts = {parts[1], parts[2], "lanes:16", "batch:512"};
    Timing timing{join(parts, "/")};
    if (parts.size() == 4 && number(2, "lanes:") > 0 && number(3, "batch:") > 0) {
        timing = {timing.name, parts[0], parts[1], number(2, "lanes:"), number(3, "batch:")};
    } else if (parts.size() == 3 && parts[0] == "search" && number(2, "threads:") > 0) {
        timing = {.name = timing.name, .kernel = parts[1], .threads = number(2, "threads:")};
    }
    return timing;
}

double mean_of(const std::vector<Json>& runs, std::string_view key) {
    double sum = 0;
    for (const Json& run : runs) sum += run[key].number();
    return sum / static_cast<double>(runs.size());
}

/// Uses the repetitions themselves or, where the file has only their aggregates, the mean and the deviation.
Timing summary_of(const std::string& run_name, const std::vector<Json>& entries) {
    Timing timing = named(run_name);
    const auto entries_called = [&](std::string_view aggregate) {
        std::vector<Json> found = entries;
        std::erase_if(found, [&](const Json& entry) { return entry["aggregate_name"].text() != aggregate; });
        return found;
    };
    const bool has_repetitions = !entries_called("").empty();
    const std::vector<Json> runs = entries_called(has_repetitions ? "" : "mean");
    std::vector<double> logs;
    logs.reserve(runs.size());
    const bool by_wall_time = is_rated_by_wall_time(run_name);
    for (const Json& run : runs) logs.push_back(std::log(nanoseconds_an_item(run, by_wall_time)));

    timing.runs = static_cast<double>(logs.size());
    timing.mean_log = timing.variance_log = logs.empty() ? kUnknown : 0;
    for (const double log : logs) timing.mean_log += log / timing.runs;
    for (const double log : logs) timing.variance_log += std::pow(log - timing.mean_log, 2) / (timing.runs - 1);
    if (logs.size() == 1) timing.variance_log = kUnknown;
    if (!has_repetitions) {
        timing.runs = mean_of(runs, "repetitions");
        timing.variance_log = std::pow(mean_of(entries_called("stddev"), "real_time") / mean_of(runs, "real_time"), 2);
    }
    timing.cycles = mean_of(runs, "cycles");
    timing.instructions = mean_of(runs, "instructions");
    timing.cpu_share = mean_of(runs, "cpu_time") / mean_of(runs, "real_time");
    return timing;
}

}  // namespace

Estimate Timing::nanoseconds() const {
    return Estimate::log_normal(std::exp(mean_log), student_quantile(runs - 1) * std::sqrt(variance_log / runs));
}

Estimate Timing::over(const Timing& other) const {
    const double mine = variance_log / runs;
    const double theirs = other.variance_log / other.runs;
    const double sum = mine + theirs;
    const double freedom = sum * sum / (mine * mine / (runs - 1) + theirs * theirs / (other.runs - 1));
    const double welch = sum == 0 ? 0 : student_quantile(freedom) * std::sqrt(sum);
    // A part with few runs may have varied little by luck, and Welch's degrees of freedom would then be too many.
    return Estimate::log_normal(std::exp(mean_log - other.mean_log),
                                std::max({welch, nanoseconds().log_margin, other.nanoseconds().log_margin}));
}

Profile::Profile(const Source& source) : label(source.name), source_(source) {
    std::vector<std::string> names;
    std::map<std::string, std::vector<Json>> entries;
    for (const Json& entry : source.json["benchmarks"].items()) {
        if (entry["error_occurred"].is_true() || entry["skipped"].is_true()) continue;
        const std::string name = entry[entry["run_name"].exists() ? "run_name" : "name"].text();
        if (entries[name].empty()) names.push_back(name);
        entries[name].push_back(entry);
    }
    std::map<std::string, int> namesakes;
    for (const std::string& name : names) ++namesakes[named(name).name];
    for (const std::string& name : names) {
        Timing timing = summary_of(name, entries[name]);
        // Another program may time one function by several clocks.
        if (timing.kernel.empty() && namesakes[timing.name] > 1) timing.name = name;
        if (is_known(timing.mean_log) && indexes_.emplace(timing.name, timings_.size()).second) {
            timings_.push_back(std::move(timing));
        }
    }
}

const Timing* Profile::find(const std::string& name) const {
    const auto found = indexes_.find(name);
    return found == indexes_.end() ? nullptr : &timings_[found->second];
}

std::vector<std::string> Profile::warnings() const {
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& problem) { warnings.push_back(fmt::format("{} {}", label, problem)); };
    if (is_debug_build(context()["build_type"].text())) {
        warn("comes from a debug build; its timings say little.");
    } else if (!context()["build_type"].exists() && is_debug_build(context()["library_build_type"].text())) {
        warn("used a debug build of Google Benchmark, as Debian's is, and does not say how the program was built.");
    }
    if (const std::string emulator = context()["emulator"].text(); !emulator.empty() && emulator != "none") {
        warn(fmt::format("ran under an emulator ({}); its timings are not a real CPU's.", emulator));
    }
    // The load average remembers a build that has just ended, so a measure of the moment comes first.
    const std::string busy = context()["busy_cpus"].text();
    double load = context()["load_avg"].at(0).number();
    std::from_chars(busy.data(), busy.data() + busy.size(), load);
    const double cpus = context()["num_cpus"].number();
    const auto starved = static_cast<double>(std::ranges::count_if(
        timings_, [](const Timing& timing) { return timing.lanes > 0 && timing.cpu_share < 0.9; }));
    if (starved > 0.05 * static_cast<double>(timings_.size())) {
        warn(fmt::format("ran on a busy machine: {} lost over a tenth of their time to other work.",
                         counted(starved, "benchmark")));
    } else if (load > std::max(0.8, cpus / 4)) {
        warn(fmt::format("started on a busy machine, with a load of {} on {}.", readable(load), counted(cpus, "CPU")));
    }
    if (source_.json["interrupted"].is_true()) warn("was interrupted, and has fewer repetitions than were asked for.");
    return warnings;
}

std::string Difference::verdict() const {
    if (!is_known(ratio.low)) return "no repetitions";
    return ratio.low > 1 ? "slower" : ratio.high < 1 ? "faster" : "within the noise";
}

std::vector<Difference> differences_of(const Profile& baseline, const Profile& profile) {
    std::vector<Difference> differences;
    for (const Timing& timing : profile.timings()) {
        if (const Timing* before = baseline.find(timing.name))
            differences.push_back({before, &timing, timing.over(*before)});
    }
    std::ranges::stable_sort(differences, std::greater{}, [](const Difference& one) {
        return std::pair(one.is_beyond_noise(), std::abs(std::log(one.ratio.number())));
    });
    return differences;
}

std::vector<std::string> summary_of(const Profile& baseline, const Profile& profile) {
    constexpr std::size_t kMostNamed = 5;
    const std::vector<Difference> differences = differences_of(baseline, profile);
    const auto shared = static_cast<double>(differences.size());
    if (shared == 0) return {profile.label + " shares no benchmark with the baseline."};
    std::map<std::string, std::vector<std::string>> names;
    double sum_of_logs = 0;
    for (const Difference& one : differences) {
        names[one.verdict()].push_back(
            fmt::format("{} ({} times as long)", one.after->name, readable(one.ratio.number())));
        sum_of_logs += std::log(one.ratio.number());
    }
    const auto count = [&](const char* verdict) { return static_cast<double>(names[verdict].size()); };
    const double tested = shared - count("no repetitions");
    std::vector<std::string> sentences = {
        fmt::format("Over {} in common, {} takes {} times as long as {} (geometric mean).",
                    counted(shared, "benchmark"), profile.label, readable(std::exp(sum_of_logs / shared)),
                    baseline.label),
        tested == 0
            ? "Without repetitions, no difference can be told from noise."
            : fmt::format("Beyond the noise, it is faster in {} and slower in {}; chance alone would give about {}.",
                          readable(count("faster")), readable(count("slower")), readable(std::round(tested / 20)))};
    for (const auto& [verdict, title] : {std::pair("slower", "Slower"), std::pair("faster", "Faster")}) {
        std::vector<std::string>& named = names[verdict];
        const bool has_more = named.size() > kMostNamed;
        named.resize(std::min(named.size(), kMostNamed));
        if (!named.empty())
            sentences.push_back(fmt::format("{}: {}{}.", title, join(named, ", "), has_more ? ", and more" : ""));
    }
    return sentences;
}

}  // namespace minolab::reports
