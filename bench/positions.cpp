#include "positions.hpp"

#include <tbb/task_arena.h>

#include <map>

#include "experiments/formats/bot_file.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"

namespace minolab::bench {
namespace {

int lane_bits_for(const Board& board) {
    return board.height() <= kTallest16 ? 16 : board.height() <= kTallest32 ? 32 : 64;
}

Sample play_for(int lane_bits, bool clearing_moves_only) {
    Rules rules;
    rules.field.height = lane_bits == 64 ? kMaxHeight : 20;
    rules.garbage_every = lane_bits == 16 ? 0 : 4;
    const ExpectimaxSearcher bot(dellacherie(), rules, best_isa());
    GameLoop loop(rules);
    Game game = loop.start({});
    const std::array games = {&game};

    Sample sample{rules.field};
    while (sample.boards.size() < kSampleSize) {
        const Board board = game.position.board;
        const Turn turn = loop.play_round(bot, games)[0];
        if (turn.died) {
            GameLoop::restart(game, rules);
        } else if (lane_bits_for(board) == lane_bits && (turn.cleared > 0 || !clearing_moves_only)) {
            sample.boards.push_back(board);
            sample.moves.push_back(turn.move);
        }
    }
    for (const Board& board : sample.boards) sample.list.push_back(&board);
    return sample;
}

}  // namespace

BotSpec dellacherie() { return load_bot("dellacherie").bot; }

const Sample& sample_for(int lane_bits, bool clearing_moves_only) {
    static std::map<std::pair<int, bool>, Sample> samples;
    const auto [entry, is_new] = samples.try_emplace({lane_bits, clearing_moves_only});
    if (is_new) entry->second = play_for(lane_bits, clearing_moves_only);
    return entry->second;
}

void time_choices(benchmark::State& state, const Bot& bot, const std::vector<Position>& positions) {
    tbb::task_arena one_thread(1);
    std::uint64_t evaluations = 0;
    for ([[maybe_unused]] auto iteration : state) {
        one_thread.execute([&] {
            for (const Position& position : positions) {
                Decision decision;
                bot.choose(std::array{&position}, {&decision, 1});
                evaluations += decision.evaluations;
            }
        });
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(evaluations));
}

}  // namespace minolab::bench
