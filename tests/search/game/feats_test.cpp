// Keys, feats and the cheese race, against counts made by hand.
#include "search/game/feats.hpp"

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "search/bots/searchers.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

constexpr int kUprightI = 0;
constexpr int kFlatI = 1;
constexpr int kSquareO = 2;
constexpr int kDownT = 6;

TEST_CASE("a move's keys are its hold, turns, shifts, soft drops and hard drop") {
    const Rules rules = load_rules("guideline");
    KeyCounter keys(rules);
    Position position =
        GameLoop(rules, {Piece::T, Piece::O}).start({}, draw("####....../###...####/####.#####")).position;
    CHECK(keys.count_drop(Move::at(kFlatI, 3, 0)) == 1);
    CHECK(keys.count_drop(Move::at(kUprightI, 9, 0)) == 1 + 4 + 1);
    CHECK(keys.count(position, {position.board.drop(kSquareO, 0), {.use = Use::Hold}}) == 1 + 4 + 1);
    // A turn, a soft drop, a turn and the hard drop.
    CHECK(keys.count(position, {Move::at(kDownT, 3, 0), {Spin::Full}}) == 4);
}

TEST_CASE("feats count spins by kind, back-to-backs, combos and perfect clears") {
    const Rules rules = load_rules("guideline");
    const GameLoop loop(rules);
    Game game = loop.start({});
    Feats feats;
    const auto play = [&](std::string_view board, Move move, Spin spin = Spin::None) {
        game.position.board = draw(board);
        feats.count(loop.apply(game, move, {spin}));
    };
    play("####....../###...####/####.#####", Move::at(kDownT, 3, 0), Spin::Full);
    play(".#########/.#########/.#########/.#########", Move::at(kUprightI, 0, 0));
    play("####....../###...####/####.####.", Move::at(kDownT, 3, 0), Spin::Full);
    play("", Move::at(kSquareO, 0, 0));
    play("#........./######....", Move::at(kFlatI, 6, 0));
    play("####....../###...####/####.#####", Move::at(kDownT, 3, 0), Spin::Full);
    CHECK(feats.t_spins == std::array<std::uint64_t, 4>{0, 1, 2, 0});
    CHECK((feats.back_to_backs == 2 && feats.longest_chain == 2));
    CHECK((feats.combos == 3 && feats.longest_combo == 2));
    CHECK((feats.perfect_clears == 1 && feats.pieces == 6));
}

TEST_CASE("a cheese race shows nine rows at a time, whose holes move, until all are dug") {
    Rules rules;
    rules.cheese = 30;
    const auto bot = make_searcher(load_bot("dt20").bot, rules, best_isa());
    GameLoop loop(rules);
    Game game = loop.start({});
    CHECK(game.position.board.height() == 9);
    for (const Column column : game.position.board.columns)
        CHECK((~column & ~(column >> 1U) & 0xFFU) == (column == 0 ? 0xFFU : 0));
    int dug = 0;
    int entered = 9;
    int lines = 0;
    while (!game.cheese.is_dug()) {
        const Turn turn = loop.play_round(*bot, std::array{&game})[0];
        REQUIRE((!turn.died && turn.dug <= turn.cleared));
        dug += turn.dug;
        entered += turn.garbage;
        lines += turn.cleared;
        REQUIRE(entered - dug == std::min(9, 30 - dug));
    }
    int cells = 0;
    for (const Column column : game.position.board.columns) cells += std::popcount(column);
    CHECK(cells == 9 * 30 + 4 * static_cast<int>(game.position.move_number) - 10 * lines);
    GameLoop::restart(game, rules);
    CHECK((game.position.board.height() == 9 && game.cheese.waiting == 21));
}

}  // namespace
}  // namespace minolab::test
