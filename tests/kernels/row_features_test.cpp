// Kubisme's evaluation. The expected scores are those of the original bot, versions 80 and 83.
#include "experiments/formats/bot_file.hpp"
#include "kernels/reference/grid.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

struct KnownEvaluation {
    const char* board;
    std::array<std::int16_t, 4> points_combo_skips_solid;
    int v80;
    int v83;
    int height_and_score;  ///< Of V80.
    int i_potential;
};

constexpr auto kKnownEvaluations = std::to_array<KnownEvaluation>({
    {"", {}, 229, -14, 308, -41},
    {"######....", {}, 278, 52, 294, -41},
    {"###......./#.#.######", {7, 1, 1, 0}, 661, 196, 796, -42},
    {"####....../###...####/####.#####", {}, 700, 223, 279, -38},
    {"##......##/###...####/####.#####", {}, 420, 138, 279, -38},
    {"..#......./##...####./###.######", {}, 264, -10, 287, -37},
    {"#........./#...######/.#.#######", {}, 187, -102, 287, -42},
    {".####...../#########./#########./#########./#########.", {}, 428, 38, 262, 25},
    {"..###...../#####..###/##.#######/#######.#.", {12, 0, 0, 1}, 765, 204, 1063, -42},
});

/// By the reference, after checking that every ISA gives the same.
Score agreed_score(const TermTable& term_table, std::span<const Term> terms, const Board& board, const Facts& facts) {
    reference::Played played({term_table.field(), board});
    played.facts = facts;
    const Score expected = reference::score(terms, played);
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        Score score = 0;
        kernels_for(isa).score_with_facts(term_table, terms, std::array{&board}, nullptr, &facts, &score);
        REQUIRE(score == expected);
    }
    return expected;
}

TEST_CASE("both versions of Kubisme score the known boards as the original does") {
    for (const KnownEvaluation& known : kKnownEvaluations) {
        INFO(known.board);
        Facts facts;
        for (int i = 0;
             const Feature fact : {Feature::TotalPoints, Feature::Combo, Feature::Skips, Feature::SolidRows}) {
            facts[fact] = known.points_combo_skips_solid[i++];
        }
        const auto score_of = [&](const char* bot, auto is_wanted) {
            std::vector<TermSpec> terms = load_bot(bot).bot.terms;
            std::erase_if(terms, std::not_fn(is_wanted));
            const Scoring scoring(terms, {}, Moment::AfterClear);
            return agreed_score(scoring.term_table(), scoring.term_table().all_terms(), draw(known.board), facts) /
                   scoring.points_per_unit();
        };
        const auto all = [](const TermSpec&) { return true; };
        CHECK(score_of("kubisme", all) == known.v80);
        CHECK(score_of("kubisme-v83", all) == known.v83);
        CHECK(score_of("kubisme", [](const TermSpec& term) {
                  return term.probe.feature == Feature::Headroom && term.when.empty();
              }) == known.height_and_score);
        CHECK(score_of("kubisme", [](const TermSpec& term) { return term.when.size() == 2; }) == known.i_potential);
    }
}

TEST_CASE("every ISA prices each row feature as the reference does, on boards where each of them occurs") {
    Dice dice(7);
    std::array<int, kFeatureCount> occurrences{};
    for (int round = 0; round < 4000; ++round) {
        const Field field{dice.chance(50) ? 10 : dice.roll(kMinSide, kMaxWidth), dice.roll(6, kMaxHeight)};
        const TermTable term_table(field, {});
        const Board board = dice.chance(80) ? board_of_gaps(dice, field) : random_board(dice, field, field.height);
        Facts facts;
        facts[Feature::SolidRows] = static_cast<std::int16_t>(dice.roll(0, 3));
        std::vector<Score> curve(dice.roll(1, 45));
        const int largest = dice.chance(50) ? 100'000 : 32'767;
        for (Score& point : curve) point = dice.roll(-largest, largest);
        for (const FeatureInfo& info : feature_catalogue()) {
            if (!is_row_feature(info.feature)) continue;
            INFO("round " << round << ", " << info.name);
            const Score value = agreed_score(term_table, std::array{Term{{info.feature}, 1}}, board, facts);
            REQUIRE(value <= info.bound(field.width, field.height));
            occurrences[static_cast<int>(info.feature)] += value > 0 ? 1 : 0;
            std::array curved = {Term{{info.feature}, 0, curve}};
            agreed_score(TermTable(field, curved), curved, board, facts);
        }
    }
    for (const FeatureInfo& info : feature_catalogue()) {
        INFO(info.name);
        CHECK((!is_row_feature(info.feature) || occurrences[static_cast<int>(info.feature)] >= 10));
    }
}

TEST_CASE("a power curve counts from 1 and rounds halves to even") {
    CHECK(PowerCurve{0.5, 1, 0, 5}.tabulate() == std::vector<double>{0, 1, 2, 2, 2});
    CHECK(PowerCurve{-1, 2, 3, 3}.tabulate() == std::vector<double>{2, -1, -6});
}

}  // namespace
}  // namespace minolab::test
