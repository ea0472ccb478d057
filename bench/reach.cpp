// The flood fill alone, perft, and searches that use it.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/rules_file.hpp"
#include "positions.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"
#include "search/moves/landing_list.hpp"
#include "search/moves/perft.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

/// An item is one piece on one board, as a search asks for it.
void time_landing(benchmark::State& state, Isa isa, int lane_bits) {
    const Rules rules = load_rules("guideline");
    const Sample& sample = sample_for(lane_bits);
    std::vector<ReachTable> reach_tables;
    for (const Piece piece : PieceSet::all()) reach_tables.emplace_back(rules.movement, rules.field, piece);
    std::vector<std::uint64_t> barred(kSampleSize);
    LandingList list;
    for ([[maybe_unused]] auto iteration : state) {
        for (const ReachTable& reach_table : reach_tables) {
            benchmark::DoNotOptimize(
                list.find(kernels_for(isa), reach_table, sample.list, {false, Implied::Drops}, barred.data()).size());
        }
    }
    state.SetItemsProcessed(state.iterations() * kPieceCount * kSampleSize);
}

/// An item is a sequence of the whole queue.
void time_perft(benchmark::State& state, Isa isa, const char* picture) {
    const Rules rules = load_rules("guideline");
    const Board board = parse_board(picture, rules.field);
    tbb::task_arena one_thread(1);
    std::uint64_t nodes = 0;
    for ([[maybe_unused]] auto iteration : state) {
        one_thread.execute(
            [&] { nodes += perft(rules, board, parse_queue("OLJST"), MoveSet::Auto, isa).counts.back(); });
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(nodes));
}

/// An item is an evaluation.
void time_game(benchmark::State& state, const char* rule_set, MoveSet moves) {
    const Rules rules = load_rules(rule_set);
    BotSpec spec = dellacherie();
    spec.search.depth = 6;
    spec.search.moves = moves;
    const ExpectimaxSearcher bot(spec, rules, best_isa());
    GameLoop loop(rules);
    tbb::task_arena one_thread(1);
    std::uint64_t evaluations = 0;
    for ([[maybe_unused]] auto iteration : state) {
        Game game = loop.start({});
        one_thread.execute([&] {
            for (int piece = 0; piece < 40; ++piece)
                evaluations += loop.play_round(bot, std::array{&game})[0].evaluations;
        });
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(evaluations));
}

template <class... Arguments>
void add_reach(const std::string& name, Arguments... arguments) {
    benchmark::RegisterBenchmark(name.c_str(), arguments...)->Unit(benchmark::kMicrosecond);
}

}  // namespace

void register_reach() {
    constexpr const char* kMessy =
        "...#....../..##...#../#.##..###./##.#.####./###..#.###/.####.####/###.######/#####.##.#";
    for (const Isa isa : kAllIsas) {
        if (!is_available(isa)) continue;
        add_reach(fmt::format("reach/land_low/{}", name_of(isa)), time_landing, isa, 16);
        add_reach(fmt::format("reach/land_high/{}", name_of(isa)), time_landing, isa, 32);
        add_reach(fmt::format("reach/perft_empty/{}", name_of(isa)), time_perft, isa, "");
        add_reach(fmt::format("reach/perft_messy/{}", name_of(isa)), time_perft, isa, kMessy);
    }
    for (const char* rules : {"guideline", "blockbattle"}) {
        add_reach(fmt::format("reach/search_{}/drop", rules), time_game, rules, MoveSet::Drop);
        add_reach(fmt::format("reach/search_{}/reach", rules), time_game, rules, MoveSet::Reach);
        add_reach(fmt::format("reach/search_{}/auto", rules), time_game, rules, MoveSet::Auto);
    }
}

}  // namespace minolab::bench
