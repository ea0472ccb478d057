#include "search/focused/searcher.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "search/base/error.hpp"
#include "search/base/parallel.hpp"
#include "search/base/pool.hpp"
#include "search/moves/search_context.hpp"

namespace minolab::focused {
namespace {

/// Enough trees to fill the lanes, and few enough to stay in the cache.
std::size_t trees_at_once(const SearchOptions& options, const Rules& rules) {
    constexpr double kEvaluationsAGrove = 12'000;
    if (options.move_seconds) return 1;
    if (options.depth == 1) return kBatchBoards;
    const double each = expected_size(options, options.depth, rules, rules.preview + 1).evaluations;
    return static_cast<std::size_t>(std::clamp(kEvaluationsAGrove / each, 1.0, 128.0));
}

}  // namespace

TreeSize expected_size(const SearchOptions& options, int depth, const Rules& rules, int /*known*/) {
    constexpr int kUsualDrops = 23;
    const auto drops_at = [&](int ply) {
        return std::min(options.width_at(ply) * (rules.preview > 0 ? 2 : 1), kUsualDrops);
    };
    double evaluations = drops_at(0) + 10.0 * (depth - 1) * drops_at(1);
    if (options.nodes && depth == options.depth && depth > 1) evaluations = static_cast<double>(*options.nodes);
    return {evaluations, evaluations};
}

void require_drops(const Rules& rules, MoveScope scope, const TermTable& terms, std::string_view what) {
    if (SearchContext(kernels_for(Isa::Scalar), terms, rules, scope).is_classic()) return;
    const char* const cause = rules.hold                     ? "a hold"
                              : scope.plies_under(rules) > 0 ? "tucks and spins"
                              : rules.solid_row_every > 0    ? "solid rows"
                              : !terms.fact_terms().empty()  ? "terms on the game's counters"
                                                             : "pieces that spawn in the field, or rows sent to it";
    throw InputError(fmt::format("{} is for the classic game of straight drops, and this has {}", what, cause));
}

class FocusedSearcher::GrovePool : public Pool<Grove> {};

FocusedSearcher::FocusedSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host)
    : host_(host),
      scoring_(spec.scoring(rules)),
      plan_{spec.search,
            rules,
            spec.nets.for_game(rules).net,
            kernels_for(isa),
            scoring_.term_table(),
            kNat / (spec.nets.for_game(rules).weight * scoring_.points_per_unit())},
      positions_at_once_(trees_at_once(spec.search, rules)),
      pool_(std::make_unique<GrovePool>()) {
    try {
        require_drops(rules, spec.search.scope(), plan_.terms, "--search focused");
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}; give --search expectimax", error.what()));
    }
}

FocusedSearcher::~FocusedSearcher() = default;

Budget FocusedSearcher::clock_for(const Position& position) const {
    const std::optional<double> seconds = plan_.options.move_seconds;
    if (!seconds) return Budget(host_.cancel);
    return Budget(host_.cancel, {}, seconds_from_now(position.seconds_within_bank(*seconds)));
}

void FocusedSearcher::choose(PositionList positions, std::span<Decision> decisions) const {
    const auto choose_part = [&](std::size_t part) {
        const std::size_t first = part * positions_at_once_;
        const PositionList some = positions.subspan(first, std::min(positions_at_once_, positions.size() - first));
        const GrovePool::Loan grove(*pool_, plan_);
        if (plan_.options.depth == 1) return grove->choose_greedily(some, decisions.subspan(first));
        Budget clock = clock_for(*some[0]);
        clock.spend(0);
        grove->search(some, clock);
        for (std::size_t i = 0; i < some.size(); ++i)
            decisions[first + i].set(grove->tree(i).best().move, {}, grove->tree(i).evaluations());
    };
    const std::size_t parts = (positions.size() + positions_at_once_ - 1) / positions_at_once_;
    // Isolated, a thread that waits for its parts cannot take up someone else's long task meanwhile.
    tbb::this_task_arena::isolate([&] {
        if (!plan_.options.move_seconds) return for_each_in_parallel(parts, std::cref(choose_part));
        for (std::size_t part = 0; part < parts; ++part) choose_part(part);  // each has all the threads for its time
    });
    host_.throw_if_cancelled();
}

Analysis FocusedSearcher::deepen(const Position& position, const OnDepth& on_depth) const {
    const GrovePool::Loan grove(*pool_, plan_);
    Budget clock = clock_for(position);
    Analysis analysis;
    const auto report = [&](int depth) {
        if (depth > 1 && clock.is_cancelled()) return;
        const Tree& tree = grove->tree(0);
        analysis = {depth, tree.best(), tree.candidates(), tree.evaluations()};
        analysis.line = tree.line();
        if (grove->is_full(0)) analysis.stopped = "its tree is as large as one may be";
        if (on_depth) on_depth(analysis);
    };
    tbb::this_task_arena::isolate([&] { grove->search(std::array{&position}, clock, report); });
    return analysis;
}

}  // namespace minolab::focused
