#include "experiments/recording.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/game_json.hpp"

namespace minolab {
namespace {

/// The largest number that divides every score that the term can give. Counted in these, most shares take one letter.
Score step_of(const Term& term) {
    Score step = std::abs(term.weight);
    for (const Score point : term.curve) step = std::gcd(step, point);
    return std::max(step, 1);
}

reports::Recorder recorder_for(const Player& player) {
    const Scoring& scoring = player.bot().scoring();
    std::vector<reports::RecordedTerm> terms;
    for (std::size_t i = 0; i < scoring.terms().size(); ++i) {
        terms.push_back({describe(scoring.specs()[i]), step_of(scoring.terms()[i]) / scoring.points_per_unit()});
    }
    const Field& field = player.setup().rules.field;
    return {field.width, field.height, std::move(terms)};
}

}  // namespace

Recording::Recording(const Player& player) : player_(player), recorder_(recorder_for(player)) {}

void Recording::add(const Position& before, const Turn& turn, const Board& after) {
    if (!turn.move.exists() && turn.manner.use != Use::Skip) return;
    const int width = player_.setup().rules.field.width;
    if (recorder_.needs_reel()) recorder_.start_reel(board_text(before.board, width), lines_);
    lines_ += turn.cleared;

    steps_.clear();
    const Facts facts = facts_of(player_.setup().rules, before.board, before.counters, {turn.move, turn.manner});
    for (const Term& term : player_.bot().scoring().terms()) {
        steps_.push_back(player_.score(term, before.board, turn.move, facts) / step_of(term));
    }
    reports::Placement placement{
        std::string(1, letter_of(turn.move.exists() ? turn.move.piece() : before.pieces[0])), {}, note_on(turn.manner)};
    if (turn.move.exists()) {
        for (const Cell cell : turn.move.cells()) placement.cells.push_back({cell.x, cell.y});
    }
    recorder_.add_move(placement, steps_);

    if (!turn.garbage) return;
    unsigned row = 0;
    for (int x = 0; x < width; ++x) row |= static_cast<unsigned>(after.filled(x, 0)) << x;
    recorder_.add_garbage(row);
}

Json Recording::json() const { return Json::parse(recorder_.record().json()); }

}  // namespace minolab
