#include "search/expectimax/searcher.hpp"

#include <algorithm>

#include "search/expectimax/greedy.hpp"

namespace minolab {

ExpectimaxSearcher::ExpectimaxSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host)
    : rules_(rules),
      options_(spec.search),
      host_(host),
      scorer_(spec.scorer(rules, isa)),
      search_(scorer_, rules, options_),
      wins_(scorer_.kernels(), rules, options_) {}

void ExpectimaxSearcher::choose(PositionList positions, std::span<Decision> decisions) const {
    if (options_.move_seconds) {
        for (std::size_t i = 0; i < positions.size(); ++i) decisions[i] = analyse(*positions[i]).decision();
    } else if (options_.calm_height) {
        choose_by_height(positions, decisions);
    } else {
        choose_in_full(positions, decisions);
    }
    if (!positions.empty() && positions[0]->match != nullptr) wins_.improve(positions, decisions);
    host_.throw_if_cancelled();
}

bool ExpectimaxSearcher::is_greedy_at(int depth) const {
    return depth == 1 && options_.ties == Ties::Generation && scorer_.other() == nullptr;
}

const TermTable* ExpectimaxSearcher::greedy_terms() const {
    return is_greedy_at(options_.depth) && search_.context().is_classic() ? &scorer_.scoring().term_table() : nullptr;
}

void ExpectimaxSearcher::choose_in_full(PositionList positions, std::span<Decision> decisions) const {
    if (options_.nodes) return choose_within_nodes(positions, *options_.nodes, decisions);
    choose_at_depth(positions, options_.depth, decisions);
}

void ExpectimaxSearcher::choose_by_height(PositionList positions, std::span<Decision> decisions) const {
    const auto is_calm = [&](const Position* position) { return options_.is_calm(position->board); };
    if (std::ranges::all_of(positions, is_calm)) return choose_at_depth(positions, 1, decisions);
    for (const bool calm : {true, false}) {
        std::vector<const Position*> alike;
        std::ranges::copy_if(positions, std::back_inserter(alike), [&](auto* one) { return is_calm(one) == calm; });
        if (alike.empty()) continue;
        std::vector<Decision> made(alike.size());
        calm ? choose_at_depth(alike, 1, made) : choose_in_full(alike, made);
        for (std::size_t i = 0, next = 0; i < positions.size(); ++i) {
            if (is_calm(positions[i]) == calm) decisions[i] = made[next++];
        }
    }
}

void ExpectimaxSearcher::choose_at_depth(PositionList positions, int depth, std::span<Decision> decisions) const {
    const auto is_classic = [&](const Position* position) {
        return search_.context().is_classic(std::array{&position->board}, 0);
    };
    if (is_greedy_at(depth) && (search_.context().is_classic() || std::ranges::all_of(positions, is_classic))) {
        return choose_greedily(scorer_.kernels(), scorer_.scoring().term_table(), positions, decisions);
    }
    SearchResult lone;
    std::vector<SearchResult> many(positions.size() == 1 ? 0 : positions.size());
    const std::span<SearchResult> results = positions.size() == 1 ? std::span(&lone, 1) : many;
    Budget budget(host_.cancel);
    search_.search(positions, depth, budget, results);
    for (std::size_t i = 0; const SearchResult& result : results) {
        decisions[i++].set(result.best.move, result.best.flags, result.evaluations, result.spared);
    }
}

/// Gives each position the move that `analyse` would, but searches them together at the depths that are sure to fit.
void ExpectimaxSearcher::choose_within_nodes(PositionList positions, std::uint64_t nodes,
                                             std::span<Decision> decisions) const {
    choose_at_depth(positions, 1, decisions);
    std::vector<std::uint64_t> last_cost(positions.size());
    std::ranges::transform(decisions, last_cost.begin(), &Decision::evaluations);
    const auto accept = [&](std::size_t i, Decision deeper) {
        last_cost[i] = deeper.evaluations;
        decisions[i].set(deeper.move, deeper.flags, decisions[i].evaluations + deeper.evaluations,
                         decisions[i].spared + deeper.spared);
    };

    for (int depth = 2; depth <= options_.depth; ++depth) {
        std::vector<std::size_t> sure;
        std::vector<const Position*> sure_positions;
        for (std::size_t i = 0; i < positions.size(); ++i) {
            // A deeper tree holds the whole of the last one. A last cost of 0 marks a position that is settled.
            if (last_cost[i] == 0 || decisions[i].evaluations + last_cost[i] > nodes) continue;
            const std::uint64_t left = nodes - decisions[i].evaluations;
            const int known = positions[i]->pieces.size();
            if (largest_tree(options_, depth, rules_, known).evaluations <= static_cast<double>(left)) {
                sure.push_back(i);
                sure_positions.push_back(positions[i]);
                continue;
            }
            Budget budget(host_.cancel, left);
            SearchResult result;
            search_.search(positions.subspan(i, 1), depth, budget, {&result, 1});
            accept(i, budget.is_exhausted() ? Decision{decisions[i].move, 0, decisions[i].flags}
                                            : Decision{result.best.move, result.evaluations, result.best.flags,
                                                       Loss::None, result.spared});
        }
        if (sure.empty()) continue;
        std::vector<Decision> deeper(sure.size());
        choose_at_depth(sure_positions, depth, deeper);
        for (std::size_t i = 0; i < sure.size(); ++i) accept(sure[i], deeper[i]);
    }
}

Analysis ExpectimaxSearcher::deepen(const Position& position, const OnDepth& on_depth) const {
    std::optional<Clock::time_point> deadline;
    if (options_.move_seconds) deadline = seconds_from_now(position.seconds_within_bank(*options_.move_seconds));
    const std::array positions = {&position};
    Analysis analysis;
    for (int depth = 1; depth <= options_.depth_on(position.board); ++depth) {
        std::optional<std::uint64_t> left = options_.nodes;
        if (left) *left -= std::min(*left, analysis.evaluations);
        // The first depth is always finished, so that there is a move.
        Budget budget = depth == 1 ? Budget() : Budget(host_.cancel, left, deadline);
        SearchResult result;
        std::vector<RatedMove> candidates;
        search_.search(positions, depth, budget, {&result, 1}, &candidates);
        if (budget.is_exhausted()) break;
        analysis = {.depth = depth,
                    .best = result.best,
                    .candidates = std::move(candidates),
                    .evaluations = analysis.evaluations + result.evaluations,
                    .spared = analysis.spared + result.spared};
        if (on_depth) on_depth(analysis);
    }
    return analysis;
}

}  // namespace minolab
