#include "search/game/greedy_runs.hpp"

#include <utility>

namespace minolab {

void GreedyRuns::play(std::span<Game* const> games, std::span<const int> lengths) {
    runs_.resize(games.size());
    for (std::size_t i = 0; i < games.size(); ++i) begin(runs_[i], *games[i], lengths[i]);
    // Too few games to fill a vector for each piece are faster one by one.
    if (std::ssize(games) <= kernels_.lanes) {
        for (Run& run : runs_) {
            for (int move = 0; move < run.length; ++move) {
                PlayedDrop played;
                kernels_.play_best(term_table_, std::array{&run.board}, run.height, run.pieces[move], &played);
                run.note(move, played);
            }
        }
    } else {
        played_.resize(games.size());
        for (Group& group : groups_) group.boards.resize(games.size());
        for (int move = 0; move < kLongestRun; ++move) play_together(move);
    }
    for (std::size_t i = 0; i < games.size(); ++i) end(runs_[i], *games[i]);
}

void GreedyRuns::begin(Run& run, const Game& game, int length) const {
    const KnownPieces& known = game.position.pieces;
    run.board = game.position.board;
    run.length = length;
    run.height = run.board.height();
    for (int i = 0; i < known.size(); ++i) run.pieces[i] = known[i];
    for (int i = 0; i < length; ++i)
        run.pieces[known.size() + i] = rules_.odds.deal(game.seed.output(game.dealt + 1 + i));
}

void GreedyRuns::play_together(int move) {
    for (Run& run : runs_) {
        if (move >= run.length) continue;
        Group& group = groups_[index_of(run.pieces[move]) + (run.height > kTallest16 ? kPieceCount : 0)];
        group.boards[group.size++] = &run.board;
    }
    for (int number = 0; Group & group : groups_) {
        const std::span boards(group.boards.data(), std::exchange(group.size, 0));
        const int tallest = number < kPieceCount ? kTallest16 : kMaxHeight;
        const auto piece = static_cast<Piece>(number++ % kPieceCount);
        if (boards.empty()) continue;
        kernels_.play_best(term_table_, boards, tallest, piece, played_.data());
        static_assert(offsetof(Run, board) == 0 && std::is_standard_layout_v<Run>, "a board leads back to its run");
        for (std::size_t i = 0; i < boards.size(); ++i) reinterpret_cast<Run*>(boards[i])->note(move, played_[i]);
    }
}

void GreedyRuns::end(const Run& run, Game& game) {
    Position& position = game.position;
    position.board = run.board;
    Counters counters = position.counters;
    for (const PlayedDrop& played : std::span(run.moves).first(run.length)) {
        if (played.drop.move.exists()) counters.count_clear(played.stack.cleared);
    }
    position.counters = counters;
    position.move_number += run.length;
    game.dealt += run.length;
    const int known = std::exchange(position.pieces, {}).size();
    for (int i = 0; i < known; ++i) position.pieces.push_back(run.pieces[run.length + i]);
}

}  // namespace minolab
