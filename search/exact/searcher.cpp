#include "search/exact/searcher.hpp"

#include <algorithm>
#include <cmath>

#include "search/base/error.hpp"

namespace minolab::exact {
namespace {

constexpr double kValuesALine = 0x1p32;

/// Gives the moves that tie with the best its value, so that what is left of the error picks none of them.
std::vector<Solution::ValuedAction> with_ties_level(std::vector<Solution::ValuedAction> moves) {
    double best = 0;
    for (const auto& move : moves) best = std::max(best, move.lines);
    for (auto& move : moves) move.lines = move.lines >= best * (1 - Solution::kTie) ? best : move.lines;
    return moves;
}

}  // namespace

OptimalSearcher::OptimalSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host)
    : host_(host), scale_(kValuesALine, 0) {
    if (rules.moves == MoveSet::Drop && spec.search.moves.value_or(MoveSet::Drop) != MoveSet::Drop)
        throw InputError("the optimum is that of straight drops; give --moves drop");
    constexpr int kCellsSolvedInSeconds = 28;
    const int carried = rules.hold || rules.preview > 0 ? 3 : 0;  // a piece is as much as three cells
    if (SmallGame::of(rules).field.cells() + carried > kCellsSolvedInSeconds)
        host.warn("the optimal bot solves the game before its first move, which at this size can take minutes");
    solution_ = Solution::of(rules, isa, host.cancel);
}

void OptimalSearcher::choose(PositionList positions, std::span<Decision> decisions) const {
    for (std::size_t i = 0; const Position* position : positions) {
        const auto moves = with_ties_level(solution_->moves_from(*position, host_.cancel));
        const auto best = std::ranges::max_element(moves, {}, &Solution::ValuedAction::lines);
        const Action action = best == moves.end() ? Action{} : best->action;
        decisions[i++] = {action.move, moves.size(), action.flags};
    }
    host_.throw_if_cancelled();
}

Analysis OptimalSearcher::deepen(const Position& position, const OnDepth& on_depth) const {
    Analysis analysis;
    for (const auto& [action, lines] : with_ties_level(solution_->moves_from(position, host_.cancel)))
        analysis.candidates.push_back({action.move, std::llround(lines * kValuesALine), action.flags});
    std::ranges::stable_sort(analysis.candidates, std::greater(), &RatedMove::value);
    analysis.depth = 1;
    analysis.evaluations = analysis.candidates.size();
    if (!analysis.candidates.empty()) analysis.best = analysis.candidates.front();
    if (on_depth) on_depth(analysis);
    return analysis;
}

}  // namespace minolab::exact
