#include "experiments/speed/bot_profile.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/speed/kernel_clock.hpp"
#include "experiments/survival/stream.hpp"
#include "experiments/system/machine.hpp"
#include "experiments/system/progress.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

/// Nanoseconds an evaluation, by name and round.
class Costs {
public:
    void add(std::string_view name, std::size_t round, double nanoseconds) {
        std::vector<double>& rounds = costs_[std::string(name)];
        rounds.resize(round + 1);
        rounds[round] = nanoseconds;
    }

    /// The costliest first. A share is taken round by round, so that the machine's drift cancels.
    Json rows(std::span<const double> wholes) const {
        std::vector<Json> rows;
        for (auto [name, rounds] : costs_) {
            rounds.resize(wholes.size());
            const Estimate time = mean_estimate(rounds);
            const double mean = std::reduce(rounds.begin(), rounds.end()) / static_cast<double>(rounds.size());
            std::ranges::transform(rounds, wholes, rounds.begin(), std::divides{});
            const double share = std::reduce(rounds.begin(), rounds.end()) / static_cast<double>(rounds.size());
            rows.push_back({{"name", name},
                            {"ns_per_evaluation", mean},
                            {"interval", time.interval_json()},
                            {"share", share},
                            {"share_interval", mean_estimate(rounds).interval_json()}});
        }
        std::ranges::stable_sort(rows, std::greater{}, [](const Json& row) { return row["share"].get<double>(); });
        return rows;
    }

private:
    std::map<std::string, std::vector<double>> costs_;
};

Json benchmark_entry(const std::string& name, std::size_t round, double nanoseconds) {
    return {{"name", "bot/" + name},
            {"repetition_index", round},
            {"real_time", nanoseconds},
            {"cpu_time", nanoseconds},
            {"time_unit", "ns"}};
}

}  // namespace

Json profile_bot(const Setup& setup, Isa isa, int streams, int rounds, double seconds) {
    KernelClock clock(isa);
    StreamGroup group(std::make_shared<const Player>(setup, isa));
    for (int stream = 0; stream < streams; ++stream) group.streams.push_back(Stream::start(setup, stream));
    const auto tally = [&] {
        Tally sum;
        for (const Stream& stream : group.streams) sum.add(stream.tally);
        return sum;
    };

    const Clock::time_point deadline = seconds_from_now(seconds);
    ProgressLine progress({.unit = "rounds"}, seconds);
    Costs kernels;
    Costs features;
    std::vector<double> wholes;
    Json benchmarks = Json::array();
    for (std::size_t round = 0; std::cmp_less(round, rounds) && Clock::now() < deadline; ++round) {
        const std::uint64_t before = tally().evaluations;
        clock.take_reading();
        const Clock::time_point started = Clock::now();
        try {
            with_threads(1, [&] { group.advance(seconds_from_now(seconds / (rounds + 1))); });
        } catch (const Cancelled&) {
            break;
        }
        const double taken = seconds_since(started);
        KernelClock::Reading reading = clock.take_reading();
        if (tally().evaluations == before)
            throw InputError("this bot evaluates nothing, so there is nothing to profile");
        const double scale = 1e9 / static_cast<double>(tally().evaluations - before);

        double rest = wholes.emplace_back(scale * (taken - reading.own));
        benchmarks.push_back(benchmark_entry("whole", round, rest));
        for (const auto& [name, time] : reading.kernels) {
            kernels.add(name, round, scale * time);
            benchmarks.push_back(benchmark_entry(std::string(name), round, scale * time));
            rest -= scale * time;
        }
        kernels.add("search", round, rest);
        benchmarks.push_back(benchmark_entry("search", round, rest));
        for (const auto& [name, time] : reading.features) features.add(name, round, scale * time);
        progress.update({static_cast<double>(round + 1), "rounds", static_cast<double>(round + 1) / rounds});
    }
    const Tally sum = tally();
    const Estimate whole = mean_estimate(wholes);
    return {{"rounds", wholes.size()},
            {"evaluations", sum.evaluations},
            {"machine", {{"evaluations_done", sum.evaluations - sum.spared}, {"threads", 1}}},
            {"ns_per_evaluation", std::reduce(wholes.begin(), wholes.end()) / static_cast<double>(wholes.size())},
            {"interval", whole.interval_json()},
            {"kernels", kernels.rows(wholes)},
            {"features", features.rows(wholes)},
            {"benchmarks", benchmarks}};
}

}  // namespace minolab
