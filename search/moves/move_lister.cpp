#include "search/moves/move_lister.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <numeric>
#include <utility>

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
        ranker->list(boards, pieces, 0);

        const std::span<const Candidate> kept = ranker->kept();
        std::array<std::size_t, kBatchBoards + 1> places{listed.size()};
        for (const Candidate& candidate : kept) ++places[candidate.parent + 1];
        std::partial_sum(places.begin(), places.begin() + std::ssize(boards) + 1, places.begin());
        auto siblings = static_cast<std::ptrdiff_t>(listed.size());
        listed.resize(listed.size() + kept.size());
        for (std::size_t i = 0; i < kept.size(); ++i) {
            const Choice choice = ranker->choice(i);
            listed[places[kept[i].parent]++] = {first + kept[i].parent, {kept[i].move, choice.flags}, choice.is_drop};
        }
        const auto order = [](const ListedMove& one) {
            return generation_order(one.action.move, one.action.flags, one.is_drop);
        };
        for (const std::size_t end : std::span(places).first(boards.size())) {
            const std::span own(listed.begin() + siblings, end - siblings);
            if (!std::ranges::is_sorted(own, {}, order)) std::ranges::sort(own, {}, order);
            siblings += std::ssize(own);
        }
    }
    return listed;
}

void MoveLister::measure(PositionList positions, std::span<const ListedMove> moves, std::span<const Probe> probes,
                         Afterstates out) const {
    constexpr std::size_t kAtOnce = 128;  // the children stay in the nearest cache
    std::vector<Term> terms = {{{Feature::RowsCleared}, 1}};
    for (const Probe probe : probes) terms.push_back({probe, 1});
    const bool has_facts = std::ranges::any_of(probes, needs_facts, &Probe::feature);
    std::array<const Board*, kAtOnce> parents{};
    std::array<Move, kAtOnce> placed;
    std::vector<Facts> facts(has_facts ? kAtOnce : 0);
    std::vector<Board> children(std::min(kAtOnce, moves.size()));
    std::vector<Score> steps(children.size() * terms.size());

    // A skip leaves its board as it stands, and a kernel takes either such boards or moves.
    for (std::size_t count = 0; !moves.empty(); moves = moves.subspan(std::exchange(count, 0))) {
        const bool are_placed = moves[0].action.move.exists();
        for (; count < std::min(kAtOnce, moves.size()) && moves[count].action.move.exists() == are_placed; ++count) {
            const Position& position = *positions[moves[count].parent];
            parents[count] = &position.board;
            placed[count] = moves[count].action.move;
            if (has_facts) facts[count] = facts_of(rules(), position, moves[count].action);
        }
        context_.kernels.score_apart(term_table_, terms, {parents.data(), count}, are_placed ? placed.data() : nullptr,
                                     has_facts ? facts.data() : nullptr, children.data(), steps.data());
        for (std::size_t i = 0; i < count; ++i) {
            out.boards = std::copy_n(children[i].columns.begin(), rules().field.width, out.boards);
            *out.rows_cleared++ = static_cast<std::uint8_t>(steps[i]);
        }
        for (std::size_t column = 0; column < probes.size(); ++column) {
            const float step = 1 / static_cast<float>(info_of(probes[column].feature).steps_per_unit);
            for (std::size_t i = 0; i < count; ++i)
                out.features[i * probes.size() + column] = static_cast<float>(steps[(column + 1) * count + i]) * step;
        }
        out.features += count * probes.size();
    }
}

}  // namespace minolab
