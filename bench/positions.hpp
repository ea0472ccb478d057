// What the benchmarks work on: one bot, and boards from its own games.
#pragma once

#include <benchmark/benchmark.h>

#include <vector>

#include "search/expectimax/searcher.hpp"

namespace minolab::bench {

BotSpec dellacherie();

/// Boards, and the move that the bot made on each.
struct Sample {
    Field field;
    std::vector<Board> boards{};
    std::vector<const Board*> list{};
    std::vector<Move> moves{};
};

/// Too many for a branch predictor to learn, and a multiple of every batch size.
inline constexpr int kSampleSize = 2048;

/// Stacks that need lanes of 16, 32 or 64 bits. The taller ones come from games under garbage.
const Sample& sample_for(int lane_bits, bool clearing_moves_only = false);

/// One position at a time, on one thread. An item is an evaluation.
void time_choices(benchmark::State& state, const Bot& bot, const std::vector<Position>& positions);

}  // namespace minolab::bench
