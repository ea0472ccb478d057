#include "search/beam/searcher.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <limits>

#include "search/base/parallel.hpp"

namespace minolab::beam {
namespace {

constexpr std::int64_t kNoPath = std::numeric_limits<std::int64_t>::min();

/// For each first move, the score of the best path that begins with it.
std::vector<std::int64_t> best_paths(const Frontier& frontier) {
    std::vector<std::int64_t> best(frontier.first_steps().size(), kNoPath);
    for (const Step& step : frontier.steps()) best[step.first] = std::max(best[step.first], step.score);
    return best;
}

}  // namespace

TreeSize expected_size(const SearchOptions& options, int depth, const Rules& rules, int /*known*/) {
    const double branching = expected_tree(options, 1, rules, 1).evaluations;
    const double width = options.has_budget() ? kWidest : options.beam_width.value_or(kDefaultWidth);
    TreeSize size;
    for (int ply = 0; ply < depth; ++ply) {
        size.leaves = branching * std::min(ply == 0 ? 1 : size.leaves, width);
        size.evaluations += size.leaves;
    }
    return size;
}

/// One search of one position, at the options' width or within a number of evaluations.
class FrontierSearcher::Pass {
public:
    Pass(const FrontierSearcher& owner, const Position& root, std::optional<std::uint64_t> nodes, Budget& budget)
        : owner_(owner),
          rules_(owner.context_.rules),
          root_(root),
          depth_(owner.options_.depth_on(root.board)),
          nodes_(nodes),
          budget_(budget) {}

    Analysis run(const OnDepth& on_depth) {
        std::vector<Piece> queue(root_.pieces.size());
        for (int i = 0; i < root_.pieces.size(); ++i) queue[i] = root_.pieces[i];
        // A first hold uses up a piece.
        const int known = std::clamp(root_.pieces.size() - (rules_.hold && !root_.held ? 1 : 0), 1, depth_);

        // The first ply is always finished, so that there is a move.
        Frontier frontier(owner_.tools_, root_);
        Budget unlimited;
        if (!frontier.expand(queue, kKeepAll, UINT64_MAX, unlimited))
            return report({1, {{}, owner_.scale_.death()}, {}}, on_depth);
        Share share{owner_.options_.beam_width.value_or(kDefaultWidth), nodes_};
        share.spend(frontier);
        for (bool goes_on = true; goes_on && frontier.plies() < known;) {
            if (on_depth) report(read(frontier, best_paths(frontier), 1, share.work), on_depth);
            goes_on = advance(frontier, queue, share);
        }
        if (frontier.plies() == known && known < depth_) {
            if (on_depth) report(read(frontier, best_paths(frontier), 1, share.work), on_depth);
            if (std::optional<Analysis> deeper = guess_on(frontier, queue, share)) return report(*deeper, on_depth);
        }
        Analysis analysis = read(frontier, best_paths(frontier), 1, share.work);
        if (frontier.plies() < known && !nodes_ && !budget_.is_exhausted())
            analysis.stopped = "every plan in the beam loses";
        return frontier.plies() == depth_ ? report(analysis, on_depth) : analysis;
    }

private:
    /// What a frontier may spend, and has.
    struct Share {
        int width;
        std::optional<std::uint64_t> nodes;
        Frontier::Work work{};

        std::uint64_t left() const { return nodes ? *nodes - std::min(*nodes, work.evaluations) : UINT64_MAX; }
        void add(Frontier::Work more) { work = {work.evaluations + more.evaluations, work.spared + more.spared}; }
        void spend(Frontier& frontier) { add(frontier.take_work()); }
    };

    static Analysis report(const Analysis& analysis, const OnDepth& on_depth) {
        if (on_depth) on_depth(analysis);
        return analysis;
    }

    /// Evaluations are shared evenly among the plies that are left.
    int width_for(const Frontier& frontier, const Share& share) const {
        if (!share.nodes) return share.width;
        const double states = static_cast<double>(share.left()) / (depth_ - frontier.plies()) / frontier.branching();
        return static_cast<int>(std::clamp<double>(states, 1, kWidest));
    }

    bool advance(Frontier& frontier, Queue queue, Share& share) const {
        // Nearly all of the next frontier comes from the best few steps of each state, and a limit keeps it varied.
        constexpr int kFewestKept = 5;
        const int width = width_for(frontier, share);
        frontier.narrow(queue, width);
        const bool is_last = frontier.plies() + 1 == depth_;
        const int keep = is_last ? 1 : std::clamp(3 * width / frontier.size(), kFewestKept, kKeepAll);
        const bool has_steps = frontier.expand(queue, keep, share.left(), budget_);
        share.spend(frontier);
        return has_steps;
    }

    /// The queue with pieces that could follow it. The guesses take turns at the first, where the odds allow.
    std::vector<Piece> guess(std::vector<Piece> queue, int number) const {
        const Seed of_move{root_.samples.output(root_.move_number)};
        Bag bag = root_.bag;
        for (std::uint64_t drawn = 0; std::ssize(queue) <= depth_; ++drawn) {
            const std::uint64_t random = drawn == 0 && rules_.odds.is_uniform()
                                             ? (of_move.output(1) >> 1U) + number
                                             : of_move.stream(number + 2).output(drawn + 1);
            if (rules_.bag_copies > 0) bag = bag.refilled(rules_.bag_copies);
            queue.push_back(rules_.bag_copies > 0 ? bag.draw(random) : rules_.odds.deal(random));
            if (rules_.bag_copies > 0) bag = bag.without(queue.back());
        }
        return queue;
    }

