// The batched search against a naive recursion over the cell-by-cell reference.
#include <algorithm>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/system/machine.hpp"
#include "kernels/reference/grid.hpp"
#include "search/base/error.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

/// In floating point and the weights' units. It shares with the search only the numbers that pick the samples.
class NaiveSearch {
public:
    struct Child {
        Move move;
        reference::Played played;
        double one_ply;
        double value = 0;
    };

    NaiveSearch(const BotSpec& bot, const Rules& rules, const Position& root)
        : options_(bot.search), rules_(rules), root_(root), scoring_(bot.terms, rules.field, bot.moment) {}

    std::vector<Child> search_root() { return children({rules_.field, root_.board}, root_.pieces[0], 0, 1); }

    std::uint64_t evaluations = 0;

private:
    double weigh(std::span<const Term> terms, const reference::Played& played) const {
        return score(terms, played, scoring_.term_table().moment()) / scoring_.points_per_unit();
    }

    std::vector<Child> children(const reference::Grid& grid, Piece piece, int ply, std::uint64_t path,
                                bool is_sampled = true) {
        std::vector<Child> all;
        for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) {
            for (int x = 0; x + kShapes[shape].width <= rules_.field.width; ++x) {
                const Move move = drop(grid, shape, x);
                const reference::Played played = play(grid, move);
                if (!played.loses) all.push_back({move, played, weigh(scoring_.terms(), played)});
            }
        }
        evaluations += all.size();
        const bool is_last = ply + 1 == options_.depth || !is_sampled;
        std::ranges::stable_sort(all, std::greater{}, &Child::one_ply);
        while (!is_last && std::ssize(all) > options_.width_at(ply)) all.pop_back();

        const std::uint64_t next_path = 8 * path + (options_.sampling == Sampling::ByPly ? 0 : index_of(piece));
        const double blend = ply < root_.pieces.size() ? 1 : options_.blend;
        for (Child& child : all) {
            const double move_terms = weigh(scoring_.term_table().move_terms(), child.played);
            const double board_terms = child.one_ply - move_terms;
            const double below = is_last ? board_terms : worth(child.played.after_clear, ply + 1, next_path);
            child.value = move_terms + (1 - blend) * board_terms + blend * below;
        }
        return all;
    }

    double worth(const reference::Grid& grid, int ply, std::uint64_t path) {
        const auto best_with = [&](Piece piece, bool is_sampled = true) {
            const std::vector<Child> all = children(grid, piece, ply, path, is_sampled);
            return all.empty() ? *options_.death : std::ranges::max(all, {}, &Child::value).value;
        };
        const int known = root_.pieces.size();
        if (ply < known) return best_with(root_.pieces[ply]);
        const std::uint64_t random = Seed{root_.samples.output(root_.move_number)}.output(path);
        double sum = 0;
        double weights = 0;
        const PieceSet sampled = sample_of(rules_.odds.possible(), random, options_.samples_at(ply - known));
        for (const Piece piece : options_.sampling == Sampling::Corrected ? rules_.odds.possible() : sampled) {
            sum += rules_.odds[piece] * best_with(piece, sampled.contains(piece));
            weights += rules_.odds[piece];
        }
        return sum / weights;
    }

    SearchOptions options_;
    Rules rules_;
    Position root_;
    Scoring scoring_;
};

Position random_position(Dice& dice, const Field& field, int known, int tallest) {
    Position position;
    position.board = random_board(dice, field, tallest);
    position.samples = {static_cast<std::uint64_t>(dice.roll(0, 1'000'000))};
    position.move_number = dice.roll(0, 1000);
    for (int i = 0; i < known; ++i) position.pieces.push_back(dice.piece());
    return position;
}

void check_against_naive(const BotSpec& spec, const Rules& rules, const Position& position) {
    NaiveSearch naive(spec, rules, position);
    std::vector<NaiveSearch::Child> expected = naive.search_root();
    std::ranges::sort(expected, {}, [](const NaiveSearch::Child& child) { return child.move.code; });
    // The search rounds each mean down to about a millionth of a point.
    constexpr double kRounding = 1e-5;

    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        const ExpectimaxSearcher bot(spec, rules, isa);
        const Analysis analysis = bot.analyse(position);
        REQUIRE(analysis.candidates.size() == expected.size());
        for (const NaiveSearch::Child& child : expected) {
            const auto found = std::ranges::find(analysis.candidates, child.move, &RatedMove::move);
            REQUIRE(found != analysis.candidates.end());
            CHECK(bot.scale().in_weight_units(found->value) == Approx(child.value).epsilon(0).margin(kRounding));
        }
        Decision decision;
        bot.choose(std::array{&position}, {&decision, 1});
        CHECK(decision.evaluations == naive.evaluations);
        CHECK(decision.move.code == analysis.best.move.code);
        if (expected.empty()) {
            CHECK_FALSE(decision.move.exists());
            CHECK(bot.scale().in_weight_units(analysis.best.value) == *spec.search.death);
            continue;
        }
        const double best = std::ranges::max(expected, {}, &NaiveSearch::Child::value).value;
        const auto first_best =
            std::ranges::find_if(expected, [&](const auto& child) { return child.value > best - 1e-9; });
        CHECK(decision.move.code == first_best->move.code);
    }
}

