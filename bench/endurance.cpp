// Runs as people make them: `endure` on one thread, game loop and tallies included. An item is an evaluation as the
// result counts them, and the counter `done` is the share of those that was really done.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/survival/stream.hpp"
#include "experiments/system/machine.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

struct EnduranceRow {
    std::string name;
    std::string bot;
    std::uint64_t pieces;  ///< On each stream.
    int streams = 1;
    void (*adapt)(Setup&) = [](Setup&) {};
};

template <int Depth>
void at_depth(Setup& setup) {
    setup.bot.search.depth = Depth;
}

void time_endurance(benchmark::State& state, const EnduranceRow& row, Isa isa) {
    const BotFile file = load_bot(row.bot);
    Setup setup{file.bot, file.own_rules(), {}};
    row.adapt(setup);
    StreamGroup group(std::make_shared<const Player>(setup, isa));
    Tally sum;
    with_threads(1, [&] {
        for ([[maybe_unused]] auto iteration : state) {
            group.streams.clear();
            for (int number = 0; number < row.streams; ++number)
                group.streams.emplace_back(Stream::start(setup, number)).limit.pieces = row.pieces;
            group.advance(Clock::time_point::max());
            for (const Stream& stream : group.streams) sum.add(stream.tally);
        }
    });
    state.SetItemsProcessed(static_cast<std::int64_t>(sum.evaluations));
    state.counters["done"] = 1 - static_cast<double>(sum.spared) / static_cast<double>(sum.evaluations);
}

}  // namespace

void register_endurance() {
    const std::vector<EnduranceRow> rows = {
        {"1024_streams", "dellacherie", 256, 1024},
        {"one_game", "dellacherie", 50'000},
        {"exact_depth_2", "dellacherie", 10'000, 1,
         [](Setup& setup) {
             setup.bot.search.depth = 2;
             setup.bot.search.widths = {kKeepAll};
         }},
        {"mino_1024_streams", "mino", 128, 1024},
        {"depth_8", "dellacherie", 4, 1, at_depth<8>},
        {"depth_8_10x5", "dellacherie", 4, 1,
         [](Setup& setup) {
             setup.bot.search.depth = 8;
             setup.rules.field.height = 5;
         }},
        {"guideline_depth_6", "dt20", 200, 1,
         [](Setup& setup) {
             setup.bot.search.depth = 6;
             setup.rules = load_rules("guideline");
         }},
        {"mino-versus", "mino-versus", 30},
        {"kubisme_depth_5", "kubisme", 3, 1, at_depth<5>},
        {"heuristic", "heuristic", 4000},
    };
    for (const EnduranceRow& row : rows) {
        for (const Isa isa : kAllIsas) {
            if (!is_available(isa) || (isa != Isa::Avx2 && isa != best_isa())) continue;
            benchmark::RegisterBenchmark(fmt::format("endure/{}/{}", row.name, name_of(isa)).c_str(),
                                         [=](benchmark::State& state) { time_endurance(state, row, isa); })
                ->UseRealTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
}

}  // namespace minolab::bench
