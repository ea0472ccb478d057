#include "search/game/game.hpp"

#include <utility>

namespace minolab {

GameLoop::GameLoop(const Rules& rules, std::vector<Piece> opening) : rules_(rules), opening_(std::move(opening)) {}

Game GameLoop::start(Seed seed, const Board& board) const {
    Game game;
    game.position.board = board;
    fork(game, seed);
    deal(game);
    return game;
}

std::span<const Turn> GameLoop::play_round(const Bot& bot, std::span<Game* const> games) {
    positions_.resize(games.size());
    decisions_.resize(games.size());
    turns_.resize(games.size());
    for (std::size_t i = 0; i < games.size(); ++i) positions_[i] = &games[i]->position;
    bot.choose(positions_, decisions_);
    for (std::size_t i = 0; i < games.size(); ++i) {
        turns_[i] = apply(*games[i], decisions_[i].move);
        turns_[i].evaluations = decisions_[i].evaluations;
    }
    return turns_;
}

Turn GameLoop::apply(Game& game, Move move) const {
    Turn turn{.move = move, .died = !move.exists()};
    if (move.exists()) {
        turn.cleared = game.position.board.play(move, rules_.field.width);
        if (rules_.garbage_every > 0 && ++game.since_garbage == rules_.garbage_every) {
            turn.garbage = add_garbage(game);
            turn.died = !turn.garbage;
        }
    }
    ++game.position.move_number;
    game.position.pieces.pop_front();
    deal(game);
    return turn;
}

void GameLoop::restart(Game& game) {
    game.position.board = {};
    game.since_garbage = 0;
}

void GameLoop::fork(Game& game, Seed seed) {
    game.seed = seed;
    game.position.samples = seed.for_purpose(Purpose::Samples);
}

void GameLoop::deal(Game& game) const {
    KnownPieces& pieces = game.position.pieces;
    while (game.dealt < opening_.size() && pieces.size() < KnownPieces::kCapacity) {
        pieces.push_back(opening_[game.dealt++]);
    }
    while (pieces.size() <= rules_.preview) {
        pieces.push_back(rules_.odds.deal(game.seed.output(++game.dealt - opening_.size())));
    }
}

/// Returns false if the row would push a cell out of the field.
bool GameLoop::add_garbage(Game& game) const {
    Board& board = game.position.board;
    game.since_garbage = 0;
    if (board.height() == rules_.field.height) return false;
    const Seed random = game.seed.for_purpose(Purpose::Garbage, game.position.move_number);
    const auto hole = static_cast<int>(random.value % rules_.field.width);
    for (int x = 0; x < rules_.field.width; ++x) board.columns[x] = board.columns[x] << 1U | (x == hole ? 0 : 1);
    return true;
}

}  // namespace minolab
