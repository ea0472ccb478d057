// What Corniel logged and said of Kubisme.
#include <fmt/format.h>

#include <cmath>

#include "experiments/arena/arena.hpp"
#include "experiments/claims/inquiry.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"

namespace minolab::claims::kubisme {
namespace {

/// The time limits of the original, as TimeLimits takes them.
constexpr double kMoveSeconds = 1.2;

BotSpec at_depth(const Inquiry& inquiry, const char* name, int depth) {
    BotSpec bot = inquiry.setup(name).bot;
    bot.search.depth = depth;
    return bot;
}

struct Duel {
    Estimate lead;    ///< The first bot's, in Elo.
    Estimate points;  ///< The first bot's, for each piece.
    Estimate rounds;
};

Duel duel(const Inquiry& inquiry, const Setup& game, const BotSpec& first, const BotSpec& second, int games) {
    const Tournament tournament{game.rules, {{"first", first}, {"second", second}}, game.seed};
    std::vector<double> rounds(games / 2);  // the two games of a pair are not independent
    Arena arena(std::make_shared<const Lineup>(tournament, inquiry.isa()), {.games = static_cast<std::uint64_t>(games)},
                [&](const GameResult& result) { rounds[result.number / 2] += result.rounds / 2.0; });
    inquiry.finish(arena);
    const Standings& standings = arena.standings();
    return {standings.lead(0, 1), standings.entrants[0].points.estimate(), mean_estimate(rounds)};
}

/// a - b, of independent estimates.
Estimate difference(const Estimate& a, const Estimate& b) {
    if (!a.value || !b.value) return {};
    const double value = *a.value - *b.value;
    return {value, value - std::hypot(*a.value - a.low, b.high - *b.value),
            value + std::hypot(a.high - *a.value, *b.value - b.low)};
}

void check_log(Inquiry& inquiry) {
    constexpr std::array<double, 5> kScores = {255, 284, 278, 288, 330};
    constexpr std::array<double, 5> kNodes = {17, 80, 6074, 31'471, 127'877};
    Setup setup = inquiry.setup("kubisme");
    setup.bot.search.depth = kScores.size();
    for (const char* letters : {"IOTZSJL", "IOT", "IS"}) {
        PieceSet& set = setup.bot.search.sample_pieces.emplace_back();
        for (const Piece piece : parse_queue(letters)) set.add(piece);
    }
    const SharedPlayer player = inquiry.player(setup);
    const Position opening = GameLoop(setup.rules, parse_queue("IO")).start(setup.seed).position;
    player->bot().analyse(opening, [&](const Analysis& pass) {
        const auto add = [&](const char* quantity, double figure, double measured) {
            inquiry.add({.name = fmt::format("Kubisme's logged {} after pass {}", quantity, pass.depth),
                         .figure = figure,
                         .quantity = quantity,
                         .expected = Expected::exactly(figure),
                         .measured = without_error(measured),
                         .note = pass.depth > 3 ? "given the original's random pieces" : "an empty field, I then O"});
        };
        add("score", kScores[pass.depth - 1], player->bot().scale().in_weight_units(pass.best.value));
        add("nodes", kNodes[pass.depth - 1], static_cast<double>(pass.evaluations));
    });
}

void check_speed(Inquiry& inquiry) {
    Setup setup = inquiry.setup("kubisme");
    setup.bot.search.depth = 2;
    const SharedPlayer quick = inquiry.player(setup);
    setup.bot.search.depth = kMaxDepth;
    setup.bot.search.move_seconds = kMoveSeconds;
    const SharedPlayer timed = inquiry.player(setup);

    GameLoop loop(setup.rules);
    std::vector<double> log_rates;
    std::vector<double> passes;
    for (int turn = 0; turn < inquiry.quick_or_full(3, 20); ++turn) {
        Game game = loop.start(setup.seed.stream(turn));
        for (int piece = 0; piece < 20; ++piece) loop.play_round(quick->bot(), std::array{&game});
        const Clock::time_point started = Clock::now();
        const Analysis analysis = timed->bot().analyse(game.position);
        if (was_interrupted()) throw Cancelled();
        log_rates.push_back(std::log(static_cast<double>(analysis.evaluations) / seconds_since(started)));
        passes.push_back(analysis.depth - (analysis.is_whole ? 0 : 1));
    }
    const std::string turns = fmt::format("the 21st turn of {} games, on one thread", passes.size());
    const Estimate log_rate = mean_estimate(log_rates);
    constexpr double kLoggedRate = 276'700;
    inquiry.add({.name = "Kubisme's node rate",
                 .figure = kLoggedRate,
                 .quantity = "nodes a second, as a geometric mean",
                 .expected = Expected::at_least(kLoggedRate),
                 .measured = {std::exp(log_rate.value.value_or(0)), std::exp(log_rate.low), std::exp(log_rate.high)},
                 .note = turns + "; the figure is the log's, on the author's machine of 2016",
                 .is_timed = true});
    inquiry.add({.name = "the depth that Kubisme reaches in its time",
                 .figure = 5,
                 .quantity = "whole passes within its limits of 0.5 and 1.2 seconds",
                 .expected = Expected::at_least(5),
                 .measured = mean_estimate(passes),
                 .note = turns + "; the figure is what the log's rate and node counts allow",
                 .is_timed = true});
}

void check_self_play(Inquiry& inquiry) {
    struct Tuned {
        const char* bot;
        double points;
        double rounds;
    };
    // The tuner's games were against its other candidates, under its own reading of the rules.
    constexpr double kLeeway = 0.05;
    const int games = inquiry.quick_or_full(200, 4000);
    for (const Tuned& tuned : {Tuned{"kubisme", 0.639, 50.4}, Tuned{"kubisme-v83", 0.654, 52.8}}) {
        const BotSpec bot = at_depth(inquiry, tuned.bot, 2);
        const Duel played = duel(inquiry, inquiry.setup(tuned.bot), bot, bot, games);
        const auto add = [&](const char* quantity, double figure, const Estimate& measured) {
            inquiry.add(
                {.name = fmt::format("{} of {} in self-play", quantity, tuned.bot),
                 .figure = figure,
                 .quantity = quantity,
                 .expected = Expected::about(figure, kLeeway),
                 .measured = measured,
                 .note = with_commas(games) + " games at two plies; the figure is its tuner's, taken within 5%"});
        };
        add("points a piece", tuned.points, played.points);
        add("rounds a game", tuned.rounds, played.rounds);
    }
}

void check_hole_filling(Inquiry& inquiry) {
    const BotSpec whole = at_depth(inquiry, "kubisme", inquiry.quick_or_full(3, 4));
    BotSpec shallow = whole;
    shallow.search.reach_plies = 2;
    const int games = inquiry.quick_or_full(40, 600);
    inquiry.add({.name = "Kubisme's hole-filling moves at deep plies pay",
                 .words = "it tries them at every ply",
                 .quantity = "Elo over a twin that only drops below ply 2",
                 .expected = Expected::at_least(0),
                 .measured = duel(inquiry, inquiry.setup("kubisme"), whole, shallow, games).lead,
                 .note = fmt::format("{} games, both at {} plies", games, whole.search.depth)});
}

void check_scarce_t(Inquiry& inquiry) {
    const BotSpec bot = at_depth(inquiry, "kubisme", 2);
    BotSpec twin = bot;
    std::erase_if(twin.terms, [](const TermSpec& term) { return info_of(term.probe.feature).name.starts_with("t_"); });
    Setup game = inquiry.setup("kubisme");
    const int games = inquiry.quick_or_full(200, 4000);
    const Duel usual = duel(inquiry, game, bot, twin, games);
    PieceOdds::Weights odds;
    odds.fill(4);
    odds[index_of(Piece::T)] = 1;
    game.rules.odds = PieceOdds(odds);
    game.seed = game.seed.for_purpose(Purpose::Trial);
    const Duel scarce = duel(inquiry, game, bot, twin, games);
    inquiry.add({.name = "Kubisme is weak when T is scarce",
                 .words = "weaker",
                 .quantity = "change in its Elo over a twin without the T-slot terms",
                 .expected = Expected::at_most(0),
                 .measured = difference(scarce.lead, usual.lead),
                 .note = fmt::format("{} games at two plies with even odds, and as many with T at a quarter: {:+.0f}, "
                                     "then {:+.0f}",
                                     with_commas(games), usual.lead.value.value_or(Estimate::kOpen),
                                     scarce.lead.value.value_or(Estimate::kOpen))});
}

}  // namespace

void examine(Inquiry& inquiry) {
    check_log(inquiry);
    check_speed(inquiry);
    check_self_play(inquiry);
    check_hole_filling(inquiry);
    check_scarce_t(inquiry);
}

}  // namespace minolab::claims::kubisme
