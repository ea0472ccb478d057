// What every row of the searchers' table must do, and memory between moves.
#include "search/bots/searchers.hpp"

#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/match_json.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/player/background_search.hpp"
#include "search/base/error.hpp"
#include "search/moves/move_lister.hpp"
#include "support/catch.hpp"
#include "support/matches.hpp"

namespace minolab::test {
namespace {

TEST_CASE("every searcher names real options, plays the legal move that it analyses, and can be cancelled") {
    Rules rules;
    rules.field = {4, 4};
    rules.preview = 0;
    const std::vector<std::string> settings = names_of(search_settings());
    for (const SearcherKind& kind : searcher_kinds()) {
        INFO(kind.name);
        for (const std::string_view option : kind.options) CHECK(std::ranges::count(settings, option) == 1);
        BotSpec spec = kind.needs_terms ? load_bot("dellacherie").bot : BotSpec{};
        if (kind.needs_net) spec.nets.nets = {{"blank", std::make_shared<const Net>(blank_net(4))}};
        spec.search.searcher = kind.name;
        spec.search.depth = 3;
        fit_options_to_searcher(spec);
        CHECK(kind.cost(spec.search, spec.search.depth, rules, 1).evaluations >= 1);

        CancelFlag cancel = false;
        const auto searcher = make_searcher(spec, rules, best_isa(), &cancel);
        const MoveLister lister(rules, best_isa());
        GameLoop loop(rules);
        Game game = loop.start({});
        for (int piece = 0; piece < 30; ++piece) {
            const std::vector<ListedMove> legal = lister.list(std::array{&std::as_const(game.position)});
            const Analysis analysis = searcher->analyse(game.position);
            const Turn turn = loop.play_round(*searcher, std::array{&game})[0];
            CHECK(turn.move.code == analysis.best.move.code);
            CHECK(std::ranges::count(legal, Action{turn.move}, &ListedMove::action) == (legal.empty() ? 0 : 1));
            if (turn.died) GameLoop::restart(game, rules);
        }
        cancel = true;
        CHECK_THROWS_AS(loop.play_round(*searcher, std::array{&game}), Cancelled);
    }
}

/// Remembers each piece of its game, and drops the next one in a column that all of them decide.
class Diarist final : public Bot {
public:
    explicit Diarist(std::size_t tires_at = SIZE_MAX) : tires_at_(tires_at) {}

    bool keeps_memory() const override { return true; }
    void choose(PositionList positions, std::span<Decision> decisions) const override {
        for (std::size_t i = 0; const Position* position : positions) {
            Memory& memory = *position->memory;
            memory.push_back(index_of(position->pieces[0]));
            if (memory.size() == tires_at_) throw Cancelled();
            const auto x = static_cast<int>(std::accumulate(memory.begin(), memory.end(), memory.size()) % 7);
            decisions[i++] = {position->board.drop(first_shape(position->pieces[0]), x), memory.size()};
        }
    }

private:
    std::size_t tires_at_;
};

BotSpec diarist_spec() {
    BotSpec spec;
    spec.code =
        std::make_shared<const OwnCode>(OwnCode{.make_bot = [](const Rules&) { return std::make_unique<Diarist>(); }});
    return spec;
}

TEST_CASE("each game has a memory of its own, which a copy shares no further and a new game has lost") {
    const Rules rules;
    BotSpec spec = diarist_spec();
    spec.specials.emplace();  // a wrapper passes it on
    const auto bot = make_searcher(spec, rules, best_isa());
    GameLoop loop(rules);
    Game first = loop.start({1});
    Game second = loop.start({2});
    Memory dealt;
    for (int round = 0; round < 3; ++round) {
        dealt.push_back(index_of(second.position.pieces[0]));
        loop.play_round(*bot, std::array{&first, &second});
    }
    CHECK(second.memory == dealt);
    CHECK(second.position.memory == nullptr);

    Game copy = second;
    loop.play_round(*bot, std::array{&second});
    CHECK(copy.memory == dealt);
    loop.play_round(*bot, std::array{&copy});
    CHECK((copy == second));
    GameLoop::restart(second, rules);
    CHECK(second.memory.empty());
}

TEST_CASE("a match keeps each seat's memory through a checkpoint, and through a round that is cut short") {
    const Diarist bot;
    const Diarist tired(3);
    Bout bout(load_rules("classic"), 2);
    bout.match.seats[1].bot = 1;
    const auto play = [&](Match& match, const Bot& second) {
        bout.loop.play_round(std::array{Contender{&bot}, Contender{&second}}, std::array{&match});
    };
    play(bout.match, tired);
    play(bout.match, tired);
    const Json saved = bout.match;
    CHECK_THROWS_AS(play(bout.match, tired), Cancelled);
    CHECK(Json(bout.match) == saved);

    auto resumed = saved.get<Match>();
    play(resumed, bot);
    play(bout.match, bot);
    for (const int seat : {0, 1}) {
        CHECK(resumed.seats[seat].game.memory.size() == 3);
        CHECK((resumed.seats[seat].game == bout.match.seats[seat].game));
    }
}

TEST_CASE("a search in the background keeps its memory from one position to the next") {
    const Rules rules;
    BackgroundSearch search(diarist_spec(), rules, best_isa(), 0);
    for (const std::uint64_t remembered : {1, 2, 3}) {
        search.start(GameLoop(rules).start({}).position);
        CHECK(search.thought_by(Clock::now()).analysis.evaluations == remembered);
    }
}

}  // namespace
}  // namespace minolab::test
