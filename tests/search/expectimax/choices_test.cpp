// The search under rules with reach, hold, skips and bags, against a naive recursion that plays the game loop's way.
#include <algorithm>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/system/machine.hpp"
#include "kernels/reference/grid.hpp"
#include "kernels/reference/reach.hpp"
#include "search/beam/searcher.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/game/game.hpp"
#include "search/game/garbage.hpp"
#include "search/game/path.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

/// In floating point and the weights' units. It shares with the search only Rules::after and what picks the samples and
/// the holes.
class NaiveChoices {
public:
    struct Node {
        Board board;
        Counters counters;
        std::optional<Piece> held;
        std::vector<Piece> queue;
        std::array<int, kPieceCount> bag{};
        int chance_plies = 0;
        std::uint64_t path = 1;
        bool is_topped_out = false;
        bool sees_i = false;  ///< Before any swap.
    };
    struct Child {
        Action action;
        Node node;
        double move_terms = 0;
        double one_ply = 0;
        double value = 0;
    };

    NaiveChoices(const BotSpec& bot, const Rules& rules, const Position& root)
        : options_(bot.search), rules_(rules), root_(root), scoring_(bot.terms, rules.field, bot.moment) {}

    std::vector<Child> search_root() {
        Node node{root_.board, root_.counters, root_.held, {}};
        for (int i = 0; i < root_.pieces.size(); ++i) node.queue.push_back(root_.pieces[i]);
        for (const Piece piece : PieceSet::all()) node.bag[index_of(piece)] = root_.bag[piece];
        return children(node, 0);
    }

    std::uint64_t evaluations = 0;

private:
    void take_front(Node& node) const {
        node.path = 8 * node.path + (options_.sampling == Sampling::ByPath ? index_of(node.queue.front()) : 0);
        node.queue.erase(node.queue.begin());
    }

    void let_garbage_in(Node& node, int rows_cleared) const {
        Counters& counters = node.counters;
        const int rows = rows_cleared > 0 ? 0 : std::min(counters.pending, rules_.versus.entering_rows);
        minolab::Dice holes{Seed{static_cast<std::uint64_t>(counters.attack + counters.pending)}};
        counters.pending -= rows;
        node.is_topped_out = node.board.height() + rows + counters.solid_rows > rules_.field.height;
        add_garbage_rows(node.board, rules_.field.width, rows, 0, rules_.versus, holes);
    }

    Child child_of(Node node, Action action) const {
        const reference::Grid grid(rules_.field, node.board);
        const bool skipped = action.flags.use == Use::Skip;
        reference::Played played = skipped ? reference::Played(grid) : play(grid, action.move);
        node.board = played.after_clear.board();
        const Counters before = node.counters;
        node.counters = rules_.after(before, {played.rows_cleared, action.flags.spin, node.board == Board{}, skipped});
        node.counters.next_orientation();
        for (const auto& [fact, value] : std::initializer_list<std::pair<Feature, std::int64_t>>{
                 {Feature::Attack, node.counters.attack - before.attack},
                 {Feature::Points, node.counters.points - before.points},
                 {Feature::TSpin, static_cast<int>(action.flags.spin)},
                 {Feature::PerfectClear, node.board == Board{}},
                 {Feature::ISoon, node.sees_i},
                 {Feature::ClearRun, before.clear_run},
                 {Feature::TetrisStreak, before.tetris_streak},
                 {Feature::Combo, node.counters.combo},
                 {Feature::BackToBack, node.counters.back_to_back},
                 {Feature::Skips, node.counters.skips},
                 {Feature::PendingRows, node.counters.pending},
                 {Feature::TotalPoints, node.counters.points},
                 {Feature::SolidRows, node.counters.solid_rows}}) {
            played.facts[fact] = static_cast<std::int16_t>(value);
        }

        let_garbage_in(node, played.rows_cleared);
        Child child{action, std::move(node)};
        for (const Term& term : scoring_.terms()) {
            const double share = score({&term, 1}, played, scoring_.term_table().moment());
            child.one_ply += share;
            child.move_terms += is_move_term(term) ? share : 0;
        }
        child.one_ply /= scoring_.points_per_unit();
        child.move_terms /= scoring_.points_per_unit();
        return child;
    }

