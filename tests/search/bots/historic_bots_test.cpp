// The historic bots against boards worked out from their authors' definitions, and against plain models of those.
#include <cmath>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/player/play.hpp"
#include "kernels/reference/grid.hpp"
#include "search/game/match.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

Setup own_setup(const std::string& bot) {
    const BotFile file = load_bot(bot);
    return {file.bot, file.own_rules(), {}};
}

/// The board without the cells marked @, and the move that fills them.
std::pair<Board, Move> board_and_move(std::string picture) {
    std::string whole = picture;
    std::ranges::replace(whole, '@', '#');
    std::ranges::replace(picture, '@', '.');
    for (int code = 0; code < kShapeCount << Move::kShapeShift; ++code) {
        const Move move{static_cast<std::int16_t>(code)};
        Board board = draw(picture);
        if (move.x() > 9 || move.y() > 20 ||
            std::ranges::any_of(move.cells(), [&](Cell cell) { return board.filled(cell.x, cell.y); }))
            continue;
        for (const Cell cell : move.cells()) board.fill(cell.x, cell.y);
        if (board == draw(whole)) return {draw(picture), move};
    }
    throw std::logic_error("the @ are no piece");
}

double sum_of(const std::vector<Share>& shares, std::string_view prefix = "") {
    double sum = 0;
    for (const Share& share : shares) sum += share.name.starts_with(prefix) ? share.share : 0;
    return sum;
}

std::vector<double> measures(const Player& player, std::initializer_list<Feature> features, const Board& board,
                             Move move = {}) {
    std::vector<double> values;
    for (const Feature feature : features) values.push_back(player.measure({feature}, board, move));
    return values;
}

TEST_CASE("the TetriNET bots give a known board 281, 26 and 34, and draw uniform pieces") {
    const Board board = draw("##........../.#........../.##.########");
    for (const auto& [bot, score] : {std::pair{"ai1", 281}, {"ai2", -26}, {"ai3", -34}, {"ai4", -26}}) {
        const Player player(own_setup(bot), best_isa());
        CHECK(player.board_score(board) == score);
        CHECK((player.setup().rules.field == Field{12, 22} && player.setup().rules.odds.is_uniform()));
    }
}

TEST_CASE("the heuristic bot's terms and scores have their known values") {
    const auto terms = {Feature::TouchingCells, Feature::WallCells, Feature::PieceHeights,
                        Feature::Shadows,       Feature::Bubbles,   Feature::Cliffs};
    for (const Isa isa : available_isas()) {
        const Player player(own_setup("heuristic"), isa);
        // The author's cliffs are 2 less than ours.
        const auto [board, move] = board_and_move(".##.@@@###/.##.#@####");
        CHECK(measures(player, terms, board, move) == std::vector<double>{5, 1, 7, 0, 0, 0 + 2});
        CHECK(sum_of(player.shares(board, move)) == -100);
        const auto [other_board, other_move] = board_and_move("....@@..../.##.@@.###/.##.#.####");
        CHECK(measures(player, terms, other_board, other_move) == std::vector<double>{1, 0, 10, 1, 0, 3 + 2});
        CHECK(sum_of(player.shares(other_board, other_move)) == -2500);
    }
}

TEST_CASE("Moods' stress and action term have their known values") {
    const Player player(own_setup("moods"), best_isa());
    const auto factors = {Feature::Holes, Feature::HoleCover, Feature::Bumpiness, Feature::DeepWells,
                          Feature::HeightRange};
    const Board gap = draw(".##......./.##.#...../.#.######./.#########");
    CHECK(measures(player, factors, gap) == std::vector<double>{1, 2, 9, 0, 4});
    CHECK(-sum_of(player.shares(gap), "mood.stress") == Approx(94.6804).margin(3e-4));  // ten points, each rounded
    const Board wells = draw(".###.#####/.###.#####/.###.#####/.#########");
    CHECK(measures(player, factors, wells) == std::vector<double>{0, 0, 10, 2, 4});
    CHECK(-sum_of(player.shares(wells), "mood.stress") == Approx(66.4157).margin(3e-4));

    std::string picture = ".";
    for (const double action : {0, 27, 24, -9, -72}) {
        CHECK(-sum_of(player.shares(draw(picture), Move::at(0, 0, 0)), "mood.action") == action);
        picture += "/.#########";
    }
}

