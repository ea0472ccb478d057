// The beam's budgets and guesses. Its values are checked beside the expectimax's, in choices_test.cpp.
#include "experiments/formats/bot_file.hpp"
#include "experiments/system/machine.hpp"
#include "search/beam/searcher.hpp"
#include "search/game/game.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

struct Modern {
    BotFile file = load_bot("mino-modern");
    Rules rules = file.own_rules();
    SearchOptions& search = file.bot.search;

    Analysis analyse(const Position& position, Isa isa = best_isa()) const {
        return beam::FrontierSearcher(file.bot, rules, isa).analyse(position);
    }
    Position position(std::string_view board, std::vector<Piece> queue = {}) const {
        return GameLoop(rules, std::move(queue)).start({3}, draw(board)).position;
    }
};

TEST_CASE("the beam plans alike on every ISA and number of threads, past the queue and with garbage pending",
          "[threads]") {
    Modern modern;
    modern.search.depth = 8;
    modern.search.beam_width = 200;
    Position position = modern.position("##......../###....###/####.#####");
    position.counters.pending = 3;
    const Analysis expected = modern.analyse(position, Isa::Scalar);
    CHECK(expected.depth == 8);
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        with_threads(3, [&] {
            const Analysis found = modern.analyse(position, isa);
            CHECK((found.candidates == expected.candidates && found.line == expected.line));
            CHECK(found.evaluations == expected.evaluations);
        });
    }
}

TEST_CASE("a budget of nodes sets the beam's width, and is nearly all used but never passed") {
    Modern modern;
    const Position position = modern.position("###...####/####.#####");
    for (const std::uint64_t nodes : {3000, 30'000}) {
        modern.search.nodes = nodes;
        const Analysis analysis = modern.analyse(position);
        CHECK(analysis.depth == modern.search.depth);
        CHECK(analysis.evaluations <= nodes);
        CHECK(analysis.evaluations > nodes * 3 / 4);
    }
    modern.search.nodes = 1;
    CHECK(modern.analyse(position).best.exists());
}

TEST_CASE("the beam merges the states that two orders of the same moves leave") {
    Modern modern;
    modern.rules.hold = false;
    const Position position = modern.position("", {Piece::O, Piece::O, Piece::O});
    const BotScorer scorer = modern.file.bot.scorer(modern.rules, best_isa());
    const SearchContext context(scorer, modern.rules, {});
    beam::Tools tools{context};
    beam::Frontier frontier(tools, position);
    const std::array queue = {Piece::O, Piece::O, Piece::O};
    Budget budget;
    for (int ply = 0; ply < 2; ++ply) {
        REQUIRE(frontier.expand(queue, kKeepAll, UINT64_MAX, budget));
        frontier.narrow(queue, beam::kWidest);
    }
    // Of the 81 pairs of drops, 25 overlap and keep their order. The other 56 come in twins.
    CHECK(frontier.size() == 25 + 56 / 2);
}

TEST_CASE("mino-modern holds a T back for a slot that the next piece completes") {
    Modern modern;
    modern.search.depth = 2;
    const Analysis analysis =
        modern.analyse(modern.position("####....../###...##../####.###..", {Piece::T, Piece::O, Piece::Z}));
    REQUIRE(analysis.line.size() == 2);
    CHECK(analysis.line[0].flags.use == Use::Hold);
    CHECK(analysis.line[1].flags.spin == Spin::Full);
}

}  // namespace
}  // namespace minolab::test
