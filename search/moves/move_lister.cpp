#include "search/moves/move_lister.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "search/moves/choice_ranker.hpp"

namespace minolab {

struct MoveLister::Rankers : tbb::enumerable_thread_specific<std::unique_ptr<ChoiceRanker>> {};

MoveLister::MoveLister(const Rules& rules, Isa isa)
    : term_table_(rules.field, {}),
      context_(kernels_for(isa), term_table_, rules, {}),
      rankers_(std::make_unique<Rankers>()) {}

MoveLister::~MoveLister() = default;

std::vector<ListedMove> MoveLister::list(PositionList positions) const {
    std::unique_ptr<ChoiceRanker>& ranker = rankers_->local();
    if (!ranker) ranker = std::make_unique<ChoiceRanker>(context_);
    std::vector<ListedMove> listed;
    for (std::size_t first = 0; first < positions.size(); first += kBatchBoards) {
        std::vector<const Board*> boards;
        std::vector<PieceSet> pieces;
        for (int i = 0; i < kBatchBoards && first + i < positions.size(); ++i) {
            const Position& position = *positions[first + i];
            boards.push_back(&position.board);
            pieces.push_back(PieceSet::of(position.pieces[0]));
            if (context_.is_classic()) continue;
            ranker->counters(i) = position.counters;
            ranker->hold(i) = {position.held, rules().hold ? position.piece_from_hold() : std::nullopt};
        }
        ranker->rank(boards, pieces, 0, kKeepAll);

        std::vector<std::tuple<int, int, std::size_t>> order;
        for (const Candidate& candidate : ranker->kept()) {
            const Choice choice = ranker->choice(order.size());
            order.emplace_back(candidate.parent, generation_order(candidate.move, choice.flags, choice.is_drop),
                               order.size());
        }
        std::ranges::sort(order);
        for (const auto& [parent, rank, i] : order) {
            listed.push_back({first + parent, {ranker->kept()[i].move, ranker->choice(i).flags}});
        }
    }
    return listed;
}

std::vector<double> MoveLister::measure(PositionList positions, std::span<const ListedMove> moves,
                                        std::span<const Probe> probes) const {
    std::vector<double> values(moves.size() * probes.size());
    const bool has_facts = std::ranges::any_of(probes, needs_facts, &Probe::feature);
    // A skip leaves its board as it stands, and a kernel takes either such boards or moves.
    for (std::size_t first = 0, end = 0; first < moves.size() && !probes.empty(); first = end) {
        const bool are_placed = moves[first].action.move.exists();
        std::vector<const Board*> boards;
        std::vector<Move> placed;
        std::vector<Facts> facts;
        for (; end < moves.size() && end - first < kBatchBoards && moves[end].action.move.exists() == are_placed;
             ++end) {
            const Position& position = *positions[moves[end].parent];
            boards.push_back(&position.board);
            placed.push_back(moves[end].action.move);
            facts.push_back(has_facts ? facts_of(rules(), position, moves[end].action) : Facts{});
        }
        std::vector<Score> steps(boards.size());
        for (std::size_t column = 0; column < probes.size(); ++column) {
            const Term term{probes[column], 1};
            context_.kernels.score_with_facts(term_table_, {&term, 1}, boards, are_placed ? placed.data() : nullptr,
                                              facts.data(), steps.data());
            const double steps_per_unit = info_of(term.probe.feature).steps_per_unit;
            for (std::size_t i = first; i < end; ++i)
                values[i * probes.size() + column] = steps[i - first] / steps_per_unit;
        }
    }
    return values;
}

}  // namespace minolab