    void add_placements(const Node& node, Piece piece, Use use, int ply, std::vector<Child>& all) const {
        std::vector<Placement> others;
        const reference::Grid grid(rules_.field, node.board);
        Movement movement = rules_.movement;
        States& states = movement.pieces[index_of(piece)];
        std::rotate(states.begin(), states.begin() + node.counters.orientation(), states.end());
        reference::Reach(movement, rules_.field, node.board, piece, node.counters.solid_rows)
            .for_each([&](Placement one) {
                const bool is_drop =
                    one.spin == Spin::None && drop(grid, one.move.shape_index(), one.move.x()) == one.move;
                if (is_drop) all.push_back(child_of(node, {one.move, {one.spin, use}}));
                if (!is_drop && options_.moves != MoveSet::Drop && ply < options_.reach_plies) others.push_back(one);
            });
        std::ranges::sort(others,
                          [](Placement a, Placement b) { return std::tie(a.move, b.spin) < std::tie(b.move, a.spin); });
        for (const Placement one : others) all.push_back(child_of(node, {one.move, {one.spin, use}}));
    }

    /// In generation order.
    std::vector<Child> choices(Node node, int ply) const {
        const Piece current = node.queue.front();
        take_front(node);
        node.sees_i = node.held == Piece::I || std::ranges::count(node.queue, Piece::I) > 0;
        std::vector<Child> all;
        if (node.is_topped_out ||
            !FallingPiece::spawn(rules_, node.board, current, node.counters.solid_rows, node.counters.orientation())) {
            return all;
        }
        add_placements(node, current, Use::Place, ply, all);
        if (rules_.hold && (node.held ? node.held != current : !node.queue.empty())) {
            Node swapped = node;
            swapped.held = current;
            if (!node.held) take_front(swapped);
            add_placements(swapped, node.held ? *node.held : node.queue.front(), Use::Hold, ply, all);
        }
        if (node.counters.skips > 0) all.push_back(child_of(node, {{}, {.use = Use::Skip}}));
        return all;
    }

    std::vector<Child> children(const Node& node, int ply) {
        std::vector<Child> all = choices(node, ply);
        evaluations += all.size();
        const bool is_last = ply + 1 == options_.depth;
        std::ranges::stable_sort(all, std::greater{}, &Child::one_ply);
        while (!is_last && std::ssize(all) > options_.width_at(ply)) all.pop_back();
        const double blend = node.chance_plies == 0 ? 1 : options_.blend;
        for (Child& child : all) {
            const double board_terms = child.one_ply - child.move_terms;
            child.value = child.move_terms + (1 - blend) * board_terms +
                          blend * (is_last ? board_terms : worth(child.node, ply + 1));
        }
        return all;
    }

    double worth(Node node, int ply) {
        if (!node.queue.empty()) {
            const std::vector<Child> all = children(node, ply);
            return all.empty() ? options_.death.value() : std::ranges::max(all, {}, &Child::value).value;
        }
        if (node.bag == decltype(node.bag){}) node.bag.fill(rules_.bag_copies);
        const auto odds = [&](Piece piece) {
            return rules_.bag_copies > 0 ? node.bag[index_of(piece)] : rules_.odds[piece];
        };
        PieceSet possible;
        for (const Piece piece : PieceSet::all()) {
            if (odds(piece) > 0) possible.add(piece);
        }
        const std::uint64_t random = Seed{root_.samples.output(root_.move_number)}.output(node.path);
        PieceSet sample = sample_of(possible, random, options_.samples_at(node.chance_plies));
        if (node.chance_plies < std::ssize(options_.sample_pieces)) {
            const PieceSet listed = options_.sample_pieces[node.chance_plies];
            sample = {};
            for (const Piece piece : listed) {
                if (odds(piece) > 0) sample.add(piece);
            }
            if (sample.size() == 0) sample = sample_of(possible, random, listed.size());
        }
        double sum = 0;
        double weights = 0;
        for (const Piece piece : sample) {
            Node dealt = node;
            dealt.queue = {piece};
            dealt.bag[index_of(piece)] -= rules_.bag_copies > 0 ? 1 : 0;
            ++dealt.chance_plies;
            sum += odds(piece) * worth(dealt, ply);
            weights += odds(piece);
        }
        return sum / weights;
    }

    SearchOptions options_;
    Rules rules_;
    Position root_;
    Scoring scoring_;
};

Rules random_rules(Dice& dice) {
    Rules rules =
        load_rules(std::array{"guideline", "blockbattle", "tetrinet", "dee", "classic-after"}[dice.roll(0, 4)]);
    rules.field.width = dice.roll(4, 7);
    if (dice.chance(60)) rules.field.height = dice.roll(6, 10);
    rules.hold = dice.chance(50);
    rules.preview = dice.roll(0, 2);
    if (rules.solid_row_every > 0) rules.solid_row_every = dice.roll(2, 6);
    return rules;
}

