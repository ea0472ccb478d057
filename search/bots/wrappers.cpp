#include "search/bots/wrappers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/base/error.hpp"
#include "search/bots/move_map.hpp"

namespace minolab {
namespace {

auto rating_of(const std::vector<RatedMove>& candidates, Placement placement, Use use) {
    return std::ranges::find_if(candidates, [&](const RatedMove& one) {
        return one.move == placement.move && one.flags == MoveFlags{placement.spin, use};
    });
}

class Resigning final : public SearcherWrapper {
public:
    using SearcherWrapper::SearcherWrapper;

    void choose(PositionList /*positions*/, std::span<Decision> decisions) const override {
        std::ranges::fill(decisions, Decision{.move = {}, .loss = Loss::Resigned});
    }

private:
    Analysis deepen(const Position& /*position*/, const OnDepth& on_depth) const override {
        Analysis analysis{1, {{}, scale().death()}, {}};
        if (on_depth) on_depth(analysis);
        return analysis;
    }
};

class Lagging final : public SearcherWrapper {
public:
    Lagging(std::unique_ptr<Searcher> inner, Rules rules, int lag, const CancelFlag* cancel)
        : SearcherWrapper(std::move(inner)), rules_(std::move(rules)), lag_(lag), cancel_(cancel) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const Analysis analysis = analyse(*positions[i]);
            if (Budget(cancel_).is_cancelled()) throw Cancelled();
            decisions[i] = {analysis.best.move, analysis.evaluations, analysis.best.flags};
        }
    }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override {
        Analysis analysis = inner().analyse(position, on_depth);
        const Use use = analysis.best.flags.use;
        const std::optional<TimedPiece> piece = piece_in_play(rules_, position, use);
        if (!analysis.best.move.exists() || analysis.candidates.empty() || !piece) return analysis;

        const Fitness one_ply = one_ply_fitness(kernels(), scoring(), rules_, position);
        const Placement landed = fly(*piece, lag_, analysed_fitness(*this, rules_, position, analysis, use)).placement;
        if (const auto found = rating_of(analysis.candidates, landed, use); found != analysis.candidates.end()) {
            analysis.best = *found;
        } else if (const double score = one_ply(landed); score != kLosingFitness) {
            const auto points = static_cast<Score>(std::llround(score * scoring().points_per_unit()));
            analysis.best = {landed.move, scale().of(points), {landed.spin, use}};
        } else {
            analysis.best = {{}, scale().death()};
        }
        return analysis;
    }

    Rules rules_;
    int lag_;
    const CancelFlag* cancel_;
};

}  // namespace

Fitness analysed_fitness(const Searcher& searcher, const Rules& rules, const Position& position,
                         const Analysis& analysis, Use use) {
    const ValueScale& scale = searcher.scale();
    const Fitness one_ply = one_ply_fitness(searcher.kernels(), searcher.scoring(), rules, position);
    const double last_rated = analysis.candidates.empty() ? 0 : scale.in_weight_units(analysis.candidates.back().value);
    const double above_any_score = 0x1p32 / searcher.scoring().points_per_unit();
    return [=, &scale, candidates = analysis.candidates](Placement placement) {
        const auto found = rating_of(candidates, placement, use);
        return found != candidates.end() ? scale.in_weight_units(found->value)
                                         : one_ply(placement) - above_any_score + last_rated;
    };
}

std::unique_ptr<Searcher> resigning(std::unique_ptr<Searcher> inner) {
    return std::make_unique<Resigning>(std::move(inner));
}

std::unique_ptr<Searcher> lagging(std::unique_ptr<Searcher> inner, const Rules& rules, int lag,
                                  const CancelFlag* cancel) {
    return std::make_unique<Lagging>(std::move(inner), rules, lag, cancel);
}

}  // namespace minolab
