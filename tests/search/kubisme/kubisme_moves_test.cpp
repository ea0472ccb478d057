// Kubisme's move generator and its reading of the rules.
#include <set>

#include "experiments/formats/rules_file.hpp"
#include "search/kubisme/beliefs.hpp"
#include "search/kubisme/moves.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

using kubisme::Found;

std::vector<Found> generated(const Rules& rules, const Board& board, Piece piece) {
    std::vector<Found> found;
    kubisme::generate(ReachTable(rules.movement, rules.field, piece), board, false, found);
    return found;
}

/// The path search as the original runs it, cell by cell: it marks every state, and drops the bad ones when it pops
/// them.
class PlainPathSearch {
public:
    PlainPathSearch(const Rules& rules, const Board& board, Piece piece)
        : states_(rules.movement.states(piece)),
          board_(board),
          piece_(piece),
          width_(rules.field.width),
          spawn_x_(rules.movement.spawn(rules.field).x) {}

    std::vector<Found> run() {
        const int top = board_.height();
        const bool is_endgame = 20 - top < 4;
        int lowest = top;
        while (lowest > 0 && passes(lowest - 1)) --lowest;
        int last = is_endgame && lowest < top ? lowest : 19;
        for (int y = 19; y >= lowest; --y) {
            for (int x = 0; x < width_; ++x) {
                if (board_.filled(x, y) || (!is_endgame && board_.columns[x] >> y == 0)) continue;
                targets_.insert({x, y});
                if (!is_endgame) last = y;
            }
        }
        push({0, spawn_x_, std::min(19, top + 1)});
        while (!stack_.empty()) {
            const Place place = stack_.back();
            stack_.pop_back();
            const Shape& shape = kShapes[states_[place[0]].shape];
            if (fits(place) && corner(place).y + shape.height() > last) expand(place);
        }
        return found_;
    }

private:
    using Place = std::array<int, 3>;  ///< The state, and the origin's x and y.

    bool passes(int y) const {
        const auto through = [&](int x) { return x < width_ && !board_.filled(x, y) && !board_.filled(x, y + 1); };
        for (int x = 0; x < width_; ++x) {
            if (through(x) && (piece_ == Piece::I || through(x + 1))) return true;
        }
        return false;
    }

    Cell corner(Place place) const {
        return {place[1] + states_[place[0]].corner.x, place[2] + states_[place[0]].corner.y};
    }
    std::array<Cell, 4> cells(Place place) const {
        std::array<Cell, 4> cells = Move::at(states_[place[0]].shape, 0, 0).cells();
        for (Cell& cell : cells) cell = {cell.x + corner(place).x, cell.y + corner(place).y};
        return cells;
    }
    bool fits(Place place) const {
        return std::ranges::all_of(cells(place), [&](Cell cell) {
            return cell.x >= 0 && cell.x < width_ && cell.y >= 0 && !board_.filled(cell.x, cell.y);
        });
    }

    void push(Place place) {
        if (marked_.insert(place).second) stack_.push_back(place);
    }

    void expand(Place place) {
        const auto [state, x, y] = place;
        const int states = piece_ == Piece::O ? 1 : 4;
        push({(state + 1) % states, x, y});
        push({(state + 3) % states, x, y});
        push({state, x + 1, y});
        push({state, x - 1, y});
        const std::array<Cell, 4> own = cells(place);
        if (fits({state, x, y - 1}) || std::ranges::any_of(own, [](Cell cell) { return cell.y > 19; })) {
            return push({state, x, y - 1});
        }
        if (std::ranges::any_of(own, [&](Cell cell) { return targets_.contains(cell); }) &&
            std::ranges::none_of(marked_, [&](Place other) { return other != place && cells(other) == own; })) {
            found_.push_back({Move::at(states_[state].shape, corner(place).x, corner(place).y), false});
        }
    }

    States states_;
    Board board_;
    Piece piece_;
    int width_;
    int spawn_x_;
    std::set<Cell> targets_;
    std::set<Place> marked_;
    std::vector<Place> stack_;
    std::vector<Found> found_;
};