BotSpec random_bot(Dice& dice) {
    BotSpec bot = load_bot("dellacherie").bot;
    const bool weighs_facts = dice.chance(60);
    for (const FeatureInfo& info : feature_catalogue()) {
        if (weighs_facts && is_fact(info.feature) && dice.chance(60))
            bot.terms.push_back({{info.feature}, 1.0 * dice.roll(-3, 9)});
    }
    if (dice.chance(15))
        bot.terms.push_back({.probe = {Feature::Holes}, .weight = -2, .when = {{{Feature::Combo}, 0, 0}}});
    if (dice.chance(15)) bot.terms = load_bot("kubisme").bot.terms;
    if (dice.chance(15)) bot.terms = load_bot("heuristic").bot.terms;
    bot.search.depth = dice.roll(1, 4);
    bot.search.widths = {dice.roll(1, 5), dice.roll(1, 2)};
    bot.search.samples = {dice.roll(1, 7), dice.roll(1, 2)};
    bot.search.sampling = dice.chance(70) ? Sampling::ByPath : Sampling::ByPly;
    bot.search.blend = dice.chance(70) ? 1 : 0.25;
    bot.search.death = -900;
    bot.search.moves = static_cast<MoveSet>(dice.roll(0, 2));
    bot.search.reach_plies = dice.chance(60) ? kMaxDepth : dice.roll(1, 2);
    return bot;
}

Position random_position_under(Dice& dice, const Rules& rules) {
    const GameLoop loop(rules);
    Game game = loop.start({static_cast<std::uint64_t>(dice.roll(0, 1'000'000))});
    for (int passed = dice.roll(0, 25); passed > 0; --passed) loop.apply(game, {});
    Position& position = game.position;
    position.counters.solid_rows = rules.solid_row_every > 0 ? dice.roll(0, 1) : 0;
    position.board =
        random_board(dice, rules.field, std::min(rules.height_left(position.counters), dice.chance(70) ? 5 : 21));
    if (rules.hold && dice.chance(50)) position.held = dice.piece();
    position.counters.combo = dice.roll(0, 3);
    position.counters.clear_run = dice.roll(0, 2);
    position.counters.tetris_streak = dice.roll(0, 2);
    position.counters.back_to_back = dice.chance(50);
    position.counters.skips = rules.has_skips() ? dice.roll(0, 2) : 0;
    return position;
}

void check_against_naive_choices(const BotSpec& spec, const Rules& rules, const Position& position) {
    NaiveChoices naive(spec, rules, position);
    const std::vector<NaiveChoices::Child> expected = naive.search_root();
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        const ExpectimaxSearcher bot(spec, rules, isa);
        const Analysis analysis = bot.analyse(position);
        REQUIRE(analysis.candidates.size() == expected.size());
        for (const NaiveChoices::Child& child : expected) {
            const auto found = std::ranges::find(analysis.candidates, child.action, [](const RatedMove& one) {
                return Action{one.move, one.flags};
            });
            REQUIRE(found != analysis.candidates.end());
            REQUIRE(bot.scale().in_weight_units(found->value) == Approx(child.value).epsilon(0).margin(1e-4));
        }
        Decision decision;
        bot.choose(std::array{&position}, {&decision, 1});
        REQUIRE(decision.evaluations == naive.evaluations);
        REQUIRE((Action{decision.move, decision.flags} == Action{analysis.best.move, analysis.best.flags}));
        if (spec.search.depth == 1 && !expected.empty())
            REQUIRE((Action{decision.move, decision.flags} == expected[0].action));
    }
}

TEST_CASE("with reach, hold, skips and bags the search gives the values and node counts of a naive recursion",
          "[long]") {
    for (std::uint64_t seed = 1; seed <= 500; ++seed) {
        Dice dice(seed);
        Rules rules = random_rules(dice);
        BotSpec spec = random_bot(dice);
        if (seed > 400) {  // drops and skips alone have a path of their own
            rules.hold = false;
            rules.skips.clears.fill({0, 0, 1, 1, 1});
            spec.terms = load_bot("dellacherie").bot.terms;
            spec.search.moves = MoveSet::Drop;
        }
        INFO("seed " << seed << " under " << rules.name);
        check_against_naive_choices(spec, rules, random_position_under(dice, rules));
    }
}

TEST_CASE("a beam that is wide enough finds the best path of a naive recursion, and plans a line that can be played",
          "[long]") {
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        Dice dice(seed);
        Rules rules = random_rules(dice);
        rules.preview = 3;
        BotSpec spec = random_bot(dice);
        spec.search.depth = seed % 10 == 0 && rules.field.width < 7 ? 3 : 2;
        spec.search.widths = {kKeepAll};
        spec.search.beam_width = beam::kWidest;
        INFO("seed " << seed << " under " << rules.name);
        const Position position = random_position_under(dice, rules);
        const std::vector<NaiveChoices::Child> expected = NaiveChoices(spec, rules, position).search_root();
        const beam::FrontierSearcher bot(spec, rules, best_isa());
        const Analysis analysis = bot.analyse(position);
        REQUIRE(analysis.best.exists() == !expected.empty());
        if (expected.empty() || analysis.depth < spec.search.depth) continue;

        // The beam never chooses to die, so it is compared with a search to which death is worse than all else.
        spec.search.death = -1e7;
        const double best =
            std::ranges::max(NaiveChoices(spec, rules, position).search_root(), {}, &NaiveChoices::Child::value).value;
        REQUIRE(bot.scale().in_weight_units(analysis.best.value) == Approx(best).epsilon(0).margin(1e-4));
        REQUIRE(std::ssize(analysis.line) == spec.search.depth);
        Game game{position, {}};
        for (const RatedMove& move : analysis.line) {
            REQUIRE(shortest_path(rules, game.position, move.move, move.flags));
            GameLoop(rules).apply(game, move.move, move.flags);
        }
    }
}

