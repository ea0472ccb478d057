#include "experiments/live/tetrinet/room.hpp"

#include <algorithm>
#include <utility>

#include "experiments/io/text.hpp"
#include "experiments/live/tetrinet/own_game.hpp"

namespace minolab::tetrinet {
namespace {

/// Calls `ask` with the player's position, which shows the match for as long as that takes.
template <class Ask>
auto with_match(const Situation& situation, Ask ask) {
    Position position = *situation.positions[situation.seat];
    MatchView view{.seat = situation.seat, .round = static_cast<int>(position.move_number) + 1};
    for (int seat = 0; seat < kMaxPlayers; ++seat) {
        if (!situation.positions[seat]) continue;
        view.players[seat] = &*situation.positions[seat];
        view.tiles[seat] = &situation.fields[seat];
    }
    position.match = &view;
    return ask(position);
}

}  // namespace

Decision Situation::move_of(const Bot& bot) const {
    return with_match(*this, [&](const Position& position) {
        Decision decision;
        bot.choose(std::array{&position}, {&decision, 1});
        return decision;
    });
}

SpecialUse Situation::use_of(const Bot& bot, Special special) const {
    return with_match(*this, [&](const Position& position) { return bot.use_special(position, special); });
}

int Room::size() const { return static_cast<int>(std::ranges::count_if(members_, &Member::is_present)); }

int Room::operator_slot() const {
    return static_cast<int>(std::ranges::find_if(members_, &Member::is_present) - members_.begin());
}

std::string Room::name_of(int slot) const {
    return members_[slot].nick.empty() ? "player " + std::to_string(slot) : members_[slot].nick;
}

bool Room::are_allies(int a, int b) const {
    return a == b || (!members_[a].team.empty() && lower_case(members_[a].team) == lower_case(members_[b].team));
}

void Room::begin_game() {
    for (Member& member : members_)
        member = {member.is_present, member.nick, member.team, empty_field(), member.is_present};
    sides_needed_ = std::min(moving_sides(), 2);
}

void Room::watch_game(int slot) {
    for (Member& member : members_) {
        member.is_alive = member.is_present;
        member.seconds_still = 0;
    }
    members_[slot].is_alive = false;
    sides_needed_ = 1;
}

void Room::update(const FieldUpdate& update) {
    Member& member = members_[update.slot];
    for (const auto& [cell, tile] : update.cells) {
        if (std::exchange(member.field.at(cell), tile) != tile) member.seconds_still = 0;
    }
    if (is_losers_field(member.field)) member.is_alive = false;
}

void Room::pass(double seconds_of_play) {
    for (Member& member : members_) member.seconds_still += seconds_of_play;
}

int Room::moving_sides() const {
    int sides = 0;
    for (int slot = 1; slot <= kLastSlot; ++slot) {
        bool is_new_side = is_moving(slot);
        for (int earlier = 1; earlier < slot; ++earlier)
            is_new_side &= !(is_moving(earlier) && are_allies(slot, earlier));
        sides += is_new_side ? 1 : 0;
    }
    return sides;
}

std::string Room::why_stalled() const {
    std::vector<std::string> silent;
    for (int slot = 1; slot <= kLastSlot; ++slot) {
        if (members_[slot].is_alive && !is_moving(slot)) silent.push_back(name_of(slot));
    }
    if (silent.empty()) return "nobody is left to play against";
    return join(silent) + (silent.size() == 1 ? " is silent" : " are silent");
}

Situation Room::situation(int slot, const Position& position) const {
    Situation situation{slot - 1};
    for (int other = 1; other <= kLastSlot; ++other) {
        if (other != slot && (!is_moving(other) || are_allies(slot, other))) continue;
        Tiles& field = situation.fields[other - 1] = members_[other].field;
        field.clear_full_rows();  // a board never has any, whatever a player sends
        situation.positions[other - 1].emplace().board = field.board();
    }
    situation.positions[slot - 1] = position;
    return situation;
}

}  // namespace minolab::tetrinet
