// The solver against plain value iteration over the cell-by-cell reference.
#include "search/exact/solution.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "experiments/formats/added_bots.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/player/player.hpp"
#include "kernels/reference/grid.hpp"
#include "search/base/error.hpp"
#include "search/exact/bot_drops.hpp"
#include "search/exact/iteration.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

using exact::Life;

/// No packing, mirroring, pruning or extrapolation. Values rise from 0 until they stand still.
class NaiveSolver {
public:
    /// With a bot, each piece has only the drop that it picks. The rules may then have no preview or hold.
    explicit NaiveSolver(const Rules& rules, const Board& start = {}, const Bot* bot = nullptr) : rules_(rules) {
        for (const Piece piece : PieceSet::all()) total_odds_ += rules.odds[piece];
        number(start);
        while (drops_.size() < boards_.size()) drops_.push_back(drops_on(Board(boards_[drops_.size()]), bot));
        values_.resize(boards_.size());
        for (double change = 1; change > 1e-11;) {
            change = 0;
            for (std::size_t board = boards_.size(); board-- > 0;) {
                for (int carried = 0; carried < (carries() ? kPieceCount : 1); ++carried) {
                    const double before = std::exchange(values_[board][carried], backed_up(board, carried));
                    change = std::max(change, values_[board][carried] - before);
                }
            }
        }
    }

    std::size_t boards() const { return boards_.size(); }

    double lines() const {
        if (!carries()) return values_[0][0];
        double sum = 0;
        for (const Piece piece : PieceSet::all()) sum += rules_.odds[piece] * values_[0][index_of(piece)];
        return sum / total_odds_;
    }

    /// On the starting board.
    double lines_with(Piece current, Piece carried) const {
        const int kept = carries() ? index_of(carried) : 0;
        return std::max(best(0, index_of(current), kept), rules_.hold ? best(0, kept, index_of(current)) : 0);
    }

private:
    struct Drop {
        int lines;
        std::size_t board;
    };
    using Drops = std::array<std::vector<Drop>, kPieceCount>;

    bool carries() const { return rules_.hold || rules_.preview > 0; }

    std::size_t number(const Board& board) {
        const auto [entry, is_new] = numbers_.emplace(board.columns, boards_.size());
        if (is_new) boards_.push_back(board);
        return entry->second;
    }

    Drops drops_on(const Board& board, const Bot* bot) {
        Drops drops;
        const reference::Grid grid(rules_.field, board);
        for (const Piece piece : rules_.odds.possible()) {
            Position position;
            position.board = board;
            position.pieces.push_back(piece);
            Decision decision;
            if (bot != nullptr) bot->choose(std::array{&std::as_const(position)}, {&decision, 1});
            for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) {
                for (int x = 0; x + kShapes[shape].width <= rules_.field.width; ++x) {
                    const reference::Played played = reference::play(grid, reference::drop(grid, shape, x));
                    if (played.loses || (bot != nullptr && played.move != decision.move)) continue;
                    drops[index_of(piece)].push_back({played.rows_cleared, number(played.after_clear.board())});
                }
            }
        }
        return drops;
    }

    double best(std::size_t board, int placed, int carried) const {
        double most = 0;
        for (const Drop& drop : drops_[board][placed]) most = std::max(most, drop.lines + values_[drop.board][carried]);
        return most;
    }

    double backed_up(std::size_t board, int carried) const {
        double sum = 0;
        for (const Piece piece : rules_.odds.possible()) {
            const int dealt = index_of(piece);
            sum +=
                rules_.odds[piece] * (rules_.hold ? std::max(best(board, dealt, carried), best(board, carried, dealt))
                                      : carries() ? best(board, carried, dealt)
                                                  : best(board, dealt, 0));
        }
        return sum / total_odds_;
    }

    Rules rules_;
    double total_odds_ = 0;
    std::map<std::array<Column, kMaxWidth>, std::size_t> numbers_;
    std::vector<Board> boards_;
    std::vector<Drops> drops_;
    std::vector<std::array<double, kPieceCount>> values_;
};

/// The odds are in the order I O T Z S J L.
Rules four_by_four(exact::Carry carry, const PieceOdds::Weights& odds, Overflow overflow = Overflow::Before) {
    Rules rules;
    rules.field = {4, 4, overflow};
    rules.preview = carry == exact::Carry::Preview ? 1 : 0;
    rules.hold = carry == exact::Carry::Hold;
    rules.odds = PieceOdds(odds);
    return rules;
}

constexpr PieceOdds::Weights kEvenOdds = {1, 1, 1, 1, 1, 1, 1};

struct Solved {
    std::uint64_t reached;
    std::vector<Life> after_each_sweep;

    const Life& life() const { return after_each_sweep.back(); }
};

Solved solved(const Rules& rules, const Bot* bot = nullptr) {
    const auto game = exact::SmallGame::of(rules);
    exact::GraphBuilder builder(game, bot != nullptr ? exact::drops_of(*bot, game) : every_drop(game, best_isa()));
    while (!builder.is_finished()) builder.advance();
    exact::Iteration iteration(builder.take_graph());
    Solved result{builder.reached(), {iteration.life()}};
    while (!iteration.is_finished()) {
        iteration.sweep_once();
        result.after_each_sweep.push_back(iteration.life());
    }
    return result;
}