TEST_CASE("the search gives the values, moves and counts of a naive expectimax", "[long]") {
    Dice dice(7);
    for (int round = 0; round < 120; ++round) {
        INFO("round " << round);
        Rules rules;
        rules.field = {dice.roll(4, 7), dice.roll(4, dice.chance(70) ? 7 : 15),
                       dice.chance(50) ? Overflow::Before : Overflow::After};
        if (dice.chance(30)) rules.odds = PieceOdds({1, 0, 1, 4, 4, 2, 3});
        BotSpec spec = load_bot(std::array{"dellacherie", "dt20", "ai1", "ai2"}[dice.roll(0, 3)]).bot;
        if (dice.chance(30)) spec.terms.push_back({{Feature::RowsCleared}, 2, {0, 1, 3, 7, 13}});
        SearchOptions& search = spec.search;
        search.widths = {dice.chance(30) ? kKeepAll : dice.roll(1, 6), dice.roll(1, 3), dice.roll(1, 2)};
        search.samples = {dice.roll(1, 7), dice.roll(1, 3)};
        search.sampling = static_cast<Sampling>(dice.roll(0, 2));
        search.blend = dice.chance(50) ? 1 : 0.3;
        search.death = -500;
        const Position position =
            random_position(dice, rules.field, dice.roll(1, 3), rules.field.height - dice.roll(0, 3));
        search.depth = dice.roll(1, 8);
        while (expected_tree(search, search.depth, rules, position.pieces.size()).evaluations > 10'000) --search.depth;
        check_against_naive(spec, rules, position);
    }
}

TEST_CASE("an exact search that spans several batches gives the naive values") {
    Rules rules;
    rules.field = {6, 6};
    BotSpec spec = load_bot("dellacherie").bot;
    spec.search.depth = 3;
    spec.search.widths = {kKeepAll};
    spec.search.samples = {7};
    spec.search.death = -1000;
    Position position;
    position.pieces.push_back(Piece::S);
    check_against_naive(spec, rules, position);
}

TEST_CASE("searches that stay in lanes give the naive values, even where stacks die or outgrow them", "[threads]") {
    Dice dice(11);
    for (const Field field : {Field{10, 20}, Field{10, 5}, Field{6, 13}, Field{5, 4, Overflow::After}}) {
        for (const char* bot : {"dellacherie", "mino"}) {
            INFO(bot << " on " << field.width << "x" << field.height);
            Rules rules;
            rules.field = field;
            BotSpec spec = load_bot(bot).bot;
            spec.search.death = -500;
            const Position position = random_position(dice, field, 2, field.height == 13 ? 9 : 3);
            spec.search.depth = 2;
            spec.search.widths = {kKeepAll};
            check_against_naive(spec, rules, position);
            spec.search.depth = 4;
            spec.search.widths = {8, 4, 1};
            spec.search.samples = {2};
            check_against_naive(spec, rules, position);
        }
    }
}

TEST_CASE("equal boards under a hold are searched once, and still counted") {
    const Rules rules = load_rules("guideline");
    BotSpec spec = load_bot("dt20").bot;
    spec.search.depth = 5;
    const Game game = GameLoop(rules).start({});
    Decision decision;
    ExpectimaxSearcher(spec, rules, best_isa()).choose(std::array{&game.position}, {&decision, 1});
    CHECK(decision.spared > 0);
    CHECK(std::cmp_less(decision.spared, decision.evaluations));
}

struct Batch {
    explicit Batch(int count) {
        Dice dice(count);
        for (int i = 0; i < count; ++i)
            positions.push_back(random_position(dice, {}, dice.roll(1, 2), dice.chance(90) ? 6 : 20));
        for (const Position& position : positions) pointers.push_back(&position);
    }

    std::vector<std::pair<int, std::uint64_t>> decided_by(const Bot& bot, std::size_t at_once) const {
        std::vector<Decision> decisions(positions.size());
        for (std::size_t first = 0; first < positions.size(); first += at_once) {
            bot.choose(std::span(pointers).subspan(first, at_once), std::span(decisions).subspan(first, at_once));
        }
        std::vector<std::pair<int, std::uint64_t>> pairs(decisions.size());
        std::ranges::transform(decisions, pairs.begin(),
                               [](Decision one) { return std::pair(one.move.code, one.evaluations); });
        return pairs;
    }

    std::vector<Position> positions;
    std::vector<const Position*> pointers;
};

TEST_CASE("a position gets the same decision alone or among many, on any ISA and number of threads",
          "[threads][long]") {
    for (const auto& shape : std::vector<std::pair<int, int>>{{1, 1200}, {2, 600}, {4, 40}, {6, 4}}) {
        const int count = shape.second;
        BotSpec spec = load_bot("dt20").bot;
        spec.search.depth = shape.first;
        const Batch batch(count);
        std::vector<std::pair<int, std::uint64_t>> expected;
        with_threads(1, [&] { expected = batch.decided_by(ExpectimaxSearcher(spec, {}, Isa::Scalar), 1); });
        for (const Isa isa : available_isas()) {
            for (const int threads : {1, 2, 5}) {
                INFO("depth " << shape.first << " on " << name_of(isa) << " with " << threads << " threads");
                with_threads(threads,
                             [&] { CHECK(batch.decided_by(ExpectimaxSearcher(spec, {}, isa), count) == expected); });
            }
        }
    }
}

TEST_CASE("a node budget uses the last depth that fits it whole", "[threads][long]") {
    const Batch batch(30);
    BotSpec spec = load_bot("dellacherie").bot;
    spec.search.depth = 5;
    const ExpectimaxSearcher unlimited(spec, {}, best_isa());
    for (const std::uint64_t nodes : {1, 200, 6000, 50'000}) {
        std::vector<std::pair<int, std::uint64_t>> expected;
        for (const Position& position : batch.positions) {
            expected.emplace_back();
            unlimited.analyse(position, [&](const Analysis& line) {
                if (line.depth == 1 || line.evaluations <= nodes)
                    expected.back() = {line.best.move.code, line.evaluations};
            });
        }
        spec.search.nodes = nodes;
        const ExpectimaxSearcher limited(spec, {}, best_isa());
        CHECK(batch.decided_by(limited, 30) == expected);
        CHECK(limited.analyse(batch.positions[0]).evaluations == expected[0].second);
    }
}

TEST_CASE("a search that could never finish ends on its move time with a whole depth") {
    BotSpec spec = load_bot("dellacherie").bot;
    spec.search.depth = kMaxDepth;
    spec.search.widths = {kKeepAll};
    spec.search.samples = {7};
    spec.search.move_seconds = 0.02;
    Position position;
    position.pieces.push_back(Piece::T);
    const Analysis timed = ExpectimaxSearcher(spec, {}, best_isa()).analyse(position);

    spec.search.move_seconds.reset();
    spec.search.depth = timed.depth;
    CHECK(ExpectimaxSearcher(spec, {}, best_isa()).analyse(position).best == timed.best);
}

TEST_CASE("a cancelled search gives no move") {
    BotSpec spec = load_bot("dellacherie").bot;
    spec.search.depth = kMaxDepth;
    const CancelFlag cancel = true;
    CHECK_THROWS_AS(Batch(1).decided_by(ExpectimaxSearcher(spec, {}, best_isa(), &cancel), 1), Cancelled);
}

TEST_CASE("by default a first drop with no legal follow-up ranks last") {
    // The O fits on the left or on the right. Only after the right is there room for an upright I, which makes the
    // very thing that the weights hate most: a tall column on the left.
    Rules rules;
    rules.field = {5, 4};
    BotSpec spec{"low left", {{{Feature::ColumnHeight, 0}, -100}}, Moment::AfterClear, {}};
    spec.terms.push_back({{Feature::ColumnHeight, 1}, -100});
    spec.search.depth = 2;
    Position position;
    position.board = draw("..#../..#../...#./...##");
    position.pieces.push_back(Piece::O);
    position.pieces.push_back(Piece::I);
    const Analysis analysis = ExpectimaxSearcher(spec, rules, best_isa()).analyse(position);
    REQUIRE(analysis.candidates.size() == 2);
    CHECK(analysis.candidates[0].move.x() == 3);
    CHECK(analysis.candidates[1].move.x() == 0);
}

}  // namespace
}  // namespace minolab::test
