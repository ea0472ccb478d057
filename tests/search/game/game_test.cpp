#include "search/game/game.hpp"

#include <map>

#include "experiments/formats/bot_file.hpp"
#include "kernels/reference/grid.hpp"
#include "search/expectimax/searcher.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

// The known answers come from an exact-arithmetic model, and a separate bitboard program confirmed the whole games.
namespace minolab::test {
namespace {

std::string first_pieces(const Rules& rules, Seed seed, int count) {
    const GameLoop loop(rules);
    Game game = loop.start(seed);
    std::string pieces;
    for (int i = 0; i < count; ++i) {
        pieces += letter_of(game.position.pieces[0]);
        loop.apply(game, Move{});
    }
    return pieces;
}

std::pair<int, int> lines_and_pieces(const std::string& bot_name, Field field, Seed seed, Isa isa) {
    Rules rules;
    rules.field = field;
    const ExpectimaxSearcher bot(load_bot(bot_name).bot, rules, isa);
    GameLoop loop(rules);
    Game game = loop.start(seed);
    const std::array games = {&game};
    int lines = 0;
    for (int pieces = 1;; ++pieces) {
        const Turn turn = loop.play_round(bot, games).front();
        lines += turn.cleared;
        if (turn.died) return {lines, pieces};
    }
}

TEST_CASE("the piece stream is SplitMix64 modulo 7") {
    CHECK(Seed{1}.output(1) == 0x910A2DEC89025CC1);
    CHECK(first_pieces({}, {1}, 20) == "TIOIJTIZOSOTILZSLJLO");
    CHECK(first_pieces({}, {2}, 20) == "SIIOZTIJTOIOIJLJLZTT");
    CHECK(Seed{1}.stream(0).value == 1);
    CHECK(Seed{1}.stream(1).value == 0x910A2DEC89025CC1);
}

TEST_CASE("the four reference bots give one move its known scores") {
    const Board board = draw("##......../###..#..#./#########./#########.");
    const std::map<std::string, double> expected = {
        {"dellacherie", -49.5}, {"bcts", -577.3475}, {"dt10", -114.02}, {"dt20", -160.25}};
    const Move move = Move::at(first_shape(Piece::I), 9, 0);
    for (const auto& [name, score] : expected) {
        const Scoring scoring(load_bot(name).bot.terms, {}, Moment::AfterClear);
        Score points = 0;
        kernels_for(best_isa()).score(scoring.term_table(), scoring.terms(), std::array{&board}, &move, &points);
        CHECK(points / scoring.points_per_unit() == score);
    }
}

TEST_CASE("the TetriNET bots give one board its known scores") {
    const Field field{12, 22};
    const reference::Played played({field, draw("##........../.#........../.##.########")});
    for (const auto& [name, expected] :
         std::map<std::string, int>{{"ai1", 281}, {"ai2", -26}, {"ai3", -34}, {"ai4", -26}}) {
        const Scoring scoring(load_bot(name).bot.terms, field, Moment::AfterClear);
        CHECK(score(scoring.terms(), played) / scoring.points_per_unit() == expected);
    }
}

TEST_CASE("Dellacherie plays the known opening") {
    const ExpectimaxSearcher bot(load_bot("dellacherie").bot, {}, best_isa());
    GameLoop loop({});
    Game game = loop.start({1});
    const std::array games = {&game};
    for (const int expected : {9, 0, 8, 13, 22, 11, 14, 16, 1, 8, 3, 25, 0, 9, 6, 15, 29, 10, 12, 5}) {
        const Move move = loop.play_round(bot, games).front().move;
        int number = move.x();
        for (int shape = first_shape(move.piece()); shape < move.shape_index(); ++shape)
            number += 11 - kShapes[shape].width;
        CHECK(number == expected);
    }
    CHECK(game.position.board == draw("#...###.../#..#######/##.#######/######.###"));
}

TEST_CASE("whole games have their known lines and pieces on every ISA", "[emulated]") {
    struct Known {
        Field field;
        Seed seed;
        std::array<std::pair<int, int>, 4> games;
    };
    const std::array names = {"dellacherie", "bcts", "dt10", "dt20"};
    const std::vector<Known> table = {
        {{10, 8}, {1}, {{{540, 1368}, {898, 2262}, {653, 1651}, {187, 485}}}},
        {{10, 8}, {3}, {{{41, 119}, {192, 497}, {88, 237}, {308, 788}}}},
        {{10, 6}, {1}, {{{14, 48}, {148, 384}, {18, 59}, {10, 38}}}},
        {{10, 6}, {3}, {{{16, 53}, {12, 43}, {299, 760}, {31, 91}}}},
        {{10, 6, Overflow::After}, {1}, {{{14, 48}, {156, 402}, {18, 59}, {10, 38}}}},
        {{10, 6, Overflow::After}, {3}, {{{30, 89}, {13, 45}, {299, 760}, {33, 95}}}},
    };
    for (const Isa isa : available_isas()) {
        for (const Known& known : table) {
            for (std::size_t i = 0; i < names.size(); ++i) {
                INFO(names[i] << " on " << name_of(isa) << ", height " << known.field.height << ", seed "
                              << known.seed.value);
                CHECK(lines_and_pieces(names[i], known.field, known.seed, isa) == known.games[i]);
            }
        }
    }
}

TEST_CASE("weighted odds deal each piece at its rate, and equal odds deal the classic stream") {
    Rules rules;
    rules.odds = PieceOdds({2, 2, 1, 4, 4, 0, 2});
    const std::string pieces = first_pieces(rules, {5}, 30'000);
    for (const Piece piece : PieceSet::all()) {
        const double expected = 30'000.0 * rules.odds[piece] / 15;
        CHECK(std::ranges::count(pieces, letter_of(piece)) == Approx(expected).margin(4 * std::sqrt(expected)));
    }
    rules.odds = PieceOdds({3, 3, 3, 3, 3, 3, 3});
    CHECK(first_pieces(rules, {1}, 20) == "TIOIJTIZOSOTILZSLJLO");
}

TEST_CASE("samples are even among the pieces that can be dealt, and a larger one holds a smaller") {
    const PieceOdds odds({1, 0, 1, 5, 1, 1, 1});
    std::map<int, int> seen;
    int nested = 0;
    for (int i = 1; i <= 20'000; ++i) {
        const PieceSet three = sample_of(odds.possible(), Seed{}.output(i), 3);
        ++seen[three.bits];
        nested += (sample_of(odds.possible(), Seed{}.output(i), 2).bits & ~three.bits) == 0 ? 1 : 0;
    }
    CHECK(nested == 20'000);
    CHECK(seen.size() == 20);  // 3 of 6
    for (const auto& [bits, count] : seen) {
        CHECK_FALSE(PieceSet{static_cast<std::uint8_t>(bits)}.contains(Piece::O));
        CHECK(count == Approx(1000).margin(130));
    }
}

TEST_CASE("a garbage row has one hole, lifts the stack, and kills a stack at the ceiling") {
    Rules rules;
    rules.field = {10, 4};
    rules.garbage_every = 2;
    const GameLoop loop(rules, {Piece::O, Piece::O, Piece::O, Piece::I});
    Game game = loop.start({1});
    const int square = first_shape(Piece::O);
    CHECK_FALSE(loop.apply(game, Move::at(square, 0, 0)).garbage);
    CHECK(loop.apply(game, Move::at(square, 2, 0)).garbage);
    int bottom_cells = 0;
    for (int x = 0; x < 10; ++x) {
        bottom_cells += game.position.board.filled(x, 0) ? 1 : 0;
        CHECK(game.position.board.columns[x] >> 1U == (x < 4 ? 3 : 0));
    }
    CHECK(bottom_cells == 9);
    CHECK_FALSE(loop.apply(game, Move::at(square, 6, 1)).died);
    CHECK(loop.apply(game, Move::at(first_shape(Piece::I) + 1, 0, 3)).died);
}

TEST_CASE("a forked game keeps the pieces that were seen and deals others after them") {
    const GameLoop loop({});
    Game original = loop.start({1});
    Game fork = original;
    GameLoop::fork(fork, {2});
    CHECK(fork.position.pieces == original.position.pieces);
    std::string pieces;
    for (int i = 0; i < 8; ++i) {
        pieces += letter_of(fork.position.pieces[0]);
        loop.apply(fork, Move{});
    }
    CHECK(pieces == "TIIOZTIJ");  // two of seed 1, then seed 2 from its third
}

}  // namespace
}  // namespace minolab::test