void check_bounds_hold(const Solved& found, double truth) {
    constexpr double kReferenceError = 1e-9;
    for (const Life& life : found.after_each_sweep) {
        REQUIRE(life.low <= truth + kReferenceError);
        REQUIRE(life.high >= truth);
    }
    CHECK(found.life().status == Life::Status::Solved);
    CHECK(found.life().high - found.life().low <= 2.1e-8 * truth);
}

TEST_CASE("after every sweep the bounds hold the reference's optimum, and they close in on it", "[long]") {
    using enum exact::Carry;
    const std::vector<Rules> games = {four_by_four(Nothing, kEvenOdds),
                                      four_by_four(Nothing, {1, 2, 3, 4, 5, 6, 7}, Overflow::After),
                                      four_by_four(Preview, {1, 0, 2, 3, 3, 1, 1}),
                                      four_by_four(Preview, {0, 1, 2, 3, 1, 0, 2}),
                                      four_by_four(Hold, {0, 0, 1, 6, 6, 1, 1}),
                                      four_by_four(Hold, {0, 0, 1, 9, 4, 0, 1})};
    for (std::size_t i = 0; i < games.size(); ++i) {
        INFO("game " << i);
        const NaiveSolver naive(games[i]);
        const Solved found = solved(games[i]);
        CHECK(found.reached == naive.boards());
        check_bounds_hold(found, naive.lines());
    }
}

TEST_CASE("a bot's exact mean is the reference's for its moves") {
    const Rules rules = four_by_four(exact::Carry::Nothing, kEvenOdds, Overflow::After);
    const Player player({read_bot_file(find_bot("dellacherie"), 4).bot, rules, {}}, best_isa());
    const NaiveSolver naive(rules, {}, &player.bot());
    const Solved found = solved(rules, &player.bot());
    CHECK(found.reached == naive.boards());
    check_bounds_hold(found, naive.lines());
}

TEST_CASE("a bot that is caught moving by its seed gets no exact mean") {
    struct Moody final : Bot {
        void choose(PositionList positions, std::span<Decision> decisions) const override {
            for (std::size_t i = 0; i < positions.size(); ++i) {
                const reference::Grid grid({4, 4}, positions[i]->board);
                const int shape = first_shape(positions[i]->pieces[0]);
                const int x = static_cast<int>(positions[i]->samples.value % (5 - kShapes[shape].width));
                const Move move = reference::drop(grid, shape, x);
                decisions[i] = {reference::play(grid, move).loses ? Move{} : move};
            }
        }
    } moody;
    CHECK_THROWS_AS(solved(four_by_four(exact::Carry::Preview, kEvenOdds), &moody), InputError);
}

TEST_CASE("a game that need never end is known at once, and one that clears nothing is worth 0") {
    // Two squares side by side clear both their rows, but cannot fill a row of five.
    Rules rules = four_by_four(exact::Carry::Nothing, {0, 1, 0, 0, 0, 0, 0});
    CHECK(solved(rules).life().status == Life::Status::Endless);
    CHECK_THROWS_AS(exact::Solution::of(rules, best_isa()), InputError);
    rules.field.width = 5;
    CHECK(solved(rules).life().status == Life::Status::Solved);
    CHECK(solved(rules).life().high == 0);
}

TEST_CASE("a position has the reference's value, whether or not play can reach it") {
    using enum exact::Carry;
    for (const Rules& rules : {four_by_four(Nothing, kEvenOdds), four_by_four(Preview, {0, 0, 1, 3, 3, 1, 1}),
                               four_by_four(Hold, {0, 0, 1, 9, 9, 0, 0})}) {
        const auto solution = exact::Solution::of(rules, best_isa());
        CHECK(solution == exact::Solution::of(rules, Isa::Scalar));
        // Four cells come at a time, so only the first two can be reached. The last has a floating row.
        for (const char* picture : {"#.../###.", "...#/.###", "#...", "##.#/.#.#", "..##/..../#.##"}) {
            const NaiveSolver naive(rules, draw(picture));
            for (const Piece current : rules.odds.possible()) {
                for (const Piece carried : rules.odds.possible()) {
                    INFO(picture << ' ' << letter_of(current) << letter_of(carried));
                    Position position;
                    position.board = draw(picture);
                    position.pieces.push_back(current);
                    rules.hold ? void(position.held = carried) : position.pieces.push_back(carried);
                    REQUIRE(solution->lines_from(position) == Approx(naive.lines_with(current, carried)).epsilon(2e-8));
                }
            }
        }
    }
}

TEST_CASE("a move is worth its lines and the optimum from the board that it leaves") {
    const Rules rules = four_by_four(exact::Carry::Nothing, kEvenOdds);
    const auto solution = exact::Solution::of(rules, best_isa());
    Position position;
    position.pieces.push_back(Piece::I);
    CHECK(solution->lines_after(position, {Move::at(1, 0, 0)}) == Approx(1 + 7.066942).margin(1e-6));
    CHECK(solution->lines_after(position, {Move::at(0, 1, 0)}) ==
          Approx(NaiveSolver(rules, draw(".#../.#../.#../.#..")).lines()).epsilon(2e-8));
    CHECK(solution->lines_after(position, {}) == 0);
    CHECK_THROWS_AS(solution->lines_after(position, {Move::at(1, 0, 2)}), InputError);
}

}  // namespace
}  // namespace minolab::test
