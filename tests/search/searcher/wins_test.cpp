// What a search knows of a match: forced wins, pending garbage and how its piece spawns.
#include "search/searcher/wins.hpp"

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "kernels/reference/reach.hpp"
#include "support/catch.hpp"
#include "support/matches.hpp"

namespace minolab::test {
namespace {

SearchOptions looking_ahead(int depth) {
    SearchOptions options;
    options.depth = depth;
    return options;
}

/// It hates to clear rows, so only a win can make it.
BotSpec hoarder(int depth) {
    return {"hoarder",
            {{{Feature::RowsCleared}, -100}, {{Feature::LandingHeight}, -1}},
            Moment::AfterClear,
            looking_ahead(depth)};
}

std::optional<Action> win_for(const WinFinder& finder, const Match& match, const Rules& rules) {
    const MatchView view = match.view(0, rules);
    Position position = match.seats[0].game.position;
    position.match = &view;
    return finder.find(position);
}

/// The rounds in which the hoarder, in the first seat, beats a good bot; 0 if it has not within three.
int rounds_to_win(Bout bout, const BotSpec& spec) {
    const auto first = make_searcher(spec, bout.loop.rules(), best_isa());
    const auto second = make_searcher(load_bot("dellacherie").bot, bout.loop.rules(), best_isa());
    bout.match.seats[1].bot = 1;
    while (!bout.match.is_over && bout.match.rounds < 3) {
        bout.loop.play_round(std::array{Contender{first.get()}, Contender{second.get()}}, std::array{&bout.match});
    }
    return bout.match.winner == 0 ? bout.match.rounds : 0;
}

TEST_CASE("a search plays a win in one, and from depth 2 a win in two, whatever its weights") {
    Bout bout(load_rules("blockbattle"), 2);
    const std::string cornered = "#........./" + tower("#.........", 16) + "/##........";
    bout.set(0, "#........./" + tower("#########.", 4), "IO");
    bout.set(1, cornered, "OO");
    CHECK(rounds_to_win(bout, hoarder(1)) == 1);
    BotSpec blind = hoarder(1);
    blind.search.win_plies = 0;
    CHECK(rounds_to_win(bout, blind) == 0);
    BotSpec lagging = hoarder(1);
    lagging.search.lag = 2;
    CHECK(rounds_to_win(bout, lagging) == 1);
    BotSpec kubisme = hoarder(1);
    kubisme.search.searcher = "kubisme";
    CHECK(rounds_to_win(bout, kubisme) == 1);
    kubisme.search.win_plies = 0;
    CHECK(rounds_to_win(bout, kubisme) == 0);

    // The O completes the wall for the I.
    bout.set(0, "#........./#######.../#######.../#########./#########.", "OI");
    CHECK(rounds_to_win(bout, hoarder(2)) == 2);
    const Rules& rules = bout.loop.rules();
    CHECK_FALSE(win_for(WinFinder(kernels_for(best_isa()), rules, looking_ahead(1)), bout.match, rules));
}

TEST_CASE("an attack is no forced win if the opponent can clear its way out, or kill in the same round") {
    const Rules rules = load_rules("blockbattle");
    const WinFinder finder(kernels_for(best_isa()), rules, looking_ahead(2));
    Bout bout(rules, 2);
    const std::string ready = tower("#########.", 4);
    bout.set(0, "#........./" + ready, "IO");
    bout.set(1, tower("#.........", 14) + "/" + ready, "OO");
    CHECK(win_for(finder, bout.match, rules));
    bout.set(1, tower("#.........", 14) + "/" + ready, "IO");
    CHECK_FALSE(win_for(finder, bout.match, rules));

    // Its double comes too late to save it, but sends a row. With its combo it sends five.
    bout.set(0, tower("#.........", 16) + "/" + ready, "IO");
    bout.set(1, tower("#.........", 18) + "/" + tower("########..", 2), "OO");
    CHECK(win_for(finder, bout.match, rules));
    bout.position(1).counters.combo = 12;
    CHECK_FALSE(win_for(finder, bout.match, rules));
}

TEST_CASE("under guideline rules a win comes when the pending rows block the opponent out") {
    Bout bout(load_rules("guideline"), 2);
    bout.set(0, "#........./" + tower("#########.", 4), "IOOOOO");
    bout.set(1, tower(".########.", 18), "OOOOOO");
    CHECK(rounds_to_win(bout, hoarder(1)) == 2);
}

/// Against every answer that the reference lists, and whichever holes the match draws.
bool wins_against_all(const WinFinder& finder, const MatchLoop& loop, const Match& match, int moves) {
    if (match.is_over) return match.winner == 0;
    const Rules& rules = loop.rules();
    const std::optional<Action> win = moves > 0 ? win_for(finder, match, rules) : std::nullopt;
    if (!win) return false;
    const Position& opponent = match.seats[1].game.position;
    std::vector<Decision> replies = {{}};
    reference::Reach(rules.movement, rules.field, opponent.board, opponent.pieces[0], opponent.counters.solid_rows)
        .for_each([&](Placement one) {
            replies.push_back({one.move, 0, {one.spin}});
        });
    if (opponent.counters.skips > 0) replies.push_back({{}, 0, {.use = Use::Skip}});
    return std::ranges::all_of(replies, [&](const Decision& reply) {
        Match next = match;
        loop.apply(next, std::array{Answer{{win->move, 0, win->flags}}, Answer{reply}});
        return wins_against_all(finder, loop, next, moves - 1);
    });
}

TEST_CASE("each win that is found in real games holds against every reply", "[long]") {
    const Rules rules = load_rules("blockbattle");
    const WinFinder finder(kernels_for(best_isa()), rules, looking_ahead(2));
    BotSpec spec = load_bot("dt10").bot;
    spec.search.win_plies = 0;
    spec.search.moves = MoveSet::Drop;
    const auto bot = make_searcher(spec, rules, best_isa());
    int wins = 0;
    for (int seed = 1; seed <= 250; ++seed) {
        for (Bout bout(rules, 2, seed); !bout.match.is_over;) {
            if (win_for(finder, bout.match, rules)) {
                INFO("seed " << seed << ", round " << bout.match.rounds);
                CHECK(wins_against_all(finder, bout.loop, bout.match, 2));
                ++wins;
            }
            bout.loop.play_round(std::array{Contender{bot.get()}}, std::array{&bout.match});
        }
    }
    CHECK(wins > 20);
}

TEST_CASE("a search holds off the pending rows that would kill it, and can weigh those that it cancels") {
    Rules rules = load_rules("guideline");
    rules.hold = false;
    const auto rows_cleared = [&](const BotSpec& spec, int pending) {
        Bout bout(rules, 1);
        bout.set(0, tower("....##....", 10) + "/" + tower("########..", 2), "OOOOOO");
        bout.position(0).counters.pending = pending;
        const auto bot = make_searcher(spec, rules, best_isa());
        bout.loop.play_round(std::array{Contender{bot.get()}}, std::array{&bout.match});
        return bout.match.seats[0].lines;
    };
    BotSpec thorough = hoarder(2);
    thorough.search.widths = {kKeepAll};
    CHECK(rows_cleared(thorough, 0) == 0);
    CHECK(rows_cleared(thorough, 10) == 2);

    BotSpec wary = hoarder(1);
    wary.terms.push_back({{Feature::PendingRows}, -1000});
    CHECK(rows_cleared(wary, 0) == 0);
    CHECK(rows_cleared(wary, 1) == 2);
}

TEST_CASE("a TetriNET piece spawns in the random orientation that its preview showed") {
    const Rules rules = load_rules("tetrinet");
    const GameLoop loop(rules);
    Game game = loop.start({});
    std::array<int, 4> counts{};
    for (int piece = 0; piece < 4000; ++piece) {
        const int shown = game.position.counters.orientations / 4;
        loop.apply(game, {});
        REQUIRE(game.position.counters.orientation() == shown);
        ++counts[shown];
    }
    for (const int count : counts) CHECK(std::abs(count - 1000) < 100);

    // A flat I fits over this tower, and an upright one does not.
    const auto bot = make_searcher(load_bot("dellacherie").bot, rules, best_isa());
    for (const int orientation : {0, 1}) {
        Bout bout(rules, 1);
        bout.set(0, tower("......#.....", 20), "IO");
        bout.position(0).counters.orientations = orientation;
        CHECK(bot->analyse(bout.position(0)).best.exists() == (orientation == 0));
    }
}

}  // namespace
}  // namespace minolab::test