TEST_CASE("Dee's metrics and fitness have their known values") {
    const Player player(own_setup("dee"), best_isa());
    const auto metrics = {Feature::Holes,       Feature::AggregateHeight, Feature::RowTransitions,
                          Feature::ColumnFlips, Feature::PieceTop,        Feature::ShaftSquares};
    const Board board = draw("##..#...../##.##..##./#..######.");
    CHECK(measures(player, metrics, board) == std::vector<double>{1, 17, 48, 12, 0, 8});
    // To the author's own tolerance, within which two placements are equal.
    CHECK(player.board_score(board) - 2 * 0.0232974547 == Approx(-1.3859124).epsilon(0).margin(1e-6));
    const Move corner = Move::at(first_shape(Piece::O), 0, 0);
    CHECK(measures(player, metrics, {}, corner) == std::vector<double>{0, 4, 40, 10, 2, 0});
    CHECK(sum_of(player.shares({}, corner)) == Approx(-1.0451870).epsilon(0).margin(1e-6));

    Board tower;
    for (int y = 0; y < 20; ++y) tower.fill(0, y);
    CHECK(player.measure({Feature::ColumnFlips}, tower) == 9);
}

/// The first best drop, by the states 0, R, 2 and L and then from the left.
template <class ScoreOf>
std::pair<Move, double> best_by_scan(const reference::Grid& grid, Piece piece, ScoreOf score_of) {
    std::pair<Move, double> best = {{}, -1e18};
    for (const State& state : rotation_system(RotationName::Srs)[index_of(piece)]) {
        for (int x = 0; x + kShapes[state.shape].width <= grid.field().width; ++x) {
            const reference::Played played = play(grid, drop(grid, state.shape, x));
            if (played.loses) continue;
            if (const double score = score_of(played); score > best.second) best = {played.move, score};
        }
    }
    return best;
}

template <class ScoreOf>
Action choice_with_hold(const Position& position, ScoreOf score_of) {
    const reference::Grid grid({}, position.board);
    const auto current = best_by_scan(grid, position.pieces[0], score_of);
    const auto other = best_by_scan(grid, position.held.value_or(position.pieces[1]), score_of);
    return other.second > current.second + 1e-9 ? Action{other.first, {.use = Use::Hold}} : Action{current.first};
}

/// The heuristic bot as its source is laid out: weights in variables, which each preset overwrites.
struct HeuristicModel {
    bool scores_clears = true;
    bool soon = false;
    int run = 0;
    int streak = 0;
    std::array<int, 3> presets_seen{};

    double operator()(const reference::Played& played) {
        const auto of = [&](Feature feature) { return measure({feature}, played, Moment::BeforeClear); };
        int tiles = 100, walls = 100, height = -100, shadows = -1000, rows = 500 - 100 * streak,
            perfect = 1200;  // NOLINT
        if (of(Feature::Holes) > 10) std::tie(shadows, rows, presets_seen[0]) = std::tuple(-60000, 6000, 1);
        if (run > 0)
            std::tie(rows, perfect, presets_seen[1]) = std::tuple(400 * run - 2400 * streak, 1200 - 1200 * streak, 1);
        if (of(Feature::MaxHeight) >= 12 && !soon) {
            std::tie(height, rows, shadows, walls, tiles, perfect, presets_seen[2]) =
                std::tuple(-5000, 6000, -800, 0, 10, 100000, 1);
        }
        const int clear = std::array{0, rows / 2, 2 * rows, 3 * rows, 900000}[played.rows_cleared] +
                          perfect * of(Feature::PieceCleared);
        return tiles * of(Feature::TouchingCells) + walls * of(Feature::WallCells) +
               height * of(Feature::PieceHeights) + shadows * of(Feature::Shadows) - 100 * of(Feature::Bubbles) -
               200 * (of(Feature::Cliffs) - 2) - 10000 * of(Feature::WellBlocked) -
               (played.move.piece() == Piece::I && !soon ? 300 : 0) + (scores_clears ? clear : 0);
    }
};

TEST_CASE(
    "the heuristic bot plays as a model of its source does, through all three presets, with and without the slip") {
    for (const bool has_slip : {false, true}) {
        Setup setup = own_setup(has_slip ? "heuristic-slip" : "heuristic");
        setup.rules.garbage_every = 7;
        HeuristicModel model{!has_slip};
        play_game(Player(setup, best_isa()), {}, 1000, [&](const Game& before, const Turn& turn, const Game&) {
            const Position& position = before.position;
            model.soon = position.held == Piece::I || queue_text(position.pieces).find('I', 1) != std::string::npos;
            REQUIRE((Action{turn.move, turn.flags} == choice_with_hold(position, std::ref(model))));
            model.run = turn.cleared > 0 ? model.run + turn.cleared : 0;
            if (turn.cleared > 0) model.streak = turn.cleared == 4 ? model.streak + 1 : 0;
        });
        CHECK(model.presets_seen == std::array{1, 1, 1});
    }
}

