// Kubisme's own searcher. Scores and node counts are those of the original bot.
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "search/base/error.hpp"
#include "search/game/game.hpp"
#include "search/game/path.hpp"
#include "search/kubisme/log.hpp"
#include "search/kubisme/searcher.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/matches.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

/// A round of Block Battle as Kubisme meets it.
struct KubismeTurn {
    explicit KubismeTurn(const char* queue, const std::string& board = "", const char* bot = "kubisme")
        : spec(load_bot(bot).bot) {
        position.board = draw(board);
        for (const Piece piece : parse_queue(queue)) position.pieces.push_back(piece);
    }
    KubismeTurn(const KubismeTurn&) = delete;
    KubismeTurn& operator=(const KubismeTurn&) = delete;

    void face(const std::string& board) {
        opponent.board = draw(board);
        opponent.pieces = position.pieces;
        view.players = {&position, &opponent};
        position.match = &view;
    }

    void search(int passes, Isa isa = best_isa()) {
        spec.search.depth = passes;
        const auto bot = make_searcher(spec, rules, isa);
        scores.clear();
        nodes.clear();
        last = bot->analyse(position, [&](const Analysis& analysis) {
            scores.push_back(bot->scale().in_weight_units(analysis.best.value));
            nodes.push_back(analysis.evaluations);
            moves.push_back(analysis.best.move);
            log = kubisme::log_line(rules, position, analysis, bot->scale(), 0.022);
        });
    }

    Rules rules = load_rules("blockbattle");
    BotSpec spec;
    Position position;
    Position opponent;
    MatchView view;

    std::vector<double> scores;
    std::vector<std::uint64_t> nodes;
    std::vector<Move> moves;
    Analysis last;
    std::string log;
};

/// Rows that no piece can clear, since each has covered holes.
std::string dead_rows(int count) {
    std::string rows;
    for (int i = 0; i < count; ++i) rows += std::string(i == 0 ? "" : "/") + (i % 2 == 0 ? ".########." : "##.####.##");
    return rows;
}

constexpr const char* kTSpinSlot = "####....../###...####/####.#####";
constexpr const char* kTetrisWell = "#........./#########./#########./#########./#########.";

TEST_CASE("Kubisme's search gives the scores, node counts and moves of the original's first round") {
    KubismeTurn turn("IO");
    for (const char* letters : {"IOTZSJL", "IOT", "IS", "LO"}) {
        PieceSet& set = turn.spec.search.sample_pieces.emplace_back();
        for (const Piece piece : parse_queue(letters)) set.add(piece);
    }
    turn.search(6);
    CHECK(turn.scores == std::vector<double>{255, 284, 278, 288, 330, 386});
    CHECK(turn.nodes == std::vector<std::uint64_t>{17, 80, 6074, 31471, 127877, 562756});
    const auto flat = [](int x) { return Move::at(first_shape(Piece::I) + 1, x, 0); };
    CHECK(turn.moves ==
          std::vector{Move::at(first_shape(Piece::I), 0, 0), flat(0), flat(2), flat(2), flat(4), flat(4)});
    turn.search(3);
    CHECK(turn.log == "01/03. +2.78 0.022s (6.1kN, 276.1kN/s): {left,drop}");
}

TEST_CASE("Kubisme's search gives the original's answers for version 83 and for a T-spin, on every ISA") {
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        KubismeTurn opening("IO", "", "kubisme-v83");
        opening.search(3, isa);
        CHECK(opening.scores == std::vector<double>{-3, 55, 19});
        CHECK(opening.nodes == std::vector<std::uint64_t>{17, 80, 5912});

        KubismeTurn slot("TS", kTSpinSlot);
        slot.search(3, isa);
        CHECK(slot.scores == std::vector<double>{941, 908, 920});
        CHECK(slot.nodes == std::vector<std::uint64_t>{37, 457, 17541});
        CHECK(slot.last.best.flags.spin == Spin::Full);
    }
}

