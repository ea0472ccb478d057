// Kernel profiles, alone or side by side.
#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

constexpr std::string_view kMainKernel = "last_ply";
constexpr std::size_t kMostRows = 60;

/// Each kernel on each ISA as a search mostly meets it: in the narrowest lanes and the largest batch.
std::vector<const Timing*> usual_timings(const Profile& profile) {
    std::vector<const Timing*> usual;
    for (const Timing& timing : profile.timings()) {
        if (timing.lanes == 0) continue;
        const auto same = std::ranges::find_if(
            usual, [&](const Timing* other) { return other->kernel == timing.kernel && other->isa == timing.isa; });
        if (same == usual.end()) {
            usual.push_back(&timing);
        } else if (std::pair(-timing.lanes, timing.batch) > std::pair(-(*same)->lanes, (*same)->batch)) {
            *same = &timing;
        }
    }
    return usual;
}

/// The main kernel, or failing that the first, on the ISA where it is fastest.
const Timing* headline_of(const Profile& profile) {
    const std::vector<const Timing*> usual = usual_timings(profile);
    if (usual.empty()) return nullptr;
    return *std::ranges::min_element(usual, {}, [&](const Timing* timing) {
        return std::tuple(timing->kernel != kMainKernel, timing->kernel != usual[0]->kernel, timing->mean_log);
    });
}

Estimate speed_up(const Profile& profile, const Timing& timing) {
    const Timing* scalar =
        profile.find(fmt::format("{}/scalar/lanes:{}/batch:{}", timing.kernel, timing.lanes, timing.batch));
    return scalar == nullptr || scalar == &timing ? Estimate{} : scalar->over(timing);
}

using Measure = std::function<Estimate(const Profile&, const Timing&)>;

/// A row for each kernel. One profile has a series for each ISA; of several, each has one, on its fastest ISA.
Chart by_kernel(std::span<const Profile> profiles, const Axis& axis, const Measure& measure) {
    Chart chart{{"Kernel"}, axis};
    const bool alone = profiles.size() == 1;
    for (const Profile& profile : profiles) {
        const Timing* headline = headline_of(profile);
        for (const Timing* timing : usual_timings(profile)) {
            if (!alone && timing->isa != headline->isa) continue;
            Series& series = chart.series_named(alone ? timing->isa : profile.label + ", " + timing->isa, Mark::Dots);
            const Estimate estimate = measure(profile, *timing);
            const std::string row = timing->kernel.substr(timing->kernel.starts_with("feature:") ? 8 : 0);
            if (is_known(estimate.number())) series.points.push_back(point_at(chart.category(row), estimate));
        }
    }
    return chart;
}

Table all_timings(std::span<const Profile> profiles) {
    Table table{{"File", "Benchmark", "ns an item", "95% interval, from", "95% interval, to", "Speed-up over scalar",
                 "Cycles an item", "Instructions an item", "Repetitions"}};
    for (const Profile& profile : profiles) {
        for (const Timing& timing : profile.timings()) {
            const Estimate time = timing.nanoseconds();
            table.rows.push_back({profile.label, timing.name, time.number(), time.low, time.high,
                                  speed_up(profile, timing).number(), timing.cycles, timing.instructions, timing.runs});
        }
    }
    return table;
}

void add_kernels(std::span<const Profile> profiles, const std::string& suffix, bool lists_all, Section& section) {
    const std::string note =
        "On boards from real play, in the narrowest lanes and the largest batch. A feature's time "
        "includes gathering the boards, which is all that constant does.";
    section.add("Time a board" + suffix, note + (lists_all ? " The table has every lane width and batch size." : ""),
                by_kernel(profiles, {"Time a board (ns)", Spacing::Log},
                          [](const Profile&, const Timing& timing) { return timing.nanoseconds(); }),
                lists_all ? all_timings(profiles) : Table{});
    Chart speed_ups = by_kernel(profiles, {"Speed-up over scalar (times)", Spacing::Log}, speed_up);
    speed_ups.series.push_back({"scalar speed", Mark::Guide, {{0, 1}}});
    section.add("Speed-up over scalar" + suffix, "Against the same source, compiled with one lane.", speed_ups);
    section.add("Cycles a board" + suffix, "From the CPU's own counters.",
                by_kernel(profiles, {"Cycles a board", Spacing::Log},
                          [](const Profile&, const Timing& timing) { return Estimate{timing.cycles}; }));
}

