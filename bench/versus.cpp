// Whole games of the arena, many at a time, rated by wall time. An item is an evaluation.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "experiments/arena/arena.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/system/machine.hpp"
#include "positions.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

void time_games(benchmark::State& state, const SearchOptions& search, std::uint64_t games, int threads) {
    BotSpec bot = dellacherie();
    bot.search = search;
    const auto lineup =
        std::make_shared<const Lineup>(Tournament{load_rules("blockbattle"), {{"a", bot}, {"b", bot}}}, best_isa());
    std::uint64_t evaluations = 0;
    with_threads(threads, [&] {
        for ([[maybe_unused]] auto iteration : state) {
            Arena arena(lineup, {games});
            while (!arena.is_finished()) arena.step({}, 0.25);
            for (const EntrantTotals& totals : arena.standings().entrants) evaluations += totals.evaluations;
        }
    });
    state.SetItemsProcessed(static_cast<std::int64_t>(evaluations));
    state.counters["games"] = {static_cast<double>(games), benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace

void register_versus() {
    constexpr std::uint64_t kGames = 2048;
    for (const bool keeps_all : {true, false}) {
        SearchOptions search;
        search.depth = 2;
        search.moves = MoveSet::Drop;
        if (keeps_all) search.widths = {kKeepAll};
        for (int threads = 1; threads <= std::min(usable_cpus(), 2); ++threads) {
            const std::string name =
                fmt::format("versus/blockbattle_depth_2/{}/threads:{}", keeps_all ? "exact" : "beam", threads);
            benchmark::RegisterBenchmark(name.c_str(),
                                         [=](benchmark::State& state) { time_games(state, search, kGames, threads); })
                ->UseRealTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
}

}  // namespace minolab::bench