TEST_CASE("Kubisme has 9 drops of an O, 17 of an I, S or Z and 34 of the others, in the order of left turns") {
    const Rules rules = load_rules("blockbattle");
    for (const Piece piece : PieceSet::all()) {
        CHECK(std::ssize(generated(rules, {}, piece)) == std::array{17, 9, 34, 17, 17, 34, 34}[index_of(piece)]);
    }
    const std::vector<Found> drops = generated(rules, {}, Piece::T);
    for (int first = 0; const char* picture : {".#./###", ".#/##/.#", "###/.#.", "#./##/#."}) {
        Board board;
        board.play(drops[first].move, 10);
        CHECK(board == draw(picture));
        first += 11 - drops[first].move.shape().width;
    }
}

TEST_CASE("Kubisme's paths into holes and in the endgame are those of a plain search, in the same order") {
    Rules rules = load_rules("blockbattle");
    Dice dice(3);
    std::array<std::size_t, 2> paths_seen{};
    for (int round = 0; round < 600; ++round) {
        rules.field.width = round % 6 == 5 ? dice.roll(11, kMaxWidth) : 10;
        const Board board = random_board(dice, rules.field, dice.chance(50) ? 8 : 20);
        const Piece piece = dice.piece();
        INFO("round " << round);
        const bool is_endgame = board.height() > 16;
        std::vector<Found> found = generated(rules, board, piece);
        std::vector<Found> in_any_order;
        kubisme::generate(ReachTable(rules.movement, rules.field, piece), board, false, in_any_order,
                          kubisme::Order::Any);
        REQUIRE(std::ranges::is_permutation(in_any_order, found));
        REQUIRE(std::ranges::is_sorted(found, {}, &Found::is_drop));
        const std::size_t drops = std::erase_if(found, [](Found one) { return one.is_drop; });
        REQUIRE((drops == 0) == is_endgame);
        REQUIRE((found == PlainPathSearch(rules, board, piece).run()));
        paths_seen[is_endgame ? 1 : 0] += found.size();
    }
    CHECK(std::ranges::min(paths_seen) > 100);
}

TEST_CASE("Kubisme scores singles, skips, perfect clears and T-spins by its own reading of the rules") {
    const Rules rules = load_rules("blockbattle");
    // From 4 points, a combo of 2 and 1 skip.
    const auto after = [&](const char* picture, Move move) {
        kubisme::Side side{draw(picture), {.points = 4, .combo = 2, .skips = 1}};
        side.play(rules, move);
        return std::array<std::int64_t, 3>{side.counters.points, side.counters.combo, side.counters.skips};
    };
    using Scored = std::array<std::int64_t, 3>;
    const Move upright_i = Move::at(first_shape(Piece::I), 9, 0);
    const int t = first_shape(Piece::T);
    CHECK(after("#########.", upright_i) == Scored{4, 2, 1});
    CHECK(after("#########./#########.", upright_i) == Scored{9, 3, 1});
    CHECK(after("#........./#########./#########./#########./#########.", upright_i) == Scored{16, 3, 2});
    CHECK(after("#########./#########./#########./#########.", upright_i) == Scored{24, 3, 1});
    CHECK(after("#.........", upright_i) == Scored{4, 0, 1});
    CHECK(after("", Move{}) == Scored{4, 0, 0});
    CHECK(after("####....../###...####/####.#####", Move::at(t + 3, 3, 0)) == Scored{16, 3, 2});
    CHECK(after("#........./###...####/####.#####", Move::at(t + 3, 3, 0)) == Scored{9, 3, 1});
    // An upright T spins only if the cell behind its nub is empty.
    CHECK(after("####....../###...####/####.#####", Move::at(t, 4, 0)) == Scored{11, 3, 1});
    CHECK(after("####....../####..####/####.#####", Move::at(t, 4, 0)) == Scored{9, 3, 1});
}

}  // namespace
}  // namespace minolab::test
