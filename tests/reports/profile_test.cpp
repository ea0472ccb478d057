#include <clocale>
#include <cstdlib>

#include "experiments/system/cores.hpp"
#include "reports/pages.hpp"
#include "reports/sections/timings.hpp"
#include "search/base/error.hpp"
#include "support/program.hpp"

namespace minolab::reports {
namespace {

constexpr std::string_view kScalar = "last_ply/scalar/lanes:16/batch:512";
constexpr std::string_view kVector = "last_ply/avx2/lanes:16/batch:512";

/// Repetitions, as Google Benchmark writes them, of an iteration of 1000 boards.
std::string runs(std::string_view name, const std::vector<double>& nanoseconds, double cpu_share = 1) {
    std::vector<std::string> entries(nanoseconds.size());
    std::ranges::transform(nanoseconds, entries.begin(), [&](double time) {
        return fmt::format(R"({{"run_name":"{}/real_time","real_time":{},"cpu_time":{},"time_unit":"us",)"
                           R"("items_per_second":{},"cycles":{}}})",
                           name, time, time * cpu_share, 1e9 / time, 3 * time);
    });
    return join(entries, ",");
}

Source profile_of(const std::string& name, const std::vector<std::string>& entries, std::string_view context = "") {
    return Source::parse(name, fmt::format(R"({{"context":{{{}}},"benchmarks":[{}]}})", context, join(entries, ",")));
}

}  // namespace

TEST_CASE("a pin holds a thread to the chosen core, and then lets go") {
    const std::vector<int> all = allowed_cores();
    {
        const CorePin pin(parse_cores(fmt::format("{0}-{0},{0}", all.back())));
        CHECK(allowed_cores() == std::vector{all.back()});
        CHECK_THROWS_AS(parse_cores(std::to_string(all.back() + 1)), InputError);
    }
    CHECK(allowed_cores() == all);
}

TEST_CASE("a timing's interval is Student's, on the logarithms") {
    // By hand: the logarithms to base 2 are 0, 1 and 2, so the mean is 1 with an error of 1 / sqrt(3), and t is 4.303.
    const Estimate time = Profile(profile_of("a", {runs(kScalar, {1, 2, 4})})).timings()[0].nanoseconds();
    CHECK(time.number() == Approx(2));
    CHECK(time.high == Approx(std::exp2(1 + 4.302653 / std::sqrt(3))));
    CHECK(time.low == Approx(std::exp2(1 - 4.302653 / std::sqrt(3))));
}

TEST_CASE("a profile gives time, speed-up and cycles for each board") {
    const Report report = make_report({profile_of("a", {runs(kScalar, {80, 80}), runs(kVector, {10, 10})})});
    CHECK(has(report.html, "last_ply is fastest on avx2, at 10 ns a board, 8 times the speed of scalar"));
    CHECK(std::stod(row_of(file_of(report, "speed-up-over-scalar.csv"), "avx2")[2]) == Approx(8));
    CHECK(std::stod(row_of(file_of(report, "cycles-a-board.csv"), "avx2")[2]) == Approx(30));
    CHECK(report.warnings.empty());
}

TEST_CASE("the short list of rates is drawn as kernels") {
    const Report report = make_report({profile_of(
        "a", {runs("rates/drop/scalar/min_time:0.250", {6}), runs("rates/drop/neon/min_time:0.250", {2})})});
    CHECK(has(report.html, "drop is fastest on neon, at 2 ns a board, 3 times the speed of scalar"));
}

TEST_CASE("only differences beyond the noise are called faster or slower") {
    const std::vector sources = {
        profile_of("new", {runs("quiet", {110, 111, 109}), runs("noisy", {80, 110, 150}), runs("once", {50})}),
        profile_of("old", {runs("quiet", {100, 101, 99}), runs("noisy", {70, 100, 140}), runs("once", {100})}),
    };
    const std::string csv = file_of(make_report(sources, {.baseline = "old"}), "new-against-old.csv");
    CHECK(std::stod(row_of(csv, "quiet")[3]) == Approx(1.1).epsilon(0.001));
    CHECK(row_of(csv, "quiet").back() == "\"slower\"");
    CHECK(row_of(csv, "noisy").back() == "\"within the noise\"");
    CHECK(row_of(csv, "once").back() == "\"no repetitions\"");
    CHECK(row_of(file_of(make_report(sources), "old-against-new.csv"), "quiet").back() == "\"faster\"");
    CHECK_THROWS_AS(make_report(sources, {.baseline = "neither"}), UnusableFile);
}

TEST_CASE("the few that are slower are named and drawn, however many are faster") {
    std::vector<std::string> before;
    std::vector<std::string> after;
    for (int i = 0; i < 73; ++i) {
        const std::string name = fmt::format("BM_{}", i);
        before.push_back(runs(name, {100, 101, 99}));
        after.push_back(i < 70 ? runs(name, {10, 10.1, 9.9}) : runs(name, {120, 121, 119}));
    }
    const Report report = make_report({profile_of("old", before), profile_of("new", after)});
    for (const std::string name : {"BM_70", "BM_71", "BM_72"}) {
        CHECK(has(report.html, name + " (1.2 times as long)"));
        CHECK(has(file_of(report, "new-against-old.svg"), ">" + name + "<"));
    }
}

TEST_CASE("a file of aggregates alone still has intervals, and failed benchmarks are left out") {
    const Profile profile(profile_of(
        "a", {R"({"run_name":"BM_Sort/8","aggregate_name":"mean","repetitions":4,"real_time":2,"time_unit":"ms"})",
              R"({"run_name":"BM_Sort/8","aggregate_name":"stddev","repetitions":4,"real_time":0.2,"time_unit":"ms"})",
              R"({"run_name":"BM_Broken","error_occurred":true,"real_time":1})"}));
    REQUIRE(profile.timings().size() == 1);
    CHECK(profile.timings()[0].nanoseconds().number() == Approx(2e6));
    CHECK(profile.timings()[0].nanoseconds().high == Approx(2e6 * std::exp(3.182446 * 0.1 / 2)));
}

TEST_CASE("a comparison's interval is never narrower than that of either timing") {
    const Profile profile(profile_of("a", {runs("twice", {100, 104}), runs("often", {90, 95, 100, 100, 105, 110})}));
    // By hand: two runs have an error of ln(1.04) / 2, and t is 12.706.
    const Estimate ratio = profile.timings()[0].over(profile.timings()[1]);
    CHECK(ratio.high / ratio.low == Approx(std::pow(1.04, 12.706)).epsilon(1e-4));
}

TEST_CASE("the bare NaN and Infinity of Google Benchmark are unknown numbers, and stay text in a string") {
    const Profile profile(
        profile_of("a", {R"({"run_name":"\"NaN\\","real_time":7,"a":NaN,"b":-NaN,"c":Infinity,"cycles": -Infinity})",
                         R"({"run_name":"Infinity","real_time":9,"items_per_second":Infinity})"}));
    REQUIRE(profile.timings().size() == 2);
    CHECK(profile.timings()[0].name == R"("NaN\)");
    CHECK(profile.timings()[0].nanoseconds().number() == Approx(7));
    CHECK_FALSE(is_known(profile.timings()[0].cycles));
    CHECK(profile.timings()[1].name == "Infinity");
}

