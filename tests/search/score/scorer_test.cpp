// Scorers of each kind, alone and under the searchers.
#include <utility>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "search/game/game.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

/// Takes 2.5 for each hole, in integers and in its caller's buffers, as a net would.
class HoleCounter final : public Scorer {
public:
    HoleCounter(const Kernels& kernels, const TermTable& table, double points_per_unit)
        : kernels_(kernels), table_(table), points_(static_cast<Score>(-2.5 * points_per_unit)) {}

    void add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const override {
        for (const Board& board : buffers.build(kernels_, table_, batch)) {
            for (const Column column : board.columns) *scores += points_ * (height_of(column) - std::popcount(column));
            ++scores;
        }
    }

private:
    const Kernels& kernels_;
    const TermTable& table_;
    Score points_;
};

BotSpec with_hole_counter(std::vector<TermSpec> terms) {
    const auto make = [](const Kernels& kernels, const TermTable& table, double points_per_unit) {
        return std::make_unique<HoleCounter>(kernels, table, points_per_unit);
    };
    BotSpec bot;
    bot.terms = std::move(terms);
    bot.code = std::make_shared<const OwnCode>(OwnCode{ScorerSpec{"holes", 2000, 1, make}});
    return bot;
}

TEST_CASE("every kind of scorer adds to the caller's scores, for boards that stand and for those that moves leave") {
    const Board holed = draw("##......../.########./.#.#####.#");
    const BotScorer scorer = with_hole_counter({{{Feature::MaxHeight}, -1}}).scorer({}, best_isa());
    REQUIRE(scorer.scoring().points_per_unit() == 20);
    const TermTable& table = scorer.scoring().term_table();
    const TermScorer terms(scorer.kernels(), table, table.all_terms());
    const auto units = [&](const Scorer& kind, const Move* move) {
        ScoreBuffers buffers;
        Score score = 2000;
        kind.add_scores({std::array{&holed}, move}, buffers, &score);
        return score / 20.0 - 100;
    };
    // By hand: 3 rows and 4 holes. An O in the right corner rests on row 2, and roofs one more.
    const Move corner = Move::at(first_shape(Piece::O), 8, 2);
    CHECK(units(terms, nullptr) == -3);
    CHECK(units(*scorer.other(), nullptr) == -10);
    CHECK(units(scorer, nullptr) == -13);
    CHECK(units(scorer, &corner) == -4 - 12.5);
}

TEST_CASE("the default score of death is below all that the other scorer can give") {
    CHECK(default_death(with_hole_counter({}).scoring({})) < -2000);
}

TEST_CASE("under every searcher and rule set, another scorer rates moves as the same term does") {
    const std::vector<TermSpec> shared = {{{Feature::LandingHeight}, -1}, {{Feature::RowTransitions}, -1}};
    for (const SearcherKind& kind : searcher_kinds()) {
        if (!kind.needs_terms || kind.needs_net) continue;  // a bot has a net or another scorer, never both
        for (const char* name : {"classic", "classic-after", "guideline", "blockbattle"}) {
            INFO(kind.name << " under " << name);
            const Rules rules = load_rules(name);
            BotSpec by_scorer = with_hole_counter(shared);
            by_scorer.search.searcher = kind.name;
            by_scorer.search.death = -900;
            Dice dice(3);
            for (by_scorer.search.depth = 1; by_scorer.search.depth <= 3; ++by_scorer.search.depth) {
                BotSpec by_term = by_scorer;
                by_term.code = nullptr;
                by_term.terms.push_back({{Feature::Holes}, -2.5});
                Position position = GameLoop(rules).start({}, random_board(dice, rules.field, 8)).position;
                position.counters.skips = rules.has_skips() ? 1 : 0;
                const Analysis expected = make_searcher(by_term, rules, best_isa())->analyse(position);
                for (const Isa isa : available_isas()) {
                    const auto searcher = make_searcher(by_scorer, rules, isa);
                    CHECK((searcher->analyse(position).candidates == expected.candidates));
                    Decision decision;
                    searcher->choose(std::array{&std::as_const(position)}, {&decision, 1});
                    CHECK(decision.move.code == expected.best.move.code);
                }
            }
        }
    }
}

}  // namespace
}  // namespace minolab::test