/// Minus the stress, the action term and the hold value, in floating point.
double moods_model(const reference::Played& played) {
    const auto of = [&](Feature feature, int column = 0) { return measure({feature, column}, played); };
    double stack = 0;
    for (int x = 0; x < 10; ++x) stack += std::pow(of(Feature::ColumnHeight, x), 2.16);
    const double stress = 60 * (of(Feature::Holes) + 0.1 * of(Feature::HoleCover)) + 2 * of(Feature::Bumpiness) +
                          10 * std::pow(of(Feature::DeepWells), 2) + 0.2 * std::pow(of(Feature::HeightRange), 2) +
                          0.02 * stack + 100 * std::pow(std::max(of(Feature::MaxHeight) - 14, 0), 1.2);
    const int rows = played.rows_cleared;
    return -stress - 15 * rows * (2.8 - rows) - std::array{40, 0, 0, -2, -2, 0, 0}[index_of(played.move.piece())];
}

TEST_CASE("Moods plays as its formula does, up to the top of the field") {
    Setup setup = own_setup("moods");
    setup.rules.garbage_every = 3;
    int tallest = 0;
    play_game(Player(setup, best_isa()), {}, 500, [&](const Game& before, const Turn& turn, const Game& after) {
        // Rounding in the sum must not break a tie.
        const auto rounded = [](const reference::Played& played) { return std::round(moods_model(played) * 1e6); };
        REQUIRE((Action{turn.move, turn.flags} == choice_with_hold(before.position, rounded)));
        tallest = std::max(tallest, after.position.board.height());
    });
    CHECK(tallest > 16);
}

TEST_CASE("AI4 plays the first drop of the best pair") {
    play_game(Player(own_setup("ai4"), best_isa()), {}, 40, [](const Game& before, const Turn& turn, const Game&) {
        const auto ai2 = [](const reference::Played& played) {
            return -measure({Feature::CellHeights}, played) - 8 * measure({Feature::RoofedCells}, played);
        };
        const KnownPieces& pieces = before.position.pieces;
        const auto with_next = [&](const reference::Played& first) {
            return best_by_scan(first.after_clear, pieces[1], ai2).second;
        };
        REQUIRE(turn.move.code == best_by_scan({{12, 22}, before.position.board}, pieces[0], with_next).first.code);
    });
}

TEST_CASE("the TetriNET bots' median lines are those of an independent model", "[long]") {
    // Its medians are of 301 games, and so have a standard error of 8% at most.
    for (const auto& [bot, lines] : {std::pair{"ai1", 22}, {"ai2", 179}, {"ai3", 122}}) {
        const Player player(own_setup(bot), best_isa());
        GameLoop loop(player.setup().rules);
        std::vector<int> games(301);
        for (std::uint64_t number = 0; int& cleared : games) {
            Game game = loop.start(Seed{}.stream(number++));
            for (Turn turn; !turn.died; cleared += turn.cleared)
                turn = loop.play_round(player.bot(), std::array{&game})[0];
        }
        std::ranges::sort(games);
        CHECK(games[150] == Approx(lines).epsilon(0.25));
    }
}

double tetris_percent(const nlohmann::json& result) {
    return 400 * result["clears"][4].get<double>() / result["lines"].get<double>();
}

TEST_CASE("long games of heuristic, Moods and Dee's bot go as those of independent models", "[long]") {
    // The models played 20,000 pieces, which gives a share of tetrises to about 1 point, and 400,000 for 182 empty
    // boards.
    Sandbox sandbox;
    for (const auto& [bot, percent] : {std::pair{"heuristic", 37}, {"heuristic-slip", 37}, {"moods", 33}}) {
        const auto result = sandbox.result(std::string("endure --lines 40k --streams 64 --bot ") + bot);
        CHECK(sandbox.result(std::string("play --pieces 20k --bot ") + bot)["died"] == false);
        CHECK(tetris_percent(result) == Approx(percent).margin(3));
    }
    const auto result = sandbox.result("endure --bot dee --moves drop --lines 160k");
    CHECK(result["deaths"] == 0);
    CHECK(result["empty_boards"].get<double>() == Approx(182).margin(3 * std::sqrt(2 * 182)));
}

