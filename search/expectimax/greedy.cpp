#include "search/expectimax/greedy.hpp"

#include <algorithm>

namespace minolab {
namespace {

template <class T>
using PerGame = std::array<T, kGreedyGames>;

/// Sorts the games by their pieces, so that each kernel call fills its lanes.
void choose_together(const Kernels& kernels, const TermTable& term_table, PositionList positions,
                     std::span<Decision> decisions) {
    std::array<PerGame<std::uint16_t>, kPieceCount> games_of;
    std::array<std::size_t, kPieceCount> counts{};
    for (std::size_t game = 0; game < positions.size(); ++game) {
        const int piece = index_of(positions[game]->pieces[0]);
        games_of[piece][counts[piece]++] = static_cast<std::uint16_t>(game);
    }

    PerGame<const Board*> boards;
    PerGame<Score> best;
    PerGame<std::uint8_t> legal;
    PerGame<Candidate> kept;
    for (const Piece piece : PieceSet::all()) {
        const std::span games(games_of[index_of(piece)].data(), counts[index_of(piece)]);
        std::ranges::transform(games, boards.begin(), [&](int game) { return &positions[game]->board; });
        kernels.rank_drops(term_table, {boards.data(), games.size()}, PieceSet::of(piece), 1,
                           {best.data(), legal.data(), kept.data()});
        const Candidate* next = kept.data();  // one for each game that has a legal drop
        for (std::size_t i = 0; i < games.size(); ++i) {
            decisions[games[i]].set(legal[i] > 0 ? next++->move : Move{}, {}, legal[i]);
        }
    }
}

}  // namespace

void choose_greedily(const Kernels& kernels, const TermTable& term_table, PositionList positions,
                     std::span<Decision> decisions) {
    // Too few games to fill a vector for each piece are faster one by one.
    if (std::ssize(positions) <= kernels.lanes) {
        for (std::size_t i = 0; const Position* position : positions) {
            const BestDrop best = kernels.best_drop(term_table, position->board, position->pieces[0]);
            decisions[i++].set(best.move, {}, best.legal);
        }
        return;
    }
    for (std::size_t first = 0; first < positions.size(); first += kGreedyGames) {
        const std::size_t count = std::min<std::size_t>(kGreedyGames, positions.size() - first);
        choose_together(kernels, term_table, positions.subspan(first, count), decisions.subspan(first, count));
    }
}

}  // namespace minolab
