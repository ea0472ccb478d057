#include "experiments/player/recording.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {
namespace {

/// The largest number that divides every score that the terms can give. Counted in these, most shares take one letter.
Score step_of(const TermGroup& group) {
    Score step = 0;
    for (const Term& term : group.terms) {
        step = std::gcd(step, term.weight);
        for (const Score point : term.curve) step = std::gcd(step, point);
    }
    return std::max(step, 1);
}

std::vector<reports::RecordedTerm> terms_of(const Player* player) {
    std::vector<reports::RecordedTerm> terms;
    if (player == nullptr) return terms;
    for (const TermGroup& group : player->term_groups()) {
        terms.push_back({group.name, step_of(group) / player->scorer().scoring().points_per_unit()});
    }
    return terms;
}

std::string held_in(const Position& position) { return position.held ? std::string(1, letter_of(*position.held)) : ""; }

}  // namespace

Recording::Recording(const Rules& rules, const Player* player)
    : rules_(rules), player_(player), recorder_(rules.field.width, rules.field.height, terms_of(player)) {
    if (player != nullptr) std::ranges::transform(player->term_groups(), std::back_inserter(step_sizes_), step_of);
}

void Recording::add(const Position& before, const Turn& turn, const Position& after) {
    if (!add_move(before, turn)) return;
    set_hand(after);
    if (after.counters.solid_rows > before.counters.solid_rows) recorder_.add_solid_row();
    add_garbage(after.board, turn.garbage);
}

bool Recording::add_move(const Position& before, const Turn& turn, const std::string& remark) {
    if (!turn.move.exists() && turn.flags.use != Use::Skip) return false;
    if (recorder_.needs_reel()) {
        reports::Reel& reel =
            recorder_.start_reel(board_text(before.board, rules_.field.width), lines_, before.counters.solid_rows);
        if (rules_.attack != Award{} || rules_.points_per_attack > 0) reel.attack = before.counters.attack;
        if (rules_.hold) reel.held = held_in(before);
    }
    lines_ += turn.cleared;

    steps_.clear();
    if (player_ != nullptr) {
        const Facts facts = facts_of(rules_, before, {turn.move, turn.flags});
        for (std::size_t i = 0; const TermGroup& group : player_->term_groups()) {
            steps_.push_back(player_->score(group, before.board, turn.move, facts) / step_sizes_[i++]);
        }
    }
    reports::Placement placement{std::string(1, letter_of(turn.move.exists() ? turn.move.piece() : before.pieces[0])),
                                 {},
                                 note_on(turn.flags),
                                 turn.attack};
    placement.note += placement.note.empty() || remark.empty() ? remark : ", " + remark;
    if (turn.move.exists()) {
        for (const Cell cell : turn.move.cells()) placement.cells.push_back({cell.x, cell.y});
    }
    recorder_.add_move(placement, steps_);
    return true;
}

void Recording::set_hand(const Position& after) {
    reports::Hand hand{held_in(after), {}};
    for (int i = 0; i < after.pieces.size(); ++i) hand.queue += letter_of(after.pieces[i]);
    recorder_.set_hand(std::move(hand));
}

void Recording::add_garbage(const Board& board, int rows) {
    for (int y = rows - 1; y >= 0; --y) {
        unsigned row = 0;
        for (int x = 0; x < rules_.field.width; ++x) row |= static_cast<unsigned>(board.filled(x, y)) << x;
        recorder_.add_garbage(row);
    }
}

Json Recording::json() const { return Json::parse(recorder_.record().json()); }

}  // namespace minolab
