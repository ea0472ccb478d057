// What Gregary Pergrossi built his bot to do. His post has no figures.
#include <fmt/format.h>

#include <algorithm>

#include "experiments/claims/inquiry.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab::claims::heuristic {
namespace {

constexpr int kPieces = 1000;
constexpr int kMessyRows = 8;
constexpr int kPiecesToDig = 100;
/// With more than these, the digging preset is on.
constexpr int kFewHoles = 10;

Estimate tetris_share(const Inquiry& inquiry, const Setup& setup, int games) {
    const SharedPlayer player = inquiry.player(setup);
    std::vector<double> shares(games);
    inquiry.for_each_game(games, [&](int number, Seed seed) {
        int lines = 0;
        int in_tetrises = 0;
        play_while(*player, seed, {}, [&](const Game&, const Turn& turn, const Game& after) {
            lines += turn.cleared;
            in_tetrises += turn.cleared == 4 ? 4 : 0;
            return after.position.move_number < kPieces;
        });
        shares[number] = 100.0 * in_tetrises / std::max(lines, 1);
    });
    return mean_estimate(shares);
}

/// Two gaps a row, none above another, so that all but the top row's are holes.
Board messy_board(Seed seed, int width) {
    Dice dice{seed.for_purpose(Purpose::Garbage)};
    Board board;
    for (int y = 0; y < kMessyRows; ++y) {
        for (int x = 0; x < width; ++x) board.fill(x, y);
        for (int gaps = 0; gaps < 2;) {
            const int x = dice.below(width);
            if (!board.filled(x, y) || (y > 0 && !board.filled(x, y - 1))) continue;
            board.columns[x] ^= Column{1} << y;
            ++gaps;
        }
    }
    return board;
}

/// For each game, the pieces after which few holes are left. One that dies or takes too long counts kPiecesToDig.
std::vector<double> pieces_to_dig(const Inquiry& inquiry, const Setup& setup, int games) {
    const SharedPlayer player = inquiry.player(setup);
    std::vector<double> pieces(games, kPiecesToDig);
    inquiry.for_each_game(games, [&](int number, Seed seed) {
        const Board messy = messy_board(seed, setup.rules.field.width);
        play_while(*player, seed, messy, [&](const Game&, const Turn&, const Game& after) {
            const bool is_out = player->measure({Feature::Holes}, after.position.board) <= kFewHoles;
            if (is_out) pieces[number] = static_cast<double>(after.position.move_number);
            return !is_out && after.position.move_number < kPiecesToDig;
        });
    });
    return pieces;
}

}  // namespace

void examine(Inquiry& inquiry) {
    const Setup setup = inquiry.setup("heuristic");
    Setup plain = inquiry.setup("dellacherie");
    plain.rules = setup.rules;
    plain.bot.search.moves = MoveSet::Drop;

    const int games = inquiry.quick_or_full(20, 200);
    for (const std::string bot : {"heuristic", "heuristic-slip"}) {
        inquiry.add({.name = bot + " builds for tetrises",
                     .words = "keeps a well",
                     .quantity = "percent of its lines that tetrises clear",
                     .expected = Expected::at_least(25),
                     .measured = tetris_share(inquiry, inquiry.setup(bot), games),
                     .note = fmt::format("{} games of {} pieces; dellacherie has {}", games, with_commas(kPieces),
                                         brief(tetris_share(inquiry, plain, games).value.value_or(0)))});
    }

    const int digs = 10 * games;
    Setup undug = setup;
    std::erase_if(undug.bot.terms, [](const TermSpec& term) {
        return std::ranges::count(term.when, Probe{Feature::Holes}, &ConditionSpec::probe) > 0;
    });
    const std::vector<double> pieces = pieces_to_dig(inquiry, setup, digs);
    inquiry.add(
        {.name = "heuristic digs when it must",
         .words = "digs",
         .quantity = fmt::format("the part of its games in which it gets from {} holes to {} in under {} pieces",
                                 2 * (kMessyRows - 1), kFewHoles, kPiecesToDig),
         .expected = Expected::at_least(0.5),
         .measured = proportion_estimate(digs - std::ranges::count(pieces, kPiecesToDig), digs),
         .note = with_commas(digs) + " games"});
    inquiry.add({.name = "heuristic's digging preset speeds that up",
                 .words = "digs",
                 .quantity = "the pieces that this takes without the preset, over those with it",
                 .expected = Expected::at_least(1),
                 .measured = ratio(mean_estimate(pieces_to_dig(inquiry, undug, digs)), mean_estimate(pieces)),
                 .note = fmt::format("{} games each; with it, {} pieces", with_commas(digs),
                                     brief(mean_estimate(pieces).value.value_or(0)))});
}

}  // namespace minolab::claims::heuristic
