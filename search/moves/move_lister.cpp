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
        const auto firsts = places;
        listed.resize(listed.size() + kept.size());
        // Siblings often come together and in order, and then need no sorting.
        bool are_in_order = true;
        int last_order = 0;
        for (std::size_t i = 0; i < kept.size(); ++i) {
            const Choice choice = ranker->choice(i);
            const std::size_t parent = kept[i].parent;
            const bool follows_sibling = i > 0 && kept[i - 1].parent == parent;
            const bool is_eldest = places[parent] == firsts[parent];
            const int own_order = generation_order(kept[i].move, choice.flags, choice.is_drop);
            are_in_order &= is_eldest || (follows_sibling && last_order < own_order);
            last_order = own_order;
            // Member by member: a whole one would be put together on the stack, which stalls.
            ListedMove& move = listed[places[parent]++];
            move.parent = first + parent;
            move.action.move = kept[i].move;
            move.action.flags = choice.flags;
            move.is_drop = choice.is_drop;
        }
        if (are_in_order) continue;
        const auto order = [](const ListedMove& one) {
            return generation_order(one.action.move, one.action.flags, one.is_drop);
        };
        for (std::size_t i = 0; i < boards.size(); ++i) {
            std::ranges::sort(std::span(listed).subspan(firsts[i], places[i] - firsts[i]), {}, order);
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
