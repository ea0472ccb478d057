// A scorer is anything that scores a batch of boards in integers. A bot's terms are one kind; a bot may have another
// beside them, such as a function from a user of the library.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/kernels.hpp"

namespace minolab {

/// The boards that moves[i] leave of parents[i] or, with no moves, the parents as they stand.
struct ScoreBatch {
    BoardList parents;
    const Move* moves = nullptr;
    const Facts* facts = nullptr;  ///< One for each board. Without them the facts are 0.
};

/// Room for a scorer to work in. Its caller keeps one for each thread, so that a warm search allocates nothing.
struct ScoreBuffers {
    std::vector<Board> boards;
    std::vector<Score> scores;
    std::vector<double> numbers;

    /// Makes the batch's boards, with their full rows gone, in `boards`. It uses `scores`.
    std::span<const Board> build(const Kernels& kernels, const TermTable& term_table, const ScoreBatch& batch);
};

class Scorer {
public:
    virtual ~Scorer() = default;

    /// Adds each board's score to its entry of `scores`. Several threads may call it at once.
    virtual void add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const = 0;
};

/// Some of a table's terms. It holds views.
class TermScorer final : public Scorer {
public:
    TermScorer(const Kernels& kernels, const TermTable& term_table, std::span<const Term> terms)
        : kernels_(kernels), term_table_(term_table), terms_(terms) {}

    void add_scores(const ScoreBatch& batch, ScoreBuffers& buffers, Score* scores) const override;

private:
    const Kernels& kernels_;
    const TermTable& term_table_;
    std::span<const Term> terms_;
};

/// A scorer of boards that is not made of terms, before it knows its field. It is given no facts under a search. Its
/// scores are added to those of the terms, so the two must agree on what a point is worth.
struct ScorerSpec {
    std::string name;  ///< Of its share of a score.
    double largest;    ///< What no score passes either way, in the weights' units.
    int decimals;      ///< The places after the point that it would like.
    /// The kernels and the table outlive what it makes.
    std::function<std::unique_ptr<Scorer>(const Kernels&, const TermTable&, double points_per_unit)> make;
};

/// The scorer of a function that scores boards in the weights' units. A score out of range is an InputError.
ScorerSpec function_scorer(std::function<void(const Field&, std::span<const Board>, std::span<double>)> function);

}  // namespace minolab
