// What the author of the "tetrinet bot showdown" saw of AI1 to AI4. The post has no figures.
#include <fmt/format.h>

#include "experiments/arena/arena.hpp"
#include "experiments/claims/inquiry.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab::claims::tetrinet {
namespace {

/// A score of 60%. Closer than this is "about even".
constexpr double kClearLead = 70;

Estimate lines_a_game(const Inquiry& inquiry, const std::string& bot, int games) {
    return inquiry.survival(inquiry.setup(bot), Method::Direct, {{.deaths = static_cast<std::uint64_t>(games)}, {}})
        ->estimate();
}

Estimate lead_over_ai2(const Inquiry& inquiry, const std::string& bot, bool with_specials, int games) {
    const Setup setup = inquiry.setup(bot);
    Tournament tournament{setup.rules, {{bot, setup.bot}, {"ai2", inquiry.setup("ai2").bot}}, setup.seed};
    if (!with_specials) tournament.rules.versus.specials.reset();
    Arena arena(std::make_shared<const Lineup>(tournament, inquiry.isa()),
                {.games = static_cast<std::uint64_t>(games)});
    inquiry.finish(arena);
    return arena.standings().lead(0, 1);
}

/// The columns that only an I fills without leaving a gap: 3 or more below both neighbours.
int deep_shafts(const Board& board, int width) {
    const auto height = [&](int x) {
        return x < 0 || x == width ? 2 * kMaxHeight : static_cast<int>(std::bit_width(board.columns[x]));
    };
    int shafts = 0;
    for (int x = 0; x < width; ++x) shafts += std::min(height(x - 1), height(x + 1)) >= height(x) + 3 ? 1 : 0;
    return shafts;
}

Estimate shafts_a_board(const Inquiry& inquiry, const std::string& bot, int games) {
    const SharedPlayer player = inquiry.player(inquiry.setup(bot));
    std::vector<double> means(games);
    inquiry.for_each_game(games, [&](int number, Seed seed) {
        double shafts = 0;
        const int pieces = play_while(*player, seed, {}, [&](const Game&, const Turn&, const Game& after) {
            shafts += deep_shafts(after.position.board, player->setup().rules.field.width);
            return true;
        });
        means[number] = shafts / pieces;
    });
    return mean_estimate(means);
}

}  // namespace

void examine(Inquiry& inquiry) {
    const int games = inquiry.quick_or_full(400, 4000);
    const std::string played = with_commas(games) + " games";
    const Estimate ai2 = lines_a_game(inquiry, "ai2", games);
    const auto beside_ai2 = [&](const Estimate& other) {
        return fmt::format("{} each, of {} lines against AI2's {}", played, brief(other.value.value_or(0)),
                           brief(ai2.value.value_or(0)));
    };

    const Estimate ai1 = lines_a_game(inquiry, "ai1", games);
    inquiry.add({.name = "AI1 is far weaker than AI2",
                 .words = "far weaker",
                 .quantity = "AI2's lines a game over AI1's",
                 .expected = Expected::at_least(3),
                 .measured = ratio(ai2, ai1),
                 .note = beside_ai2(ai1)});
    inquiry.add({.name = "AI2 and AI3 are even without specials",
                 .words = "about even",
                 .quantity = "AI3's lead in Elo",
                 .expected = {-kClearLead, kClearLead},
                 .measured = lead_over_ai2(inquiry, "ai3", false, games),
                 .note = played});
    inquiry.add({.name = "AI3 beats AI2 with specials",
                 .words = "wins clearly",
                 .quantity = "AI3's lead in Elo",
                 .expected = Expected::at_least(kClearLead),
                 .measured = lead_over_ai2(inquiry, "ai3", true, games),
                 .note = played});
    inquiry.add({.name = "AI3 digs more shafts than AI2",
                 .words = "more",
                 .quantity = "AI3's columns that are 3 or more below both neighbours, over AI2's",
                 .expected = Expected::at_least(1),
                 .measured = ratio(shafts_a_board(inquiry, "ai3", games), shafts_a_board(inquiry, "ai2", games)),
                 .note = played + " each"});
    inquiry.add({.name = "AI4 does not beat AI2",
                 .words = "no better",
                 .quantity = "AI4's lead in Elo",
                 .expected = Expected::at_most(kClearLead),
                 .measured = lead_over_ai2(inquiry, "ai4", false, games),
                 .note = played + " without specials"});
}

}  // namespace minolab::claims::tetrinet