void add_lanes_and_batches(const Profile& profile, const std::string& suffix, Section& section) {
    const Timing* headline = headline_of(profile);
    if (headline == nullptr) return;
    Chart chart{{"Lane width and batch size"}, {"Time a board (ns)", Spacing::Log}};
    for (const Timing& timing : profile.timings()) {
        if (timing.kernel != headline->kernel) continue;
        const double row = chart.category(fmt::format("{} bits, {}", timing.lanes, counted(timing.batch, "board")));
        chart.series_named(timing.isa, Mark::Dots).points.push_back(point_at(row, timing.nanoseconds()));
    }
    if (chart.categories.size() < 2) return;
    section.add(
        "Lane width and batch size" + suffix,
        fmt::format("For {}. Taller stacks need wider lanes, and small batches leave lanes empty.", headline->kernel),
        chart);
}

void add_threads(std::span<const Profile> profiles, Section& section) {
    Chart chart{{"Threads", Spacing::Whole}, {"Speed-up over one thread (times)", Spacing::FromZero}};
    double most = 1;
    for (const Profile& profile : profiles) {
        for (const Timing& timing : profile.timings()) {
            const Timing* one = profile.find(fmt::format("search/{}/threads:1", timing.kernel));
            if (timing.threads < 2 || one == nullptr) continue;
            Series& series =
                chart.series_named(profiles.size() == 1 ? timing.kernel : profile.label + ", " + timing.kernel);
            if (series.points.empty()) series.points.push_back({1, 1});
            series.points.push_back(point_at(timing.threads, one->over(timing)));
            most = std::max<double>(most, timing.threads);
        }
    }
    chart.series.push_back({"perfect scaling", Mark::Guide, {{1, 1}, {most, most}}});
    section.add("Thread scaling", "Whole searches on the best ISA, by wall time.", chart);
}

/// Whole searches, and the benchmarks of other programs.
void add_the_rest(std::span<const Profile> profiles, Section& section) {
    Chart chart{{"Benchmark"}, {"Time an item (ns)", Spacing::Log}};
    Table table{{"File", "Benchmark", "ns an item", "95% interval, from", "95% interval, to"}};
    for (const Profile& profile : profiles) {
        for (const Timing& timing : profile.timings()) {
            if (timing.lanes > 0) continue;
            const Estimate time = timing.nanoseconds();
            table.rows.push_back({profile.label, timing.name, time.number(), time.low, time.high});
            const std::string row = timing.name.substr(timing.threads > 0 ? 7 : 0);
            if (chart.categories.size() == kMostRows && std::ranges::count(chart.categories, row) == 0) continue;
            chart.series_named(profile.label, Mark::Dots).points.push_back(point_at(chart.category(row), time));
        }
    }
    section.add(
        "Whole searches and other benchmarks",
        std::string("A search's item is an evaluation. Where a benchmark counts no items, an item is an iteration.") +
            (chart.categories.size() == kMostRows ? " The table has those that do not fit." : ""),
        chart, table);
}

struct Compared {
    std::string name;
    double before;
    double after;
    Estimate ratio;
    std::string verdict;
    std::string row;  ///< Its name in the chart. Empty if it is only for the table.
};

