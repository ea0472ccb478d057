#include "search/exact/solution.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "search/base/error.hpp"
#include "search/exact/graph_builder.hpp"
#include "search/exact/iteration.hpp"
#include "search/searcher/win_bounds.hpp"

namespace minolab::exact {
namespace {

/// Up to this many cells, it takes seconds to solve every board that there is.
constexpr int kFewCells = 25;

PackedBoard key_of(const SmallGame& game, PackedBoard board) {
    return game.is_symmetric() ? std::max(board, game.field.mirrored(board)) : board;
}

std::vector<Key> every_board(const SmallGame& game) {
    std::vector<Key> keys;
    for (PackedBoard board = 0; board >> game.field.cells() == 0; ++board) {
        PackedBoard full = game.field.left_column();
        for (int x = 0; x < game.field.width; ++x) full &= board >> x;
        if (full == 0 && key_of(game, board) == board) keys.push_back(board);
    }
    return keys;
}

}  // namespace

/// The values of all the boards that some roots lead to.
class Solution::Table {
public:
    Table(const SmallGame& game, Isa isa, std::span<const Key> roots, const CancelFlag* cancel) : game_(game) {
        // Its maker holds a lock, so this thread must not take up a task that would wait for the same one.
        tbb::this_task_arena::isolate([&] { solve(isa, roots, Budget(cancel)); });
    }

    bool has_all(std::span<const PackedBoard> boards) const {
        return std::ranges::all_of(boards, [&](auto board) { return index_->reached.contains(key_of(game_, board)); });
    }

    /// With no piece given, the carried one is yet to be dealt.
    double lines(PackedBoard board, std::optional<Piece> carried) const {
        const Key key = key_of(game_, board);
        const std::size_t node = index_->live.number_of(key);
        if (game_.carry == Carry::Nothing) return values_[node];
        const double* const by_piece = &values_[node * kPieceCount];
        if (carried) return by_piece[index_of(key == board ? *carried : mirrored(*carried))];
        const auto chances = game_.chances();
        return std::inner_product(chances.begin(), chances.end(), by_piece, 0.0);
    }

private:
    void solve(Isa isa, std::span<const Key> roots, const Budget& budget) {
        GraphBuilder builder(game_, every_drop(game_, isa), roots);
        for (; !builder.is_finished(); builder.advance()) {
            if (budget.is_cancelled()) throw Cancelled();
        }
        Iteration iteration(builder.take_graph());
        for (; !iteration.is_finished(); iteration.sweep_once()) {
            if (budget.is_cancelled()) throw Cancelled();
        }
        const Life& life = iteration.life();
        if (life.status == Life::Status::Endless)
            throw InputError("with these pieces a game need never end, so there is no optimum to play by");
        if (life.status == Life::Status::Stalled) {
            throw InputError(
                fmt::format("games of {:.2g} lines or more are too long for moves to be told apart; give a "
                            "lower --size or harder --piece-odds",
                            life.low));
        }
        index_ = builder.take_index();
        values_ = iteration.take_values();
    }

    SmallGame game_;
    std::unique_ptr<NodeIndex> index_;
    std::vector<double> values_;
};

std::shared_ptr<const Solution> Solution::of(const Rules& rules, Isa isa, const CancelFlag* cancel) {
    constexpr std::size_t kMostKept = 4;  // of those that nobody uses
    static std::mutex mutex;
    static std::vector<std::shared_ptr<const Solution>> solved;
    const SmallGame game = SmallGame::of(rules);
    const std::scoped_lock lock(mutex);
    const auto found = std::ranges::find(solved, game, &Solution::game_);
    if (found != solved.end()) return *found;
    const auto is_unused = [](const auto& solution) { return solution.use_count() == 1; };
    if (solved.size() >= kMostKept) std::erase_if(solved, is_unused);
    return solved.emplace_back(std::make_shared<Solution>(game, isa, cancel));
}

Solution::Solution(const SmallGame& game, Isa isa, const CancelFlag* cancel)
    : game_(game), isa_(isa), from_empty_(std::make_shared<Table>(game, isa, std::span<const Key>(), cancel)) {}

Solution::~Solution() = default;

/// The first strays are most likely one game's, which all follow from its start. Any others may be anything.
std::shared_ptr<const Solution::Table> Solution::table_with(std::span<const PackedBoard> boards,
                                                            const CancelFlag* cancel) const {
    const std::scoped_lock lock(strays_mutex_);
    if (strays_ && strays_->has_all(boards)) return strays_;
    std::vector<Key> roots;
    if (strays_ && game_.field.cells() <= kFewCells) {
        roots = every_board(game_);
    } else {
        for (const PackedBoard board : boards) roots.push_back(key_of(game_, board));
    }
    return strays_ = std::make_shared<Table>(game_, isa_, roots, cancel);
}

std::vector<Solution::ValuedAction> Solution::moves_from(const Position& position, const CancelFlag* cancel) const {
    const Field& field = game_.field;
    std::vector<ValuedAction> moves;
    std::vector<PackedBoard> boards;
    std::vector<std::optional<Piece>> carried;
    const auto add_drops = [&](Piece piece, Use use, std::optional<Piece> kept) {
        if (kept && game_.odds[*kept] == 0)
            throw InputError(
                fmt::format("the optimum knows nothing of a coming {}, whose odds are 0", letter_of(*kept)));
        for_each_drop(position.board, field.width, piece, [&](Move move) {
            if (field.overflow == Overflow::Before && move.y() + move.shape().height() > field.height) return;
            Board board = position.board;
            const int lines = board.play(move, field.width);
            if (board.height() > field.height) return;
            moves.push_back({{move, {.use = use}}, static_cast<double>(lines)});
            boards.push_back(game_.field.pack(board));
            carried.push_back(kept);
        });
    };
    const std::optional<Piece> next = position.pieces.size() > 1 ? std::optional(position.pieces[1]) : std::nullopt;
    if (game_.carry != Carry::Hold) {
        add_drops(position.pieces[0], Use::Place, game_.carry == Carry::Preview ? next : std::nullopt);
    } else {
        // An empty hold is as good as one with the next piece in it.
        const std::optional<Piece> spare = position.held ? position.held : next;
        add_drops(position.pieces[0], Use::Place, spare);
        if (spare && spare != position.pieces[0]) add_drops(*spare, Use::Hold, position.pieces[0]);
    }

    const std::shared_ptr<const Table> strays = from_empty_->has_all(boards) ? nullptr : table_with(boards, cancel);
    const Table& table = strays ? *strays : *from_empty_;
    for (std::size_t i = 0; i < moves.size(); ++i) moves[i].lines += table.lines(boards[i], carried[i]);
    return moves;
}

double Solution::lines_from(const Position& position, const CancelFlag* cancel) const {
    double best = 0;
    for (const ValuedAction& move : moves_from(position, cancel)) best = std::max(best, move.lines);
    return best;
}

double Solution::lines_after(const Position& position, Action action, const CancelFlag* cancel) const {
    if (!action.move.exists()) return 0;
    // The move tells which piece was placed, and holding one piece for its like changes nothing.
    for (const ValuedAction& move : moves_from(position, cancel)) {
        if (move.action.move == action.move) return move.lines;
    }
    throw InputError("the optimum values straight drops alone, and this move is not a legal one");
}

}  // namespace minolab::exact