TEST_CASE("a benchmark's items are timed by the clock that its name gives") {
    // An iteration has one item, and takes 1 ms, of which the CPU works for a hundredth.
    const auto entry = [](std::string_view name, double rate) {
        return fmt::format(
            R"({{"run_name":"{}","real_time":1,"cpu_time":0.01,"time_unit":"ms","items_per_second":{}}})", name, rate);
    };
    const Profile profile(
        profile_of("a", {entry("wait/manual_time", 1e3), entry("wait/real_time", 1e3), entry("wait", 1e5),
                         entry("wait/process_time/manual_time/threads:1", 1e3), entry("wait/real_timer", 1e5)}));
    CHECK(profile.timings().size() == 5);
    for (const Timing& timing : profile.timings()) {
        INFO(timing.name);
        CHECK(timing.nanoseconds().number() == Approx(1e6));
    }
}

TEST_CASE("a report is the same in a program whose locale has a decimal comma") {
    const auto draw = [] {
        return make_report({profile_of("a", {runs(kScalar, {1.5, 2.5})}, R"("busy_cpus":"0.9","num_cpus":2)")});
    };
    const Report usual = draw();
    REQUIRE(usual.warnings.size() == 1);

    // Few machines have such a locale installed, and this is the least that makes one.
    test::Sandbox box;
    box.write("letters", "<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
    box.write("numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    box.run("localedef --force --charmap ./letters --inputfile ./numbers ./comma");
    setenv("LOCPATH", box.path("").c_str(), 1);
    std::setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    const std::string point = std::localeconv()->decimal_point;
    const Report hosted = draw();
    std::setlocale(LC_NUMERIC, "C");
    REQUIRE(point == ",");
    CHECK(hosted.warnings == usual.warnings);
    CHECK((hosted.html == usual.html));
}

TEST_CASE("thread scaling is the time on one thread over the time on many") {
    const Report report =
        make_report({profile_of("a", {runs("search/deep/threads:1", {9}), runs("search/deep/threads:4", {3})})});
    CHECK(std::stod(row_of(file_of(report, "thread-scaling.csv"), ",4,")[2]) == Approx(3));
}

TEST_CASE("debug builds, emulators and busy machines are warned of") {
    const auto warnings = [](std::string_view context, double cpu_share = 1) {
        return join(make_report({profile_of("a", {runs(kScalar, {1}, cpu_share)}, context)}).warnings, " ");
    };
    CHECK(has(warnings(R"("build_type":"Debug")"), "debug build"));
    CHECK(has(warnings(R"("library_build_type":"debug")"), "debug build"));
    CHECK(has(warnings(R"("emulator":"QEMU")"), "emulator (QEMU)"));
    CHECK(has(warnings(R"("load_avg":[7.5],"num_cpus":8)"), "busy machine"));
    CHECK(has(warnings(R"("load_avg":[0.1],"busy_cpus":"3.0","num_cpus":8)"), "busy machine"));
    CHECK(warnings(R"("load_avg":[7.5],"busy_cpus":"0.1","num_cpus":8)").empty());
    CHECK(has(warnings("", 0.5), "busy machine"));
    CHECK(
        warnings(R"("build_type":"Release","library_build_type":"debug","emulator":"none","load_avg":[0.3])").empty());
}

}  // namespace minolab::reports