TEST_CASE("with pending garbage the search gives the values of a naive recursion, in which a topped-out board loses") {
    for (std::uint64_t seed = 1; seed <= 80; ++seed) {
        Dice dice(seed);
        Rules rules = random_rules(dice);
        BotSpec spec = random_bot(dice);
        if (seed % 2 == 0) {  // classic movement has a path of its own
            rules = {};
            rules.field = {dice.roll(4, 6), dice.roll(5, 8), dice.chance(50) ? Overflow::Before : Overflow::After};
            spec.terms = load_bot("dellacherie").bot.terms;
            spec.search.moves = MoveSet::Drop;
        }
        rules.versus.entering_rows = dice.roll(1, 8);
        spec.search.depth = dice.roll(2, 3);
        Position position = random_position_under(dice, rules);
        position.counters.pending = dice.roll(1, 6);
        INFO("seed " << seed << " under " << rules.name);
        check_against_naive_choices(spec, rules, position);
    }
}

TEST_CASE("of the pieces that are listed for sampling, only those that the odds or the bag can deal are tried") {
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        Dice dice(seed);
        Rules rules = random_rules(dice);
        rules.preview = 0;
        if (rules.bag_copies == 0) rules.odds = PieceOdds({0, 0, 1, 4, 0, 2, 3});
        BotSpec spec = random_bot(dice);
        spec.search.depth = 3;
        spec.search.sample_pieces = {PieceSet::of(dice.piece()), PieceSet::of(dice.piece())};
        spec.search.sample_pieces[0].add(dice.piece());
        INFO("seed " << seed << " under " << rules.name);
        check_against_naive_choices(spec, rules, random_position_under(dice, rules));
    }
}

TEST_CASE("auto decides as reach does, in a batch as alone, on one thread as on four") {
    for (std::uint64_t seed = 1; seed <= 25; ++seed) {
        INFO("seed " << seed);
        Dice dice(seed);
        const Rules rules = random_rules(dice);
        BotSpec spec = random_bot(dice);
        std::vector<Position> positions(150);
        std::vector<const Position*> list;
        list.reserve(positions.size());
        for (Position& position : positions) list.push_back(&(position = random_position_under(dice, rules)));

        spec.search.moves = MoveSet::Auto;
        std::vector<Decision> together(positions.size());
        with_threads(4, [&] { ExpectimaxSearcher(spec, rules, best_isa()).choose(list, together); });
        spec.search.moves = MoveSet::Reach;
        const ExpectimaxSearcher bot(spec, rules, best_isa());
        for (std::size_t i = 0; i < positions.size(); ++i) {
            Decision alone;
            with_threads(1, [&] { bot.choose({&list[i], 1}, {&alone, 1}); });
            REQUIRE((std::tie(alone.move, alone.flags, alone.evaluations) ==
                     std::tie(together[i].move, together[i].flags, together[i].evaluations)));
        }
    }
}

TEST_CASE("every choice has a path, which replays to the same cells with the same spin", "[long]") {
    std::array<int, kSpins.size()> spins{};
    for (std::uint64_t seed = 1; seed <= 500; ++seed) {
        Dice dice(seed);
        Rules rules = random_rules(dice);
        rules.movement.half_turns = dice.chance(30);
        Position position = random_position_under(dice, rules);
        if (dice.chance(50)) (position.pieces = {}).push_back(Piece::T);
        BotSpec spec = load_bot("dellacherie").bot;
        spec.search.moves = MoveSet::Auto;
        INFO("seed " << seed << " under " << rules.name);
        for (const RatedMove& choice : ExpectimaxSearcher(spec, rules, best_isa()).analyse(position).candidates) {
            const std::optional<Path> path = shortest_path(rules, position, choice.move, choice.flags);
            REQUIRE(path);
            REQUIRE((replay(rules, position, *path) == Action{choice.move, choice.flags}));
            ++spins[static_cast<int>(choice.flags.spin)];
        }
    }
    CHECK(std::ranges::min(spins) >= 10);
}

}  // namespace
}  // namespace minolab::test
