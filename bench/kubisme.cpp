// Kubisme's evaluator under both searches.
#include <benchmark/benchmark.h>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "positions.hpp"
#include "search/game/game.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

/// Every tenth position of a solo game of 100 pieces at two plies.
std::vector<Position> kubisme_positions(const Rules& rules) {
    BotSpec spec = load_bot("kubisme").bot;
    spec.search.depth = 2;
    const auto bot = make_searcher(spec, rules, best_isa());
    GameLoop loop(rules);
    Game game = loop.start({});
    std::vector<Position> positions;
    for (int piece = 0; piece < 100; ++piece) {
        if (piece % 10 == 0) positions.push_back(game.position);
        if (loop.play_round(*bot, std::array{&game})[0].died) GameLoop::restart(game, rules);
    }
    return positions;
}

/// An item is an evaluation.
void time_kubisme(benchmark::State& state, const std::string& search, MoveSet moves, int depth) {
    const Rules rules = load_rules("blockbattle");
    BotSpec spec = load_bot("kubisme").bot;
    if (search == "expectimax") spec.search = {};  // our own beams and samples
    spec.search.depth = depth;
    spec.search.moves = moves;
    const auto bot = make_searcher(spec, rules, best_isa());
    time_choices(state, *bot, kubisme_positions(rules));
}

}  // namespace

void register_kubisme() {
    const auto add = [](const char* name, const std::string& search, MoveSet moves, int depth) {
        benchmark::RegisterBenchmark(name, time_kubisme, search, moves, depth)->Unit(benchmark::kMillisecond);
    };
    add("kubisme/expectimax_8/drop", "expectimax", MoveSet::Drop, 8);
    add("kubisme/expectimax_8/auto", "expectimax", MoveSet::Auto, 8);
    add("kubisme/expectimax_8/reach", "expectimax", MoveSet::Reach, 8);
    add("kubisme/own_2", "kubisme", MoveSet::Auto, 2);
    add("kubisme/own_5", "kubisme", MoveSet::Auto, 5);
}

}  // namespace minolab::bench
