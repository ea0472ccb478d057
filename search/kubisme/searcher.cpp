#include "search/kubisme/searcher.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "search/base/parallel.hpp"
#include "search/moves/landing_list.hpp"

namespace minolab::kubisme {
namespace {

/// This many take a gibibyte. Only the leaves of the last pass, which are not stored, may go beyond it.
constexpr std::uint64_t kMostNodes = std::uint64_t{1} << 26U;

constexpr std::string_view kTreeIsFull =
    "Kubisme's tree was full, at 67 million nodes; narrow --widths or --samples to go deeper";
constexpr std::string_view kOutOfPasses = "Kubisme's search has no more than 10 plies";

Worths worths_of(const Scoring& scoring, const ValueScale& scale) {
    const auto is_even = [](Score score) { return score % 2 == 0; };
    const bool all_even = std::ranges::all_of(scoring.terms(), [&](const Term& term) {
        return is_even(term.weight) && std::ranges::all_of(term.curve, is_even);
    });
    // A win is a million units, unless that would not be above every score or would not fit a value.
    const double unit = scoring.points_per_unit();
    const std::int64_t loss = scale.death() / scale.of(1);
    return {.unit = std::llround(std::clamp(unit, 1.0, 0x1p26)),
            .grain = all_even ? 2 : 1,
            .loss = loss,
            .win = std::max<std::int64_t>(-loss, std::llround(std::min(1e6 * unit, 0x1p38)))};
}

/// The spin that the rules will give. Kubisme's path to a drop is the drop itself, which spins only if it must.
Spin spin_of(const Node& child, bool is_meant, std::span<const Landing> legal) {
    std::optional<Spin> spin;
    for (const Landing& landing : legal) {
        if (landing.move != child.move) continue;
        if (!spin || (is_meant && !child.is_drop ? landing.spin > *spin : landing.spin < *spin)) spin = landing.spin;
    }
    return spin.value_or(Spin::None);
}

}  // namespace

TimeLimits TimeLimits::of(double move_seconds, std::optional<double> bank_seconds) {
    const double hard = bank_seconds ? std::min(*bank_seconds / 3, move_seconds) : move_seconds;
    return {std::min(move_seconds * 500 / 1200, 0.75 * hard), hard};
}

BeamSearcher::BeamSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host)
    : options_(spec.search),
      host_(host),
      scorer_(spec.scorer(rules, isa)),
      scale_(scorer_.scoring(), options_),
      context_(scorer_, rules, options_.scope()),
      worths_(worths_of(scorer_.scoring(), scale_)) {}

void BeamSearcher::choose(PositionList positions, std::span<Decision> decisions) const {
    const auto decide = [&](std::size_t i) {
        const Analysis analysis = analyse(*positions[i]);
        decisions[i] = analysis.decision();
        if (analysis.stopped == kTreeIsFull || analysis.stopped == kOutOfPasses) host_.warn(analysis.stopped);
    };
    tbb::this_task_arena::isolate([&] { for_each_in_parallel(positions.size(), decide); });
    host_.throw_if_cancelled();
}

Analysis BeamSearcher::deepen(const Position& position, const OnDepth& on_depth) const {
    const Clock::time_point started = Clock::now();
    std::optional<TimeLimits> limits;
    std::optional<Clock::time_point> deadline;
    if (options_.move_seconds) {
        std::optional<double> bank = position.match != nullptr ? position.match->time_bank : std::nullopt;
        if (bank) *bank /= 1000;
        limits = TimeLimits::of(*options_.move_seconds, bank);
        deadline = seconds_from_now(limits->hard);
    }

    LandingList landings;
    const std::span<const Landing> legal = landings.find(
        context_.kernels,
        context_.reach_table(position.pieces[0], position.counters.solid_rows, position.counters.orientation()),
        std::array{&position.board}, {context_.query_at(0).drops_only});
    Tree tree(context_, options_, worths_, position, legal);
    const int depth = options_.depth_on(position.board);
    const int last_pass = std::min(depth, kMostPasses);

    Analysis analysis;
    for (int pass = 1; pass <= last_pass; ++pass) {
        if (pass > 2 && limits && seconds_since(started) >= limits->soft) break;
        const std::uint64_t most_nodes =
            std::min(options_.nodes.value_or(UINT64_MAX), pass == last_pass ? UINT64_MAX : kMostNodes);
        // The first pass is always finished, so that there is a move.
        Budget budget =
            pass == 1 ? Budget() : Budget(host_.cancel, most_nodes - std::min(most_nodes, tree.nodes()), deadline);
        tree.deepen(pass, pass == last_pass, budget);
        if (most_nodes == kMostNodes && tree.nodes() > most_nodes) analysis.stopped = kTreeIsFull;
        if (pass > 1 && (budget.is_cancelled() || tree.nodes() > most_nodes)) break;

        analysis = read(tree, position, legal);
        analysis.depth = pass;
        analysis.is_whole = !budget.is_exhausted();
        if (on_depth) on_depth(analysis);
        if (pass == kMostPasses && pass < depth) analysis.stopped = kOutOfPasses;
        if (pass <= Forecast::kSeenPlies && tree.score() == worths_.win_in(pass))
            analysis.stopped = "it has found a win";
        if (!analysis.is_whole || !analysis.stopped.empty()) break;
    }
    return analysis;
}

Analysis BeamSearcher::read(const Tree& tree, const Position& position, std::span<const Landing> legal) const {
    Analysis analysis;
    for (const Node& child : tree.root_children()) {
        // The path search and the drops can both give a placement.
        if (std::ranges::count(analysis.candidates, child.move, &RatedMove::move) > 0) continue;
        MoveFlags flags{.use = Use::Skip};
        if (child.move.exists()) {
            flags = {spin_of(child, looks_like_t_spin(context_.rules, position.board, child.move), legal)};
        }
        analysis.candidates.push_back({child.move, child.score * scale_.of(1), flags, child.is_drop});
    }
    if (options_.ties == Ties::Scan) {
        std::ranges::sort(analysis.candidates,
                          [](const RatedMove& a, const RatedMove& b) { return a.is_better_than(b, Ties::Scan); });
    }
    analysis.best =
        analysis.candidates.empty() ? RatedMove{.move = {}, .value = scale_.death()} : analysis.candidates.front();
    analysis.evaluations = tree.nodes();
    return analysis;
}

}  // namespace minolab::kubisme
