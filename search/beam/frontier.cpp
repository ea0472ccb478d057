#include "search/beam/frontier.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "search/base/parallel.hpp"
#include "search/game/garbage.hpp"

namespace minolab::beam {
namespace {

/// Equal scores go by the parent's rank and then by generation order, so the beam is the same however it was found.
bool comes_before(const Step& a, const Step& b) {
    if (a.score != b.score) return a.score > b.score;
    if (a.parent != b.parent) return a.parent < b.parent;
    return generation_order(a.move, a.flags, a.is_drop) < generation_order(b.move, b.flags, b.is_drop);
}

/// What has been sent so far is in the score already, and has no bearing on what is to come.
bool have_same_future(const State& a, const State& b) {
    Counters counters = a.counters;
    counters.attack = b.counters.attack;
    return a.board == b.board && a.held == b.held && a.drawn == b.drawn && counters == b.counters;
}

}  // namespace

/// The states of one task.
struct Frontier::Part {
    int first = 0;
    int end = 0;
    std::vector<Step> steps{};
    std::vector<int> legal{};
    std::int64_t scored = 0;
};

Frontier::Frontier(Tools& tools, const Position& root)
    : tools_(&tools), root_(&root), states_{{root.board, root.counters, root.held}} {
    states_[0].counters.i_soon = tools.context.looks_for_i() && is_i_soon(root.held, root.pieces);
}

bool Frontier::expand(Queue queue, int keep, std::uint64_t most_evaluations, Budget& budget) {
    // Fewer boards than this would leave lanes empty.
    constexpr int kSmallestPart = 96;
    const int threads = std::clamp(size() / kSmallestPart, 1, tbb::this_task_arena::max_concurrency());
    std::vector<Part> parts(std::max(threads, (size() + kBatchBoards - 1) / kBatchBoards));
    for_each_in_parallel(parts.size(), [&](std::size_t i) {
        if (budget.is_exhausted()) return;
        parts[i] = {static_cast<int>(i * size() / parts.size()), static_cast<int>((i + 1) * size() / parts.size())};
        expand_part(parts[i], queue, keep);
        budget.spend(0);
    });
    if (budget.is_exhausted()) return false;

    std::uint64_t evaluations = 0;
    std::uint32_t counted = 0;
    std::vector<Step> steps;
    for (const Part& part : parts) {
        work_.spared -= part.scored;
        for (std::size_t i = 0;
             counted == part.first + i && i < part.legal.size() && evaluations + part.legal[i] <= most_evaluations;
             ++i, ++counted) {
            evaluations += part.legal[i];
        }
        std::ranges::copy_if(part.steps, std::back_inserter(steps),
                             [&](const Step& step) { return step.parent < counted; });
    }
    work_.evaluations += evaluations;
    work_.spared += static_cast<std::int64_t>(evaluations);
    if (steps.empty()) return false;

    branching_ = static_cast<double>(evaluations) / counted;
    std::ranges::sort(steps, [](const Step& a, const Step& b) { return comes_before(a, b); });
    for (std::uint16_t i = 0; Step & step : steps) step.first = plies_.empty() ? i++ : plies_.back()[step.parent].first;
    if (plies_.empty()) first_steps_ = steps;
    plies_.push_back(std::move(steps));
    return true;
}

void Frontier::expand_part(Part& part, Queue queue, int keep) const {
    const SearchContext& context = tools_->context;
    const Pool<ChoiceRanker>::Loan ranker(tools_->rankers, context);
    const std::span<const State> states = std::span(states_).subspan(part.first, part.end - part.first);
    PerBoard<const Board*> boards;
    PerBoard<PieceSet> pieces;
    for (int i = 0; const State& state : states) {
        boards[i] = &state.board;
        pieces[i] = PieceSet::of(queue[state.drawn]);
        if (!context.is_classic()) {
            const bool can_take_next = !state.held && context.rules.hold && state.drawn + 1 < std::ssize(queue);
            ranker->hold(i) = {state.held, can_take_next ? queue[state.drawn + 1] : state.held};
            ranker->counters(i) = state.counters;
        }
        ++i;
    }
    ranker->rank({boards.data(), states.size()}, {pieces.data(), states.size()}, plies(), keep);

    for (int i = 0; i < std::ssize(states); ++i)
        part.scored += part.legal.emplace_back(ranker->legal(i)) - ranker->spared(i);
    part.steps.reserve(ranker->kept().size());
    for (std::size_t i = 0; const Candidate& candidate : ranker->kept()) {
        const Choice choice = ranker->choice(i++);
        part.steps.push_back({states[candidate.parent].move_terms + candidate.score,
                              static_cast<std::uint32_t>(part.first + candidate.parent), 0, candidate.move,
                              choice.flags, choice.is_drop});
    }
}

void Frontier::narrow(Queue queue, int width) {
    const SearchContext& context = tools_->context;
    std::vector<Step>& steps = plies_.back();
    std::vector<State> next;
    next.reserve(std::min<std::size_t>(width, steps.size()) + 1);
    std::vector<int> slots(4 * std::bit_ceil(next.capacity()), -1);
    const auto is_new = [&](int index) {
        std::size_t slot =
            hash_of(next[index].board, next[index].held ? index_of(*next[index].held) : kPieceCount) >> 32U;
        for (; slots[slot &= slots.size() - 1] >= 0; ++slot) {
            if (have_same_future(next[slots[slot]], next[index])) return false;
        }
        slots[slot] = index;
        return true;
    };

    // A kernel takes either moves or boards that stand, so skips are scored apart.
    std::array scorers = {MoveScorer(context), MoveScorer(context)};
    for (const Step step : steps) {
        if (std::ssize(next) == width) break;
        const State& parent = states_[step.parent];
        State& state = next.emplace_back(parent);
        const Outcome outcome = play(state.board, step.move, step.flags, context.rules.field.width);
        const FactsMemo::Entry& known = scorers[0].after(parent.counters, outcome);
        if (step.flags.use == Use::Hold && !std::exchange(state.held, queue[state.drawn])) ++state.drawn;
        ++state.drawn;
        state.counters = known.after;
        state.counters.next_orientation();
        state.counters.i_soon = context.looks_for_i() && is_i_soon(state.held, root_->pieces, state.drawn);
        if (state.counters.pending > 0) guess_garbage(context.rules, state.board, state.counters, outcome.rows);
        if (!is_new(static_cast<int>(next.size()) - 1)) {
            next.pop_back();
            continue;
        }
        steps[next.size() - 1] = step;
        scorers[step.move.exists() ? 0 : 1].add(parent.board, step.move, known.facts);
    }
    steps.resize(next.size());

    std::array<const Score*, 2> scores = {scorers[0].score_moves().data(), scorers[1].score_moves().data()};
    for (std::size_t i = 0; i < next.size(); ++i) next[i].move_terms += *scores[steps[i].move.exists() ? 0 : 1]++;
    states_ = std::move(next);
}

std::vector<Step> Frontier::path_to(const Step& last) const {
    std::vector<Step> path(plies_.size(), last);
    for (std::size_t ply = path.size() - 1; ply > 0; --ply) path[ply - 1] = plies_[ply - 1][path[ply].parent];
    return path;
}

}  // namespace minolab::beam
