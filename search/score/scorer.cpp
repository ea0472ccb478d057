#include "search/score/scorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "search/base/error.hpp"

namespace minolab {
namespace {

class FunctionScorer final : public Scorer {
public:
    using Function = std::function<void(const Field&, std::span<const Board>, std::span<double>)>;
    static constexpr double kLargest = 50'000;

    FunctionScorer(Function function, const Kernels& kernels, const TermTable& term_table, double points_per_unit)
        : function_(std::move(function)),
          kernels_(kernels),
          term_table_(term_table),
          points_per_unit_(points_per_unit) {}

    void add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const override {
        if (batch.parents.empty()) return;
        buffers.numbers.assign(batch.parents.size(), 0);
        function_(term_table_.field(), buffers.build(kernels_, term_table_, batch), buffers.numbers);
        for (const double number : buffers.numbers) {
            if (!(std::abs(number) <= kLargest)) {
                throw InputError(fmt::format("an evaluator gave a board the score {0}; keep scores from -{1} to {1}",
                                             number, kLargest));
            }
            *scores++ += static_cast<Score>(std::lround(number * points_per_unit_));
        }
    }

private:
    Function function_;
    const Kernels& kernels_;
    const TermTable& term_table_;
    double points_per_unit_;
};

}  // namespace

std::span<const Board> ScoreBuffers::build(const Kernels& kernels, const TermTable& term_table,
                                           const ScoreBatch& batch) {
    boards.assign(batch.parents.size(), {});
    scores.resize(boards.size());
    if (batch.moves != nullptr) {
        kernels.place(term_table, batch.parents, batch.moves, boards.data(), scores.data());
    } else {
        std::ranges::transform(batch.parents, boards.begin(), [](const Board* board) { return *board; });
    }
    return boards;
}

void TermScorer::add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const {
    buffers.scores.resize(batch.parents.size());
    if (batch.facts != nullptr) {
        kernels_.score_with_facts(term_table_, terms_, batch.parents, batch.moves, batch.facts, buffers.scores.data());
    } else {
        kernels_.score(term_table_, terms_, batch.parents, batch.moves, buffers.scores.data());
    }
    for (const Score score : buffers.scores) *scores++ += score;
}

ScorerSpec function_scorer(FunctionScorer::Function function) {
    return {"evaluator", FunctionScorer::kLargest, 4,
            [function = std::move(function)](const Kernels& kernels, const TermTable& table, double points_per_unit) {
                return std::make_unique<FunctionScorer>(function, kernels, table, points_per_unit);
            }};
}

}  // namespace minolab
