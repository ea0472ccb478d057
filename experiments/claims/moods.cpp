// How high Moods' author saw its mood rise, alone and in battle. The heuristic bot stands in for his human opponents.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/arena/match_record.hpp"
#include "experiments/claims/inquiry.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/player/recording.hpp"

namespace minolab::claims::moods {
namespace {

/// Stress plus the action term. That of a fatal piece is infinite, and is left out.
double mood_after(const Player& player, const Position& before, const Turn& turn) {
    if (!turn.move.exists()) return 0;
    double points = 0;
    for (const TermGroup& group : player.term_groups()) {
        if (group.name.starts_with("mood.")) points -= player.score(group, before.board, turn.move);
    }
    return points / player.scorer().scoring().points_per_unit();
}

struct Battle {
    int seat = 0;
    int outcome = 0;  ///< As Match::compare.
    double peak = 0;
    double solo_peak = 0;  ///< Of a solo game that is as long, since a longer game has higher peaks.
};

Battle fight(const Lineup& lineup, int game, Seed solo_seed) {
    const Player& player = *lineup.player(0);
    Battle battle;
    const Match match = play_match(lineup, game, nullptr, [&](const Match& before, const Match& after) {
        battle.seat = before.seats[0].bot == 0 ? 0 : 1;
        const Position& position = before.seats[battle.seat].game.position;
        battle.peak = std::max(battle.peak, mood_after(player, position, after.seats[battle.seat].last.turn));
    });
    battle.outcome = match.compare(battle.seat, 1 - battle.seat);
    play_while(player, solo_seed, {}, [&](const Game& before, const Turn& turn, const Game& after) {
        battle.solo_peak = std::max(battle.solo_peak, mood_after(player, before.position, turn));
        return after.position.move_number < static_cast<std::uint64_t>(match.rounds);
    });
    return battle;
}

void add_games(Inquiry& inquiry, const Lineup& lineup, const std::vector<Battle>& battles) {
    constexpr std::uint64_t kSoloPieces = 200;
    const Player& player = *lineup.player(0);
    Recording solo(player.setup().rules, &player);
    play_while(player, lineup.tournament().seed, {}, [&](const Game& before, const Turn& turn, const Game& after) {
        solo.add(before.position, turn, after.position);
        return after.position.move_number < kSoloPieces;
    });
    inquiry.add_game("a solo game", solo.json());
    for (const int outcome : {1, -1}) {
        const auto first = std::ranges::find(battles, outcome, &Battle::outcome);
        if (first == battles.end()) continue;
        inquiry.add_game(outcome > 0 ? "the first battle won" : "the first battle lost",
                         record_match(lineup, first - battles.begin(), nullptr)["seats"][first->seat]["record"]);
    }
}

}  // namespace

void examine(Inquiry& inquiry) {
    const Setup setup = inquiry.setup("moods");
    const Lineup lineup(
        {setup.rules, {{"moods", setup.bot}, {"heuristic", inquiry.setup("heuristic").bot}}, setup.seed},
        inquiry.isa());
    std::vector<Battle> battles(inquiry.quick_or_full(100, 1000));
    inquiry.for_each_game(static_cast<int>(battles.size()),
                          [&](int game, Seed seed) { battles[game] = fight(lineup, game, seed); });

    std::vector<double> solo;
    std::vector<double> won;
    std::vector<double> lost;
    for (const Battle& battle : battles) {
        if (battle.outcome > 0) solo.push_back(battle.solo_peak);
        if (battle.outcome != 0) (battle.outcome > 0 ? won : lost).push_back(battle.peak);
    }
    const auto add = [&](const char* name, const std::vector<double>& higher, const std::vector<double>& lower) {
        const Estimate high = mean_estimate(higher);
        const Estimate low = mean_estimate(lower);
        inquiry.add({.name = name,
                     .figure = 10,
                     .quantity = "the ratio of the mean peaks of its mood",
                     .expected = {5, 20},
                     .measured = ratio(high, low),
                     .note = fmt::format("{} over {}; against heuristic it won {} and lost {} of {}",
                                         brief(high.value.value_or(0)), brief(low.value.value_or(0)), won.size(),
                                         lost.size(), with_commas(battles.size()))});
    };
    add("Moods: peak stress in won battles over solo", won, solo);
    add("Moods: peak stress in lost battles over won", lost, won);
    add_games(inquiry, lineup, battles);
}

}  // namespace minolab::claims::moods