/// Those beyond the noise come first. Neither direction may crowd out the other.
void add_differences(const std::vector<Compared>& benchmarks, const std::string& baseline, const std::string& file,
                     const std::string& note, Section& section) {
    Chart chart{{"Benchmark"}, {"Time over the baseline's (times)", Spacing::Log}};
    for (const char* verdict : {"faster", "slower", "within the noise", "no repetitions"})
        chart.series_named(verdict, Mark::Dots);
    Table table{
        {"Benchmark", "Baseline (ns)", "This file (ns)", "Ratio", "95% interval, from", "95% interval, to", "Verdict"}};
    for (const Compared& one : benchmarks) {
        table.rows.push_back(
            {one.name, one.before, one.after, one.ratio.number(), one.ratio.low, one.ratio.high, one.verdict});
        std::vector<Point>& points = chart.series_named(one.verdict, Mark::Dots).points;
        const bool is_beyond_noise = one.verdict == "faster" || one.verdict == "slower";
        const bool has_room = is_beyond_noise ? points.size() < kMostRows / 2 : chart.categories.size() < kMostRows;
        if (has_room && !one.row.empty()) points.push_back(point_at(chart.category(one.row), one.ratio));
    }
    chart.series.push_back({baseline, Mark::Guide, {{0, 1}}});
    section.add(fmt::format("{} against {}", file, baseline),
                fmt::format("A difference exceeds the noise when its interval leaves out 1, and those come first.{} "
                            "The table has every benchmark.",
                            note),
                chart, table);
}

void add_comparison(const Profile& baseline, const Profile& profile, Section& section) {
    // The chart has room for the kernels of one ISA: the last that both have, which is the widest.
    std::vector<const Timing*> usual = usual_timings(profile);
    std::erase_if(usual, [&](const Timing* timing) { return baseline.find(timing->name) == nullptr; });
    std::vector<Compared> benchmarks;
    for (const Difference& difference : differences_of(baseline, profile)) {
        const Timing& timing = *difference.after;
        std::string row;
        if (difference.is_beyond_noise() || timing.lanes == 0) {
            row = timing.name;
        } else if (std::ranges::count(usual, &timing) > 0 && timing.isa == usual.back()->isa) {
            row = timing.kernel.substr(timing.kernel.starts_with("feature:") ? 8 : 0);
        }
        benchmarks.push_back({timing.name, difference.before->nanoseconds().number(), timing.nanoseconds().number(),
                              difference.ratio, difference.verdict(), row});
    }
    std::ranges::copy(summary_of(baseline, profile), std::back_inserter(section.sentences));
    add_differences(benchmarks, baseline.label, profile.label,
                    usual.empty() ? "" : fmt::format(" Other kernels are drawn for {}.", usual.back()->isa), section);
}

/// Of a profile of one bot.
void add_costs(const Profile& profile, const std::string& suffix, Section& section) {
    const auto add = [&](const std::string& kind, const char* key, const std::string& note) {
        Chart chart{{kind}, {"Share of the bot's time (%)"}};
        for (const Json& cost : profile.source().json[key].items()) {
            const Json interval = cost["share_interval"];
            chart.series_named("share", Mark::Dots)
                .points.push_back({chart.category(cost["name"].text()), 100 * cost["share"].number(),
                                   100 * interval.at(0).number(), 100 * interval.at(1).number()});
        }
        section.add(kind + "s" + suffix, note, chart);
    };
    add("Kernel", "kernels", "The row called search is the time outside the kernels.");
    add("Feature", "features",
        "What each one's terms add to the kernels' time. Work that features share counts for none.");
}

std::string caches_of(const Json& context) {
    std::vector<std::string> caches;
    for (const Json& cache : context["caches"].items()) {
        const std::string type = cache["type"].text();
        caches.push_back(fmt::format("L{}{} {} KiB", cache["level"].text(),
                                     type == "Data"          ? "d"
                                     : type == "Instruction" ? "i"
                                                             : "",
                                     readable(cache["size"].number() / 1024)));
    }
    return join(caches, ", ");
}

