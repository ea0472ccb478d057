#include "experiments/live/tetrinet/own_game.hpp"

#include <fmt/format.h>

#include <limits>

#include "search/base/error.hpp"

namespace minolab::tetrinet {
namespace {

Rules with_settings(Rules rules, const NewGame& settings) {
    rules.odds = settings.odds;
    rules.bag_copies = 0;
    rules.versus = {};
    rules.versus.specials = settings.specials;
    return rules;
}

}  // namespace

void check_rules(const Rules& rules) {
    const auto refuse = [](std::string_view what) {
        throw InputError(fmt::format("TetriNET has {}; leave out the option or the --rules that says otherwise", what));
    };
    if (rules.field.width != kColumns || rules.field.height != kRows) refuse("a field of 12x22");
    if (rules.hold || rules.has_skips()) refuse("no hold and no skips");
    if (rules.preview > 1) refuse("one preview");
    if (rules.garbage_every > 0 || rules.solid_row_every > 0) refuse("no rows but those that players send");
}

OwnGame::OwnGame(const Rules& rules, const NewGame& settings, Seed seed)
    : settings_(settings),
      loop_(with_settings(rules, settings), std::numeric_limits<int>::max()),
      match_(loop_.start(seed, std::array{0})),
      dice_{seed.for_purpose(Purpose::Garbage)} {
    for (int row = 0; row < settings.starting_rows && is_alive(); ++row) suffer(Special::AddLine, field());
}

int OwnGame::level() const {
    constexpr std::int64_t kTopLevel = 100;
    const std::int64_t steps = settings_.lines_per_level == 0 ? 0 : seat().lines / settings_.lines_per_level;
    return static_cast<int>(std::min(settings_.starting_level + steps * settings_.level_step, kTopLevel));
}

int OwnGame::play(const Decision& decision) {
    loop_.apply(match_, std::array{Answer{decision}});
    return seat().last.turn.cleared;
}

int OwnGame::rows_sent_by(int cleared) const { return settings_.is_classic ? std::array{0, 0, 1, 2, 4}[cleared] : 0; }

std::optional<Special> OwnGame::next_special() const {
    const std::vector<Special>& queue = seat().stock.queue;
    return queue.empty() ? std::nullopt : std::optional(queue.front());
}

void OwnGame::drop_special() { seat().stock.queue.erase(seat().stock.queue.begin()); }

void OwnGame::suffer(Special special, const Tiles& other) {
    settle(apply_special(special, seat().stock.tiles, dice_, &other));
}

void OwnGame::take_rows(int count) { settle(add_classic_rows(seat().stock.tiles, count, dice_)); }

void OwnGame::settle(bool has_survived) {
    seat().game.position.board = field().board();
    if (!has_survived) seat().loss = Loss::ToppedOut;
}

Move dropped_again(Move move, const Board& board) {
    if (!move.exists()) return move;
    const Move dropped = board.drop(move.shape_index(), move.x());
    return dropped.y() + dropped.shape().height() <= kRows ? dropped : Move{};
}

Tiles losers_field(Seed seed) {
    Dice dice{seed};
    Tiles field = empty_field();
    for (Tiles::Row& row : field.rows) {
        for (int x = 0; x < kColumns; ++x) row[x].value = 1 + dice.below(Tile::kColours);
    }
    return field;
}

bool is_losers_field(const Tiles& field) { return std::popcount(field.board().full_rows(kColumns)) == kRows; }

}  // namespace minolab::tetrinet
