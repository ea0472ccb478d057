// Runs of greedy moves against the game loop, which makes them one at a time.
#include "search/game/greedy_runs.hpp"

#include "experiments/formats/bot_file.hpp"
#include "search/expectimax/searcher.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

void check_runs(const Rules& rules, const char* name, int count, Isa isa) {
    INFO(name << ", " << count << " games on " << name_of(isa));
    const ExpectimaxSearcher bot(load_bot(name).bot, rules, isa);
    REQUIRE(bot.greedy_terms() != nullptr);
    GreedyRuns runs(rules, kernels_for(isa), *bot.greedy_terms());
    GameLoop loop(rules);
    Dice dice(count);
    std::vector<Game> games(count);
    std::vector<Game*> list(count);
    std::vector<int> lengths(count);
    for (int i = 0; i < count; ++i) {
        games[i] =
            loop.start(Seed{}.stream(i), random_board(dice, rules.field, dice.chance(90) ? 4 : rules.field.height));
        list[i] = &games[i];
        lengths[i] = dice.roll(1, GreedyRuns::kLongestRun);
    }
    std::vector<Game> expected = games;
    runs.play(list, lengths);
    for (int i = 0; i < count; ++i) {
        Turn turn;
        for (const PlayedDrop& played : runs.moves(i)) {
            turn = loop.play_round(bot, std::array{&expected[i]})[0];
            const Turn own = GreedyRuns::turn_of(played);
            if (own.move != turn.move || own.stack != turn.stack || own.evaluations != turn.evaluations ||
                own.died != turn.died)
                FAIL("game " << i);
        }
        REQUIRE((turn.died || std::ssize(runs.moves(i)) == lengths[i]));
    }
    CHECK((games == expected));
}

TEST_CASE("a run of greedy moves leaves each game as the game loop would", "[emulated]") {
    Rules low;
    low.field = {6, 5};
    low.preview = 3;
    low.odds = PieceOdds({3, 1, 1, 2, 2, 1, 1});
    for (const Isa isa : available_isas()) {
        for (const int count : {1, 150}) {
            check_runs({}, "mino", count, isa);
            check_runs(low, "dellacherie", count, isa);
        }
    }
}

}  // namespace
}  // namespace minolab::test
