// Where a search could fall off its fast path, beside the usual case. One thread; an item is an evaluation.
#include <benchmark/benchmark.h>

#include "experiments/formats/rules_file.hpp"
#include "positions.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

struct Terrain {
    const char* name;
    Field field{};
    int garbage_every = 0;
    int lowest = 0;  ///< The heights of the stacks that are searched.
    int highest = kMaxHeight;
    MoveSet moves = MoveSet::Drop;
};

/// From a greedy game on that terrain.
std::vector<Position> positions_on(const Terrain& terrain, const Rules& rules) {
    const ExpectimaxSearcher bot(dellacherie(), rules, best_isa());
    GameLoop loop(rules);
    Game game = loop.start({});
    std::vector<Position> positions;
    while (positions.size() < 24) {
        const Turn& turn = loop.play_round(bot, std::array{&game})[0];
        if (turn.died) {
            GameLoop::restart(game, rules);
        } else if (turn.stack.height >= terrain.lowest && turn.stack.height <= terrain.highest &&
                   game.position.move_number % 37 == 0) {
            positions.push_back(game.position);
        }
    }
    return positions;
}

void time_terrain(benchmark::State& state, const Terrain& terrain, Isa isa) {
    Rules rules;
    // The guideline's turns and kicks, without its hold, bag and attack.
    if (terrain.moves != MoveSet::Drop) rules.movement = load_rules("guideline").movement;
    rules.field = terrain.field;
    rules.garbage_every = terrain.garbage_every;
    const std::vector<Position> positions = positions_on(terrain, rules);
    BotSpec spec = dellacherie();
    spec.search.depth = 6;
    spec.search.moves = terrain.moves;
    time_choices(state, ExpectimaxSearcher(spec, rules, isa), positions);
}

}  // namespace

void register_cliffs() {
    const std::vector<Terrain> terrains = {
        {"usual"},
        {"garbage", {}, 6, 4, 11},
        {"stack_12_to_17", {}, 4, 12, 17},
        {"stack_28_to_36", {10, 40}, 4, 28, 36},
        {"width_6", {6, 20}},
        {"width_12", {12, 20}},
        {"width_16", {16, 20}},
        {.name = "reachable", .moves = MoveSet::Auto},
    };
    for (const Isa isa : kAllIsas) {
        if (!is_available(isa)) continue;
        for (const Terrain& terrain : terrains) {
            const std::string name = "cliff/" + std::string(terrain.name) + "/" + std::string(name_of(isa));
            benchmark::RegisterBenchmark(name.c_str(), time_terrain, terrain, isa)->Unit(benchmark::kMillisecond);
        }
    }
}

}  // namespace minolab::bench
