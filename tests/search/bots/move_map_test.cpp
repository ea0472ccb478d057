// The move map against the flood fill, the shortest paths, and boards worked out on their pictures.
#include "search/bots/move_map.hpp"

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "search/expectimax/searcher.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

Position facing(Piece piece, const Board& board) {
    Position position;
    position.board = board;
    position.pieces.push_back(piece);
    return position;
}

Placement square_at(int x, int y) { return {Move::at(first_shape(Piece::O), x, y)}; }

double indifferent(Placement /*placement*/) { return 0; }

TEST_CASE("without lag the move map reaches a placement as good as the search's, under every rule set") {
    for (const char* name : {"dee", "guideline", "blockbattle", "tetrinet", "classic"}) {
        Rules rules = load_rules(name);
        rules.hold = false;
        BotSpec spec = load_bot("dellacherie").bot;
        spec.terms.push_back({{Feature::TSpin}, 50});
        spec.search.moves = MoveSet::Reach;
        const ExpectimaxSearcher bot(spec, rules, best_isa());
        const BotScorer scorer = spec.scorer(rules, best_isa());
        Dice dice(7);
        for (int trial = 0; trial < 40; ++trial) {
            INFO(name << ", trial " << trial);
            const Position position = facing(dice.piece(), random_board(dice, rules.field, 10));
            const Fitness fitness = one_ply_fitness(scorer, rules, position);
            const RatedMove best = bot.analyse(position).best;
            const TimedPiece piece = piece_in_play(rules, position).value();
            CHECK(fitness(fly(piece, 0, fitness).placement) == bot.scale().in_weight_units(best.value));

            const Placement goal{best.move, best.flags.spin};
            const Flight flight = fly(piece, 0, preferring({goal}, fitness));
            CHECK((flight.placement == goal));
            CHECK(flight.inputs.size() == shortest_path(rules, position, best.move, best.flags).value().size());
        }
    }
}

TEST_CASE("of equally good placements the move map takes the one with the fewest inputs") {
    const Rules rules = load_rules("dee");
    const Position position = facing(Piece::O, {});
    // The O spawns in columns 4 and 5. Column 0 is four shifts away, and column 7 three.
    const auto goal_if_left_is_better_by = [&](double lead) {
        const auto fitness = [&](Placement placement) {
            return placement == square_at(0, 0) ? lead : placement == square_at(7, 0) ? 0 : -1;
        };
        return fly(piece_in_play(rules, position).value(), 0, fitness).placement;
    };
    CHECK((goal_if_left_is_better_by(0.9e-6) == square_at(7, 0)));
    CHECK((goal_if_left_is_better_by(1.1e-6) == square_at(0, 0)));
}

TEST_CASE("of two inputs with the same effect the move map keeps the later") {
    const Rules rules = load_rules("dee");
    const Position position = facing(Piece::O, draw("####....../........../.........."));
    TimedPiece piece = piece_in_play(rules, position).value();
    while (piece.piece().placement().move.y() > 1) piece.press(Input::Down);
    const Advice advice = Pilot().advise(piece, 0, preferring({square_at(3, 0)}, indifferent));
    CHECK((advice.input == Input::SoftDrop && advice.inputs_left == 3));  // and not Down
}

TEST_CASE("a pilot recovers when someone else moves the piece, and settles for what is left") {
    const Rules rules = load_rules("dee");
    const Position position = facing(Piece::O, draw("...#....../...#....../...#......"));
    int questions = 0;
    const Fitness fitness = preferring({square_at(0, 0), square_at(8, 0)}, [&](Placement) { return -++questions; });
    TimedPiece piece = piece_in_play(rules, position).value();
    Pilot pilot;
    CHECK(pilot.advise(piece, 0, fitness).inputs_left == 5);
    const int asked_for_one_map = questions;

    piece.press(Input::Right);
    Advice advice = pilot.advise(piece, 0, fitness);
    CHECK((advice.input == Input::Left && advice.goal == square_at(0, 0) && advice.inputs_left == 6));
    piece.press(Input::SoftDrop);  // behind the wall
    advice = pilot.advise(piece, 0, fitness);
    CHECK((advice.input == Input::Right && advice.goal == square_at(8, 0) && advice.inputs_left == 4));
    CHECK(questions == asked_for_one_map);

    // Back at the top it is off a map that was made at the bottom.
    pilot.forget();
    pilot.advise(piece, 0, fitness);
    CHECK((pilot.advise(piece_in_play(rules, position).value(), 0, fitness).goal == square_at(0, 0)));
}

TEST_CASE("lag puts placements out of reach") {
    const Rules rules = load_rules("dee");
    Position position = facing(Piece::O, {});
    for (int y = 0; y < 16; ++y) position.board.fill(1, y);
    position.counters.level = 999;
    const Fitness fitness = preferring({square_at(0, 16), square_at(8, 0)}, indifferent);
    const auto lands = [&](int lag) { return fly(piece_in_play(rules, position).value(), lag, fitness).placement; };
    // From row 18 it hangs for 15 frames and then falls a row every 16, so it is below the tower's top after 63. Its
    // third shift brings it over the tower.
    CHECK((lands(0) == square_at(0, 16)));
    CHECK((lands(32) == square_at(8, 0)));
    // At 31 it gets there, but the lock delay, which the map leaves out, ends before the fourth.
    CHECK((lands(31) == square_at(1, 16)));
}

}  // namespace
}  // namespace minolab::test
