// The tuners on made-up scores, and what they make of a bot file.
#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/io/toml_writer.hpp"
#include "experiments/tuning/objective.hpp"
#include "support/catch.hpp"

namespace minolab::test::tuning {

Node builtin_file(const std::string& name) {
    return Node::from_toml(find_source(name, builtin_bots(), "bot").text, name);
}
Genome genome_of(const std::string& toml) { return Genome(Node::from_toml(toml, "test")); }

Marks marks_by(const Optimiser& optimiser, double (*score)(const Genes&), int games = 20) {
    Marks marks;
    for (const Genes& genes : optimiser.candidates()) marks.merits.push_back({score(genes)});
    for (const auto& [first, second] : optimiser.pairings()) {
        const auto order = marks.merits[first] <=> marks.merits[second];
        marks.half_points.emplace_back(games, std::is_gt(order) ? 2 : std::is_eq(order) ? 1 : 0);
    }
    return marks;
}

TEST_CASE("cross-entropy refits an elite of 1, 2, 3 and 6 to a mean of 3 and a variance of 3.5, plus its noise") {
    const Genome genome = genome_of("[weights]\nholes = 0");
    const std::vector<std::tuple<Noise, int, double>> cases = {
        {Noise::None, 0, 3.5}, {Noise::Constant, 0, 7.5}, {Noise::Falling, 20, 6.5}, {Noise::Falling, 50, 3.5}};
    for (const auto& [noise, generation, variance] : cases) {
        const auto optimiser = make_cross_entropy(genome, {40, 1, noise}, Draws({}));
        Json state = optimiser->save();
        CHECK(state["variances"][0] == 100);
        std::vector<Genes> candidates(36, {-50});
        candidates.insert(candidates.begin() + 9, {{1}, {2}, {3}, {6}});
        state["candidates"] = candidates;
        state["generation"] = generation;
        optimiser->load(state);
        optimiser->learn(marks_by(*optimiser, [](const Genes& genes) { return genes[0]; }), Draws({}));
        CHECK(optimiser->leader() == Genes{3});
        CHECK(optimiser->save()["variances"][0] == variance);
    }
}

TEST_CASE("each method finds the top of a hill") {
    const Genome genome = genome_of("[weights]\nholes = 1\nwell_sum = 1");
    const auto hill = [](const Genes& genes) { return 1 / (1 + std::hypot(genes[0] - 2, genes[1] + 0.5)); };
    for (const auto make : {make_cross_entropy, make_genetic, make_swarm}) {
        const auto optimiser = make(genome, {40}, Draws({}));
        for (std::uint64_t generation = 1; generation <= 150; ++generation) {
            optimiser->learn(marks_by(*optimiser, hill), Draws(Seed{}.stream(generation)));
        }
        CHECK(std::hypot(optimiser->leader()[0] - 2, optimiser->leader()[1] + 0.5) < 0.2);
    }
}

TEST_CASE("a particle that never improves lives for 401 evaluations") {
    // 2000 and 4 for its first best, at 5 an evaluation.
    const Genome genome = genome_of("[weights]\nholes = 1");
    const auto swarm = make_swarm(genome, {2}, Draws({}));
    const auto life = [&] { return swarm->save()["particles"][0]["life"]; };
    for (int evaluation = 1; evaluation <= 401; ++evaluation) {
        if (evaluation == 401) CHECK(life() == 4);
        swarm->learn({std::vector<Merit>(3, {evaluation == 1 ? 1.0 : 0.0})}, Draws({}));
    }
    CHECK(life() == 2000);
}

TEST_CASE("the genetic method breeds once its top bot has 1,024 games, and keeps Kubisme's numbers in shape") {
    const Genome genome(builtin_file("kubisme"));
    const auto population = make_genetic(genome, {64}, Draws({}));
    const auto all_equal = [](const Genes&) { return 0.0; };
    CHECK(population->pairings().size() == 2 + 64);
    population->learn(marks_by(*population, all_equal, 15), Draws({}));
    CHECK(population->candidates().size() == 2);  // 990 games
    population->learn(marks_by(*population, all_equal, 1), Draws({}));
    REQUIRE(population->candidates().size() == 2 + 1 + 6);  // 64 is halved six times to fall below 2

    const Json before = genome.file_with(genome.start())["terms"];
    for (std::size_t i = 2; i < 9; ++i) {
        const Json terms = genome.file_with(population->candidates()[i])["terms"];
        const double a = before[0]["curve"]["a"];
        CHECK(terms[0]["curve"]["a"] != a);
        CHECK(std::abs(terms[0]["curve"]["a"].get<double>() - a) <= 0.051 * a);
        CHECK(std::abs(terms[0]["curve"]["p"].get<double>() - before[0]["curve"]["p"].get<double>()) <= 0.101);
        const auto list = [&](int term) { return terms[term]["curve"].get<Genes>(); };
        CHECK(std::ranges::is_sorted(list(4), std::greater{}));
        CHECK(std::ranges::min(list(5)) >= 1);
        CHECK(std::ranges::is_sorted(list(6), std::greater{}));
        CHECK(list(6).front() <= -1);
        CHECK(std::ranges::all_of(list(4), [](double point) { return point == std::round(point); }));
    }
}

TEST_CASE("weights, curves, hold values and presets are all knobs, in any spelling") {
    const Genome genome = genome_of(R"(
        [Weights]
        Holes = -4
        column-step = [-1, -2]
        [hold_values]
        I = 3
        [terms]
        feature = "rows_cleared"
        weight = 2
        curve = [0, 1]
        [[presets]]
        when = ["holes > 3"]
        terms = [{ feature = "well_sum", curve = { A = -1.5, p = 1.2, delta = 7 } }])");
    CHECK(genome.start() == Genes{-1, -2, -4, 0, 2, 3, -1.5, 1.2, 7});
}

TEST_CASE("every built-in bot has the same scores after it is written as a tuned file") {
    for (const BuiltinFile& builtin : builtin_bots()) {
        const std::string name(builtin.name);
        if (name == "dummy" || name == "optimal") continue;  // they have no weights
        INFO(name);
        const Genome genome(builtin_file(name));
        const BotSpec written = read_bot_file({name, toml_text_of(genome.file_with(genome.start()))}).bot;
        const BotSpec original = load_bot(name).bot;
        CHECK(written.search == original.search);
        CHECK(written.specials == original.specials);
        // What each feature is worth, at each of its values and under each set of conditions.
        const auto worths = [](const BotSpec& bot) {
            std::map<std::string, double> sums;
            for (TermSpec term : bot.terms) {
                const std::vector<double> curve = std::exchange(term.curve, {});
                term.name.clear();
                for (std::size_t value = 0; value < 32; ++value) {
                    const double point =
                        curve.empty() ? static_cast<double>(value) : curve[std::min(value, curve.size() - 1)];
                    sums[describe(term) + std::to_string(value)] += term.weight * point;
                }
            }
            std::erase_if(sums, [](const auto& sum) { return sum.second == 0; });
            return sums;
        };
        CHECK(worths(written) == worths(original));
    }
}

TEST_CASE("an objective counts unfinished games, forfeited pieces and pairs") {
    const std::vector<GameScore> games = {{30, 100, true}, {50, 200, false}, {0, 10, true}, {20, 90, true}};
    CHECK(Objective{Objective::Kind::Lines, 200}.merit(games).value == 100.0 / 3);
    CHECK(Objective{Objective::Kind::Attack, 200}.merit(games).value == 100.0 / 800);
    const Objective wins{Objective::Kind::Wins, 200};
    CHECK(wins.merit(std::vector<GameScore>{{2}, {1}, {0}, {2}}).value == 5.0 / 8);
    const Estimate sweep = wins.estimate(std::vector<GameScore>(8, {2}));
    CHECK(sweep.value == 1.0);
    CHECK(sweep.low < 0.6);  // four pairs prove little
}

}  // namespace minolab::test::tuning