Table machines_of(std::span<const Profile> profiles) {
    constexpr std::array<std::pair<const char*, const char*>, 13> kFacts = {{
        {"CPU", "cpu"},
        {"Clock (MHz)", "mhz_per_cpu"},
        {"CPUs", "num_cpus"},
        {"Pinned to", "cores"},
        {"Caches", "caches"},
        {"Governor", "governor"},
        {"Turbo", "turbo"},
        {"SMT", "smt"},
        {"Counters", "counters"},
        {"Compiler", "compiler"},
        {"Build type", "build_type"},
        {"Version", "version"},
        {"Date", "date"},
    }};
    Table table{{"Machine"}};
    for (const Profile& profile : profiles) table.columns.push_back(profile.label);
    for (const auto& [title, key] : kFacts) {
        auto& row = table.rows.emplace_back(1, title);
        for (const Profile& profile : profiles) {
            const std::string fact =
                std::string_view(key) == "caches" ? caches_of(profile.context()) : profile.context()[key].text();
            row.emplace_back(fact.empty() ? "not recorded" : fact);
        }
    }
    return table;
}

/// File names without their folders, unless two would then be alike.
void shorten_labels(std::vector<Profile>& profiles) {
    const auto file_name = [](const Profile& profile) { return profile.path().substr(profile.path().rfind('/') + 1); };
    for (Profile& profile : profiles) {
        if (std::ranges::count(profiles, file_name(profile), file_name) == 1) profile.label = file_name(profile);
    }
}

void introduce(const Profile& profile, Section& section) {
    const bool is_ours = profile.source().json["machine"].exists();
    const std::string program = profile.context()["executable"].text();
    section.command += section.command.empty() ? "" : "\n";
    section.command +=
        is_ours ? command_of(profile.source()) : shell_line({program, "--benchmark_out=" + profile.path()});
    for (const std::string& warning : profile.warnings()) section.warnings.push_back(warning);
    const Timing* headline = headline_of(profile);
    if (headline == nullptr) return;
    const double gain = speed_up(profile, *headline).number();
    section.sentences.push_back(
        fmt::format("In {}, {} is fastest on {}, at {} ns a board{}.", profile.label, headline->kernel, headline->isa,
                    readable(headline->nanoseconds().number()),
                    is_known(gain) ? fmt::format(", {} times the speed of scalar", readable(gain)) : ""));
}

}  // namespace

void describe_comparison(const Json& result, const ReportOptions& /*options*/, Section& section) {
    const std::string baseline = result["config"]["baseline"].text();
    const std::string file = result["config"]["file"].text();
    section.title += fmt::format(": {} against {}", file, baseline);
    for (const Json& sentence : result["summary"].items()) section.sentences.push_back(sentence.text());
    std::vector<Compared> benchmarks;
    for (const Json& row : result["rows"].items()) {
        benchmarks.push_back({row["name"].text(), row["baseline_ns"].number(), row["ns"].number(),
                              Estimate::read(row, "ratio"), row["verdict"].text(), row["name"].text()});
    }
    add_differences(benchmarks, baseline, file, "", section);
}

Section describe_profiles(std::vector<Profile> profiles) {
    shorten_labels(profiles);
    const bool alone = profiles.size() == 1;
    Section section{alone ? "Kernel profile" : "Kernel profiles, side by side",
                    alone ? profiles[0].path() : "Baseline: " + profiles[0].path(), ""};
    for (const Profile& profile : profiles) introduce(profile, section);
    section.tables.push_back(machines_of(profiles));
    for (std::size_t i = 1; i < profiles.size(); ++i) add_comparison(profiles[0], profiles[i], section);
    if (!alone) add_kernels(profiles, ", side by side", false, section);
    for (const Profile& profile : profiles) {
        const std::string suffix = alone ? "" : " in " + profile.label;
        add_kernels({&profile, 1}, suffix, true, section);
        add_lanes_and_batches(profile, suffix, section);
        add_costs(profile, suffix, section);
    }
    add_threads(profiles, section);
    add_the_rest(profiles, section);
    return section;
}

}  // namespace minolab::reports