TEST_CASE("Moods' solo stress has the median and the 99th percentile of an independent model") {
    const Player player(own_setup("moods"), best_isa());
    std::vector<double> stresses;
    play_game(player, {}, 20'000, [&](const Game&, const Turn&, const Game& after) {
        stresses.push_back(-player.board_score(after.position.board));
    });
    std::ranges::sort(stresses);
    CHECK(stresses.at(10'000) == Approx(40).epsilon(0.1));
    CHECK(stresses.at(19'800) == Approx(216).epsilon(0.25));
}

TEST_CASE("AI3 aims good specials at itself, bad ones at the worst field, and switches only for a better one") {
    std::array<Position, 5> players;
    MatchView view{.seat = 2};
    for (int seat = 0; const char* picture : {"##", "#/.", "###", "#/.", "#"}) {
        players[seat].board = draw(picture);
        view.players[seat] = &players[seat];
        ++seat;
    }
    Position& own = players[2];
    own.match = &view;
    const Player ai3(own_setup("ai3"), best_isa());
    int waits = 0;
    for (own.move_number = 0; own.move_number < 1000; ++own.move_number)
        waits += ai3.bot().use_special(own, Special::Nuke) == SpecialUse::wait() ? 1 : 0;
    CHECK(std::abs(waits - 500) < 50);

    while (ai3.bot().use_special(own, Special::Nuke) == SpecialUse::wait()) ++own.move_number;
    for (int special = 0; const int target : {1, 2, 2, 1, 4, 1, 2, 1, 1}) {  // a c n r s b g q o
        CHECK((ai3.bot().use_special(own, static_cast<Special>(special++)) == SpecialUse::aim_at(target)));
    }
    own.board = players[4].board;
    CHECK((ai3.bot().use_special(own, Special::Switch) == SpecialUse::discard()));
    CHECK((Player(own_setup("ai2"), best_isa()).bot().use_special(own, Special::Nuke) == SpecialUse::wait()));
}

TEST_CASE("Dummy resigns at once") {
    const Player dummy(own_setup("dummy"), best_isa());
    const Player ai1(own_setup("ai1"), best_isa());
    MatchLoop loop(dummy.setup().rules, 100);
    Match match = loop.start({}, std::array{0, 1});
    loop.play_round(std::array{Contender{&dummy.bot()}, Contender{&ai1.bot()}}, std::array{&match});
    CHECK((match.winner == 1 && match.seats[0].loss == Loss::Resigned));
    CHECK(Sandbox().result("analyse --bot dummy --queue T")["move"].is_null());
}

TEST_CASE("with lag Dee's bot gives up a tuck that it has no time for") {
    const std::string open = "analyse --bot dee --queue O --board '###......./........##/........##'";
    Sandbox sandbox;
    const auto left_cell = [&](const std::string& options) {
        return sandbox.result(open + options)["move"]["cells"][0];
    };
    CHECK(left_cell("") == nlohmann::json{0, 0});
    CHECK(left_cell(" --input-lag 0") == nlohmann::json{0, 0});
    CHECK(left_cell(" --input-lag 30") != nlohmann::json{0, 0});
}

TEST_CASE("each historic bot's result holds the whole bot, and so repeats", "[long]") {
    Sandbox sandbox;
    for (const std::string bot : {"dummy", "ai3", "heuristic", "moods", "dee", "dee@input_lag=15"}) {
        const Finished played = sandbox.run("minolab play --pieces 100 --out game.json --bot " + bot);
        CHECK((played.status == 0 && played.err.empty()));
        CHECK(sandbox.result("rerun game.json")["matches"] == true);
    }
}

TEST_CASE("a bad preset, hold value, special or game option is refused with its place") {
    Sandbox sandbox;
    const auto refused = [&](const std::string& table, std::initializer_list<std::string> words) {
        sandbox.write("bot.toml", "weights = { holes = -1 }\n" + table);
        sandbox.check_refused("play --bot bot.toml", words);
    };
    refused("[[presets]]\nweights = { holes = -2 }", {"bot.toml:2", "when"});
    refused("[[presets]]\nwhen = ['holes > 1']", {"bot.toml:2", "weights"});
    refused("[hold_values]\nX = 1", {"bot.toml:3", "X"});
    refused("[specials]\non_self = 'cx'", {"bot.toml:3", "acnrsbgqo"});
    refused("[specials]\non_self = 'c'\non_worst = 'c'", {"bot.toml:4", "twice"});
    refused("[game]\nsize = '3x3'", {"bot.toml:3", "width"});
    std::string presets;  // each doubles the terms
    for (int i = 0; i < 40; ++i)
        presets += "[[presets]]\nwhen = ['holes > " + std::to_string(i) + "']\nweights = { holes = -2 }\n";
    refused(presets, {"1000 terms"});
}

}  // namespace
}  // namespace minolab::test