TEST_CASE("Kubisme stops at a win in 1 only if it sends more rows than the opponent can have room for") {
    // A tetris sends 3 rows. The opponent's flat I makes 17 rows into 18, and 16 into 17.
    KubismeTurn turn("IO", kTetrisWell);
    turn.face(dead_rows(17));
    turn.search(4);
    CHECK(turn.scores == std::vector<double>{999'999});
    CHECK(turn.log.starts_with("01/01. +oo 1 "));

    turn.face(dead_rows(16));
    turn.search(1);
    CHECK(turn.scores[0] < 10'000);
}

TEST_CASE("Kubisme finds a win in 2, and stops there") {
    KubismeTurn turn("OI", kTetrisWell);
    turn.face(dead_rows(16));  // its O leaves 2 free rows
    turn.search(4);
    REQUIRE(turn.scores.size() == 2);
    CHECK(turn.scores[0] < 10'000);
    CHECK(turn.scores[1] == 999'998);
}

TEST_CASE("Kubisme expects the most rows that its opponent can send, a ply after they are sent") {
    // With only the field's height to score, each score tells how many rows the search has put under the board.
    const auto heights_seen = [](const char* queue, const char* opposite, int since_solid_row) {
        KubismeTurn turn(queue);
        turn.spec.terms = {{{Feature::FilledCells}, 1}, {{Feature::SolidRows}, 1000}};
        turn.spec.search.widths = {1};
        turn.position.counters.since_solid_row = since_solid_row;
        turn.face(opposite);
        turn.search(3);
        return turn.scores;
    };
    CHECK(heights_seen("IO", "", 0) == std::vector<double>{4, 8, 12});
    // The three rows of a tetris have 1, 2 and 1 holes, as Kubisme counts them.
    CHECK(heights_seen("IO", kTetrisWell, 0) == std::vector<double>{4, 8 + 26, 12 + 26});
    CHECK(heights_seen("OI", kTetrisWell, 0) == std::vector<double>{4, 8, 12 + 26});
    CHECK(heights_seen("IO", "", 14) == std::vector<double>{4, 1008, 1012});
    CHECK(heights_seen("IO", "", 13) == std::vector<double>{4, 8, 1012});
}

TEST_CASE("Kubisme counts a board that incoming rows push out of the field as lost") {
    KubismeTurn turn("IO", dead_rows(18));
    turn.face(kTetrisWell);
    turn.search(2);
    CHECK(turn.scores[1] == -999'999);
    CHECK(turn.log.starts_with("01/02. -oo 1 "));
}

TEST_CASE("Kubisme skips a piece that has no placement, unless it cannot spawn") {
    KubismeTurn turn("OO", dead_rows(19));
    turn.position.counters.skips = 1;
    turn.search(1);
    CHECK(turn.last.best.flags.use == Use::Skip);
    CHECK(turn.log.ends_with("{skip}"));
    turn.position.board = draw(dead_rows(20));
    turn.search(1);
    CHECK(!turn.last.best.exists());
}

TEST_CASE("Kubisme's time limits follow its bank") {
    const auto limits = [](double move, std::optional<double> bank) {
        const kubisme::TimeLimits found = kubisme::TimeLimits::of(move, bank);
        return std::vector{found.soft, found.hard};
    };
    CHECK_THAT(limits(1.2, 10), Catch::Matchers::Approx(std::vector{0.5, 1.2}));
    CHECK_THAT(limits(1.2, 2.4), Catch::Matchers::Approx(std::vector{0.5, 0.8}));
    CHECK_THAT(limits(1.2, 0.6), Catch::Matchers::Approx(std::vector{0.15, 0.2}));
    CHECK_THAT(limits(0.12, {}), Catch::Matchers::Approx(std::vector{0.05, 0.12}));

    // With an empty bank the second pass still starts, and is cut at once.
    KubismeTurn turn("IO");
    turn.face("");
    turn.view.time_bank = 0;
    turn.spec.search.move_seconds = 1.2;
    turn.search(10);
    CHECK(turn.last.depth == 2);
    CHECK(!turn.last.is_whole);
    CHECK(turn.last.best.exists());
}

TEST_CASE("under a node budget Kubisme plays its last whole pass, and a cancelled search throws") {
    KubismeTurn turn("IO");
    turn.spec.search.nodes = 6074;
    turn.search(kMaxDepth);
    CHECK(turn.nodes == std::vector<std::uint64_t>{17, 80, 6074});
    turn.spec.search.nodes = 6073;
    turn.search(kMaxDepth);
    CHECK(turn.last.evaluations == 80);

    const CancelFlag cancel = true;
    Decision decision;
    CHECK_THROWS_AS(make_searcher(turn.spec, turn.rules, best_isa(), &cancel)
                        ->choose(std::array{&std::as_const(turn.position)}, {&decision, 1}),
                    Cancelled);
}

TEST_CASE("every move of Kubisme's search can be made with real inputs, under any rules and evaluator") {
    for (const char* rule_set : {"blockbattle", "classic", "guideline", "tetrinet", "dee"}) {
        for (const char* name : {"kubisme", "dellacherie"}) {
            INFO(name << " under " << rule_set);
            Rules rules = load_rules(rule_set);
            rules.garbage_every = 3;  // which brings on the endgame
            BotSpec spec = load_bot(name).bot;
            spec.search.searcher = "kubisme";
            spec.search.depth = 2;
            const auto bot = make_searcher(spec, rules, best_isa());
            GameLoop loop(rules);
            Game game = loop.start({});
            int lines = 0;
            for (int piece = 0; piece < 150; ++piece) {
                const Position before = game.position;
                const Turn turn = loop.play_round(*bot, std::array{&game})[0];
                if (turn.move.exists()) REQUIRE(shortest_path(rules, before, turn.move, turn.flags));
                if (turn.died) GameLoop::restart(game, rules);
                lines += turn.cleared;
            }
            // Kubisme's terms reward nearly full rows, and only points make it clear them.
            if (spec.name != "kubisme" || rules.name == "blockbattle") CHECK(lines > 20);
        }
    }
}

TEST_CASE("the kubisme bot repeats its games on any thread count, and its results rerun", "[long]") {
    Sandbox sandbox;
    const std::string endure = "endure --bot kubisme --depth 3 --streams 4 --lines 40 --threads ";
    CHECK(sandbox.result(endure + "1 --out saved.json")["checksum"] == sandbox.result(endure + "3")["checksum"]);
    CHECK(sandbox.result("rerun saved.json")["matches"] == true);

    const auto passes = sandbox.result("analyse --bot kubisme --queue IO --depth 4 --sample-pieces all,IOT")["depths"];
    CHECK(passes[3]["evaluations"] == 31471);
    CHECK(passes[3]["log"].get<std::string>().starts_with("01/04. +2.88 "));
    // One ply is the same under either search.
    CHECK(sandbox.result("analyse --bot kubisme@search=expectimax --queue IO --depth 1")["value"] == 255);
    // The same move leaves a headroom of 16, where Points is 66.
    CHECK(sandbox.result("analyse --bot kubisme --queue I --depth 1 --points 1")["value"] == 255 + 66);
    sandbox.check_refused("analyse --search minimax", {"minimax", "kubisme"});
    sandbox.check_refused("analyse --bot kubisme --blend 0.5", {"--blend", "expectimax"});
    sandbox.check_refused("analyse --sample-pieces IOI", {"--sample-pieces", "twice"});
}

TEST_CASE("a curve written as a, p and delta stays so in a result, and a faulty one is refused") {
    Sandbox sandbox;
    const auto write = [&](const std::string& curve) {
        sandbox.write("mine.toml", "[[terms]]\nfeature = \"max_height\"\ncurve = " + curve + "\n");
    };
    write("{ a = -1.5, p = 2, delta = 7 }");
    const auto result = sandbox.result("analyse --bot mine.toml --queue O");
    CHECK(result["value"] == -6);  // -1.5 * 3^2 + 7 is -6.5, and halves go to even
    CHECK(result["config"]["bot"]["terms"][0]["curve"]["a"] == -1.5);
    write("{ a = 1, delta = 7 }");
    sandbox.check_refused("analyse --bot mine.toml", {"mine.toml", "no p"});
    write("{ a = 1, p = 400, delta = 7 }");
    sandbox.check_refused("analyse --bot mine.toml", {"mine.toml", "lower a"});
}

TEST_CASE("Kubisme's search sees an I coming, the piece's orientation and the order of ties as the expectimax does") {
    const auto check_alike = [](KubismeTurn& turn, int depth) {
        turn.spec.search.moves = MoveSet::Drop;
        turn.spec.search.death = -1000;
        turn.search(depth);
        turn.spec.search.searcher = "expectimax";
        const auto ours = make_searcher(turn.spec, turn.rules, best_isa());
        const RatedMove best = ours->analyse(turn.position).best;
        CHECK(turn.scores.back() == ours->scale().in_weight_units(best.value));
        return best.move;
    };
    SECTION("an I among the previews") {
        KubismeTurn turn(GENERATE("OOI", "OIO"));
        turn.spec.terms = {{.probe = {Feature::ISoon}, .weight = 7}};
        check_alike(turn, GENERATE(1, 2));
    }
    SECTION("a flat I fits over the tower, and an upright one does not") {
        KubismeTurn turn("II", tower("......#.....", 20));
        turn.rules = load_rules("tetrinet");
        turn.spec.terms = {{{Feature::LandingHeight}, -1}};
        turn.spec.search.widths = {kKeepAll};
        turn.spec.search.moves = MoveSet::Auto;
        turn.spec.search.death = -1000;
        const int second = GENERATE(0, 1);
        turn.position.counters.orientations = kStateCount * second;
        turn.search(2);
        CHECK((turn.scores.back() < -900) == (second == 1));
    }
    SECTION("ties by scan") {
        KubismeTurn turn(GENERATE("T", "I", "S", "L"));
        turn.spec.terms = {{{Feature::Constant}, 1}};
        turn.spec.search.ties = Ties::Scan;
        const Move expected = check_alike(turn, 1);
        CHECK(turn.last.best.move.code == expected.code);
    }
}

TEST_CASE("a search that stops short of its depth says why") {
    Sandbox box;
    const std::string narrow = " --bot kubisme --size 4x4 --rules classic --preview 11 --widths 1 --depth 12";
    CHECK(box.result("analyse" + narrow)["stopped"].dump().find("10 plies") != std::string::npos);
    CHECK(box.run("minolab play --pieces 2" + narrow).err.find("10 plies") != std::string::npos);
    CHECK(box.result("analyse --bot kubisme --depth 2")["stopped"].is_null());
    const std::string resigned = box.run("minolab analyse --bot dummy").out;
    CHECK(resigned.find("resigns") != std::string::npos);
    CHECK(resigned.find("loses") == std::string::npos);
    box.check_refused("play --search kubisme --blend 0.5", {"kubisme", "--blend"});
}

TEST_CASE("an analysis whose tree fills up says so", "[long]") {
    const Finished run = Sandbox().run("minolab analyse --depth 6 --bot ai4 --search kubisme");
    CHECK(run.out.find("Stopped at depth 4") != std::string::npos);
    CHECK(run.out.find("tree was full") != std::string::npos);
}

}  // namespace
}  // namespace minolab::test
