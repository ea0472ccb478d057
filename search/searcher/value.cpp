#include "search/searcher/value.hpp"

#include <fmt/format.h>

#include <cmath>

#include "search/base/error.hpp"

namespace minolab {

namespace {

/// The score of the last move of a game of random drops.
Score score_of_last_move(const BotScorer& scorer, Dice& dice) {
    constexpr int kLongestGame = 1000;
    const TermTable& table = scorer.scoring().term_table();
    Board board;
    std::pair<Board, Move> last;
    for (int played = 0; played < kLongestGame; ++played) {
        const DropList& drops = table.drops(static_cast<Piece>(dice.below(kPieceCount)));
        std::vector<Move> legal;
        for (int i = 0; i < drops.count; ++i) {
            const Move move = board.drop(Move{drops.moves[i]}.shape_index(), Move{drops.moves[i]}.x());
            if (move.y() + move.shape().height() <= table.field().height) legal.push_back(move);
        }
        if (legal.empty()) break;
        last = {board, legal[dice.below(static_cast<int>(legal.size()))]};
        board.play(last.second, table.field().width);
    }
    return scorer.score(last.first, last.second, {});
}

}  // namespace

double default_death(const BotScorer& scorer, const SearchOptions& options) {
    constexpr int kGames = 64;
    // Milder is better, until it passes the scores of boards that still live; then the bot seeks death.
    constexpr double kMargin = 0.1;
    if (options.sampling != Sampling::Corrected) return default_death(scorer.scoring());
    Dice dice;
    double sum = 0;
    for (int game = 0; game < kGames; ++game) sum += score_of_last_move(scorer, dice);
    const double dying = sum / kGames;
    return std::floor(dying - kMargin * std::abs(scorer.board_score({}) - dying)) / scorer.scoring().points_per_unit();
}

ValueScale::ValueScale(const Scoring& scoring, const SearchOptions& options)
    : points_per_unit_(scoring.points_per_unit()), blend_(std::llround(std::ldexp(options.blend, kBlendBits))) {
    // The sum of seven values must fit 63 bits.
    constexpr double kLargestValue = 0x1p59;
    const double death_points =
        options.death ? *options.death * points_per_unit_ : static_cast<double>(scoring.below_any_path(kMaxDepth));
    if (std::abs(death_points) > kLargestValue) {
        throw InputError(fmt::format("a death score of {:g} is too large beside these weights; keep it within {:.0e}",
                                     death_points / points_per_unit_, kLargestValue / points_per_unit_ / 2));
    }
    // With these factors a mean over 7, 3 or 2 pieces stays exact for several plies, so true ties stay ties.
    for (const int factor : {7, 7, 7, 3, 3, 16, 16}) {
        if (std::abs(death_points) * static_cast<double>(per_point_ * factor) <= kLargestValue) per_point_ *= factor;
    }
    death_ = std::llround(death_points * static_cast<double>(per_point_));
}

double ValueScale::in_weight_units(Value value) const {
    return static_cast<double>(value) / (static_cast<double>(per_point_) * points_per_unit_);
}

}  // namespace minolab
