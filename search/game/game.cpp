#include "search/game/game.hpp"
#include "search/base/error.hpp"

#include <utility>

namespace minolab {
namespace {

/// Those of the previews that the counters have room for.
int shown_orientations(const Rules& rules) { return std::min(rules.preview, 3); }

int refill_cheese(Game& game, const Rules& rules) {
    return game.cheese.refill(game.position.board, rules.field.width, rules.height_left(game.position.counters),
                              game.seed);
}

void begin_race(Game& game, const Rules& rules) {
    game.cheese.waiting = rules.cheese;
    game.cheese.showing = 0;
    refill_cheese(game, rules);
}

}  // namespace

MemoryLoan::~MemoryLoan() {
    for (auto& [game, before] : lent_) {
        game->position.memory = nullptr;
        if (!is_kept_) game->memory = std::move(before);
    }
}

void MemoryLoan::lend(Game& game) {
    lent_.emplace_back(&game, game.memory);
    game.position.memory = &game.memory;
}

GameLoop::GameLoop(const Rules& rules, std::vector<Piece> opening)
    : rules_(rules), keeps_counters_(rules.keeps_counters()), opening_(std::move(opening)) {
    if (rules.cheese > 0 && rules.garbage_every > 0)
        throw InputError("a cheese race has garbage of its own; give --garbage-every 0, or --cheese 0");
}

Game GameLoop::start(Seed seed, const Board& board) const {
    Game game;
    game.position.board = board;
    if (rules_.bag_copies > 0) game.position.bag = read_bag(opening_, rules_.bag_copies).left;
    fork(game, seed);
    begin_race(game, rules_);
    if (opening_.empty()) {
        const bool can_choose = (rules_.first_pieces.bits & rules_.odds.possible().bits) != 0;
        Piece first = draw(game);
        while (can_choose && !rules_.first_pieces.contains(first)) first = draw(game);
        game.position.pieces.push_back(first);
    }
    deal(game);
    for (int i = 0; rules_.random_orientation && i <= shown_orientations(rules_); ++i) deal_orientation(game, i);
    return game;
}

[[gnu::flatten]] std::span<const Turn> GameLoop::play_round(const Bot& bot, std::span<Game* const> games) {
    positions_.resize(games.size());
    decisions_.resize(games.size());
    boards_.resize(games.size());
    moves_.resize(games.size());
    stacks_.resize(games.size());
    turns_.resize(games.size());
    for (std::size_t i = 0; i < games.size(); ++i) positions_[i] = &games[i]->position;
    bot.keeps_memory() ? ask_with_memory(bot, games) : bot.choose(positions_, decisions_);

    std::size_t placed = 0;
    for (std::size_t i = 0; i < games.size(); ++i) {
        // Copied from a constant: a blank put together on the stack would stall every move.
        static constexpr Turn kBlank;
        Turn& turn = turns_[i] = kBlank;
        turn.move = decisions_[i].move;
        turn.flags = decisions_[i].flags;
        turn.evaluations = decisions_[i].evaluations;
        turn.spared = decisions_[i].spared;
        turn.is_forfeit = decisions_[i].loss > Loss::Resigned;
        begin_turn(*games[i], turn);
        boards_[placed] = &games[i]->position.board;
        moves_[placed] = decisions_[i].move;
        placed += decisions_[i].move.exists() ? 1 : 0;
    }
    kernels_->play(rules_.field, {boards_.data(), placed}, moves_.data(), stacks_.data());

    const Stack* next_stack = stacks_.data();
    for (std::size_t i = 0; i < games.size(); ++i) {
        Turn& turn = turns_[i];
        turn.stack = turn.move.exists() ? *next_stack++ : Stack::of(games[i]->position.board, rules_.field.width);
        finish_turn(*games[i], turn);
    }
    return turns_;
}

[[gnu::noinline]] void GameLoop::ask_with_memory(const Bot& bot, std::span<Game* const> games) {
    MemoryLoan loan;
    for (Game* game : games) loan.lend(*game);
    bot.choose(positions_, decisions_);
    loan.keep();
}

Turn GameLoop::apply(Game& game, Move move, MoveFlags flags) const {
    Board& board = game.position.board;
    Turn turn{.move = move, .flags = flags};
    begin_turn(game, turn);
    const int cleared = move.exists() ? board.play(move, rules_.field.width) : 0;
    turn.stack = Stack::of(board, rules_.field.width, cleared);
    finish_turn(game, turn);
    return turn;
}

/// Fills in what can be told only before the board has taken the turn's move.
void GameLoop::begin_turn(const Game& game, Turn& turn) const {
    if (keys_) turn.keys = keys_->count(game.position, {turn.move, turn.flags});
    if (rules_.cheese > 0) turn.dug = game.cheese.rows_dug_by(game.position.board, turn.move, rules_.field.width);
}

/// Fills in what came of the turn's move, which the board has already taken, and deals the next piece.
void GameLoop::finish_turn(Game& game, Turn& turn) const {
    turn.died = !turn.move.exists() && turn.flags.use != Use::Skip;
    if (!turn.died) keep_counts(game, turn);
    ++game.position.move_number;
    game.position.pieces.pop_front();
    deal(game);
    if (rules_.random_orientation) deal_orientation(game, game.position.move_number + shown_orientations(rules_));
}

void GameLoop::keep_counts(Game& game, Turn& turn) const {
    Position& position = game.position;
    if (turn.flags.use == Use::Hold) position.swap_hold();
    turn.cleared = turn.stack.cleared;
    turn.is_perfect_clear = turn.stack.height == 0 && turn.move.exists();
    if (!keeps_counters_) {
        position.counters.count_clear(turn.cleared);
    } else {
        const Outcome outcome{turn.cleared, turn.flags.spin, turn.stack.height == 0, turn.flags.use == Use::Skip};
        const Counters before = std::exchange(position.counters, rules_.after(position.counters, outcome));
        turn.combo = before.combo;
        turn.is_back_to_back = before.back_to_back && turn.cleared > 0 && Rules::is_hard(outcome);
        turn.attack = static_cast<int>(position.counters.attack - before.attack);
        turn.points = static_cast<int>(position.counters.points - before.points);
        // A solid row that has no room ends the game without entering.
        turn.died = turn.stack.height > rules_.height_left(position.counters);
        if (turn.died) position.counters.solid_rows = before.solid_rows;
    }
    if (!turn.died && rules_.garbage_every > 0 && ++game.since_garbage == rules_.garbage_every) {
        turn.garbage = add_garbage(game) ? 1 : 0;
        turn.died = turn.garbage == 0;
    }
    if (!turn.died && rules_.cheese > 0) {
        game.cheese.showing -= turn.dug;
        turn.garbage = refill_cheese(game, rules_);
    }
    if (turn.garbage > 0) turn.stack = Stack::of(position.board, rules_.field.width, turn.cleared);
}

void GameLoop::restart(Game& game, const Rules& rules) {
    game.memory.clear();
    game.position.board = {};
    game.position.counters = {.orientations = game.position.counters.orientations};
    game.since_garbage = 0;
    if (rules.cheese > 0) begin_race(game, rules);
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
    while (pieces.size() <= rules_.preview) pieces.push_back(draw(game));
    // With no preview, the first hold would bring a piece that nobody has seen. It is made for the player.
    if (rules_.hold && !game.position.held && pieces.size() == 1) {
        game.position.swap_hold();
        pieces.push_back(draw(game));
    }
}

void GameLoop::deal_orientation(Game& game, std::uint64_t move_number) const {
    Counters& counters = game.position.counters;
    counters.next_orientation();
    const std::uint64_t state = game.seed.for_purpose(Purpose::Orientation, move_number).value % kStateCount;
    counters.orientations |= state << 2 * shown_orientations(rules_);
}

/// Each draw from a bag takes one of the pieces left, so a bag has no hidden order that a fork would have to forget.
Piece GameLoop::draw(Game& game) const {
    const std::uint64_t random = game.seed.output(++game.dealt - opening_.size());
    if (rules_.bag_copies == 0) return rules_.odds.deal(random);
    const Bag bag = game.position.bag.refilled(rules_.bag_copies);
    const Piece piece = bag.draw(random);
    game.position.bag = bag.without(piece);
    return piece;
}

/// Returns false if the row would push a cell out of the field.
bool GameLoop::add_garbage(Game& game) const {
    Board& board = game.position.board;
    game.since_garbage = 0;
    if (board.height() == rules_.height_left(game.position.counters)) return false;
    const Seed random = game.seed.for_purpose(Purpose::Garbage, game.position.move_number);
    const auto hole = static_cast<int>(random.value % rules_.field.width);
    for (int x = 0; x < rules_.field.width; ++x) board.columns[x] = board.columns[x] << 1U | (x == hole ? 0 : 1);
    return true;
}

}  // namespace minolab
