// Whole searches on the best ISA, rated by wall time. An item is an evaluation.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "experiments/system/machine.hpp"
#include "positions.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

struct Work {
    std::uint64_t evaluations = 0;
    std::uint64_t lines = 0;

    void operator+=(const Work& more) {
        evaluations += more.evaluations;
        lines += more.lines;
    }
};

/// Every iteration plays the same moves, so that runs of any length compare.
Work play(const Bot& bot, int first_stream, int streams, int pieces) {
    GameLoop loop{Rules{}};
    std::vector<Game> games(streams);
    std::vector<Game*> list(streams);
    for (int i = 0; i < streams; ++i) {
        games[i] = loop.start(Seed{}.stream(first_stream + i));
        list[i] = &games[i];
    }
    Work work;
    for (int piece = 0; piece < pieces; ++piece) {
        for (int i = 0; const Turn& turn : loop.play_round(bot, list)) {
            work += {turn.evaluations, static_cast<std::uint64_t>(turn.cleared)};
            if (turn.died) GameLoop::restart(games[i], {});
            ++i;
        }
    }
    return work;
}

Work analyse_opening(const ExpectimaxSearcher& bot, int /*threads*/) {
    return {bot.analyse(GameLoop(Rules{}, {Piece::O, Piece::I}).start({}).position).evaluations};
}

Work play_deep(const ExpectimaxSearcher& bot, int /*threads*/) { return {play(bot, 0, 1, 12).evaluations}; }
Work play_one_stream(const ExpectimaxSearcher& bot, int /*threads*/) { return play(bot, 0, 1, 200'000); }

Work play_many_streams(const ExpectimaxSearcher& bot, int threads) {
    constexpr int kStreams = 1024;
    std::vector<Work> shares(threads);
    tbb::parallel_for(0, threads, [&](int thread) {
        const int first = kStreams * thread / threads;
        shares[thread] = play(bot, first, kStreams * (thread + 1) / threads - first, 1000);
    });
    Work work;
    for (const Work& share : shares) work += share;
    return work;
}

struct Search {
    std::string name;
    Work (*run)(const ExpectimaxSearcher&, int threads);
    SearchOptions options{};
    bool uses_threads = true;
};

void time_search(benchmark::State& state, const Search& search, int threads) {
    BotSpec spec = dellacherie();
    spec.search = search.options;
    const ExpectimaxSearcher bot(spec, Rules{}, best_isa());
    Work work;
    with_threads(threads, [&] {
        // New threads can take many milliseconds to spread over the cores.
        play_many_streams(ExpectimaxSearcher(dellacherie(), Rules{}, best_isa()), threads);
        for ([[maybe_unused]] auto iteration : state) work += search.run(bot, threads);
    });
    state.SetItemsProcessed(static_cast<std::int64_t>(work.evaluations));
    if (work.lines > 0) state.counters["lines"] = {static_cast<double>(work.lines), benchmark::Counter::kIsRate};
}

SearchOptions to_depth(int depth, bool exact = false) {
    SearchOptions options;
    options.depth = depth;
    if (exact) options.widths = {kKeepAll};
    if (exact) options.samples = {kPieceCount};
    return options;
}

}  // namespace

void register_searches() {
    const std::vector<Search> searches = {
        {"exact_depth_5", analyse_opening, to_depth(5, true)},
        {"beam_depth_8", play_deep, to_depth(8)},
        // The plies of that search that are a single batch, and so have one thread.
        {"beam_depth_8_serial_part", play_deep, to_depth(4), false},
        {"one_stream", play_one_stream, to_depth(1), false},
        {"1024_streams", play_many_streams, to_depth(1)},
    };
    for (const Search& search : searches) {
        const int most = search.uses_threads ? usable_cpus() : 1;
        for (int power = 1; power < 2 * most; power *= 2) {
            const int threads = std::min(power, most);
            const std::string name = fmt::format("search/{}/threads:{}", search.name, threads);
            benchmark::RegisterBenchmark(name.c_str(),
                                         [=](benchmark::State& state) { time_search(state, search, threads); })
                ->UseRealTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
}

}  // namespace minolab::bench