    /// Each guess gets a part of the beam. A first move is worth the mean of its best paths; where it has none left, it
    /// is taken to be as bad as the worst that is.
    std::optional<Analysis> guess_on(const Frontier& frontier, const std::vector<Piece>& queue, Share& share) const {
        const int guesses = owner_.options_.samples_at(0);
        const Share part{std::max(share.width / guesses, 1),
                         share.nodes ? std::optional(share.left() / guesses) : std::nullopt};
        std::vector<Share> parts(guesses, part);
        std::vector<std::vector<std::int64_t>> found(guesses);
        for_each_in_parallel(guesses, [&](std::size_t number) {
            const std::vector<Piece> longer = guess(queue, static_cast<int>(number));
            Frontier own = frontier;
            while (own.plies() < depth_) {
                if (!advance(own, longer, parts[number])) return;
            }
            found[number] = best_paths(own);
            std::ranges::replace(found[number], kNoPath, own.steps().back().score);
        });
        for (const Share& spent : parts) share.add(spent.work);
        std::erase(found, std::vector<std::int64_t>{});
        if (found.empty() || budget_.is_exhausted()) return std::nullopt;

        std::vector<std::int64_t> sums = best_paths(frontier);
        for (std::size_t first = 0; first < sums.size(); ++first) {
            if (sums[first] == kNoPath) continue;
            sums[first] = 0;
            for (const std::vector<std::int64_t>& best : found) sums[first] += best[first];
        }
        Analysis analysis = read(frontier, sums, static_cast<int>(found.size()), share.work);
        analysis.depth = depth_;
        return analysis;
    }

    /// Of equal values, the first move with the best path through the known pieces comes first.
    Analysis read(const Frontier& frontier, std::vector<std::int64_t> sums, int count, Frontier::Work work) const {
        std::vector<std::pair<Value, const Step*>> ranked;
        for (const Step& step : frontier.steps()) {
            const std::int64_t sum = std::exchange(sums[step.first], kNoPath);
            if (sum != kNoPath) ranked.emplace_back(floor_divide<Value>(sum * owner_.scale_.of(1), count), &step);
        }
        std::ranges::stable_sort(ranked, std::greater{}, [](const auto& one) { return one.first; });
        Analysis analysis{.depth = frontier.plies(),
                          .best = {},
                          .candidates = {},
                          .evaluations = work.evaluations,
                          .spared = work.spared};
        const auto rated = [](const Step& step, Value value) {
            return RatedMove{step.move, value, step.flags, step.is_drop};
        };
        for (const auto& [value, step] : ranked)
            analysis.candidates.push_back(rated(frontier.first_steps()[step->first], value));
        analysis.best = analysis.candidates.front();
        for (const Step& step : frontier.path_to(*ranked.front().second))
            analysis.line.push_back(rated(step, analysis.best.value));
        return analysis;
    }

    const FrontierSearcher& owner_;
    const Rules& rules_;
    const Position& root_;
    int depth_;
    std::optional<std::uint64_t> nodes_;
    Budget& budget_;
};

FrontierSearcher::FrontierSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host)
    : options_(spec.search),
      host_(host),
      scorer_(spec.scorer(rules, isa)),
      scale_(scorer_.scoring(), options_),
      context_(scorer_, rules, options_.scope()),
      tools_{context_},
      wins_(scorer_.kernels(), rules, options_) {}

void FrontierSearcher::choose(PositionList positions, std::span<Decision> decisions) const {
    const auto decide = [&](std::size_t i) { decisions[i] = analyse(*positions[i]).decision(); };
    if (options_.move_seconds) {
        for (std::size_t i = 0; i < positions.size(); ++i) decide(i);  // each has all the threads for its time
    } else {
        tbb::this_task_arena::isolate([&] { for_each_in_parallel(positions.size(), decide); });
    }
    if (!positions.empty() && positions[0]->match != nullptr) wins_.improve(positions, decisions);
    host_.throw_if_cancelled();
}

Analysis FrontierSearcher::deepen(const Position& position, const OnDepth& on_depth) const {
    // Isolated, a thread that waits for its parts cannot take up someone else's long task meanwhile.
    return tbb::this_task_arena::isolate([&] {
        if (options_.move_seconds) return widen_in_time(position, on_depth);
        Budget budget(host_.cancel);
        return Pass(*this, position, options_.nodes, budget).run(on_depth);
    });
}

/// Narrow passes show how fast it goes, and so how wide the next can be.
Analysis FrontierSearcher::widen_in_time(const Position& position, const OnDepth& on_depth) const {
    constexpr double kFirstNodes = 2000;
    constexpr double kFastestGrowth = 12;
    constexpr double kUsedPart = 0.85;
    const double most_nodes = std::min(static_cast<double>(options_.nodes.value_or(UINT64_MAX)),
                                       expected_size(options_, options_.depth, context_.rules, 1).evaluations);
    const Clock::time_point deadline = seconds_from_now(position.seconds_within_bank(*options_.move_seconds));
    Analysis analysis;
    for (double nodes = std::min(kFirstNodes, most_nodes);;) {
        const Clock::time_point started = Clock::now();
        const bool is_first = analysis.depth == 0;
        Budget budget(host_.cancel, {}, deadline);
        Analysis wider =
            Pass(*this, position, static_cast<std::uint64_t>(nodes), budget).run(is_first ? on_depth : OnDepth{});
        if (!is_first && budget.is_exhausted()) return analysis;
        wider.evaluations += analysis.evaluations;
        wider.spared += analysis.spared;
        analysis = std::move(wider);
        if (!is_first && on_depth) on_depth(analysis);

        const double growth = std::min({kFastestGrowth, kUsedPart * -seconds_since(deadline) / seconds_since(started),
                                        (most_nodes - static_cast<double>(analysis.evaluations)) / nodes});
        if (growth < 1.25 || !analysis.best.exists()) return analysis;
        nodes *= growth;
    }
}

}  // namespace minolab::beam
