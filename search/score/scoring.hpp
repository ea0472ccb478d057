// From weights as people write them to the integer terms that kernels add up.
#pragma once

#include <limits>

#include <optional>
#include <string>
#include <vector>

#include "search/score/scorer.hpp"

namespace minolab {

/// Holds when low <= probe <= high, in the feature's own units.
struct ConditionSpec {
    Probe probe;
    double low = 0;
    double high = std::numeric_limits<double>::infinity();
    bool operator==(const ConditionSpec&) const = default;
};

/// The curve whose point i is a * max(i - from, 0)^p + delta, rounded to `decimals` places with halves to even.
struct PowerCurve {
    double a = 0;
    double p = 1;
    double delta = 0;
    int points = 22;
    double from = -1;
    int decimals = 0;

    std::vector<double> tabulate() const;
    bool operator==(const PowerCurve&) const = default;
};

/// Where every condition holds: weight * (probe, or curve[probe]) * times.
struct TermSpec {
    Probe probe;
    double weight = 1;
    std::vector<double> curve{};
    std::optional<Probe> times{};
    std::vector<ConditionSpec> when{};
    /// What the curve was written as, if not as a list. A Scoring tabulates it afresh, so a tuner need change only
    /// this.
    std::optional<PowerCurve> power{};
    /// Terms of one name make one share of the score, and a preset replaces them together.
    std::string name{};

    bool operator==(const TermSpec&) const = default;
};

/// The number that this text stands for, whatever the locale.
double number_in(const std::string& text);

/// To this many places after the point, alike on every machine.
double rounded_to(double value, int decimals);

/// Such as "holes" or "column_height[3]".
std::string name_of(Probe probe);

/// Owns a term table and all that it points to. Weights are exact decimals: they are scaled by the least power of ten
/// that makes them whole or, if a score could then overflow, rounded to the most digits that are safe.
class Scoring {
public:
    /// It leaves room and decimals for another scorer, if there is one.
    Scoring(std::vector<TermSpec> specs, Field field, Moment moment, const ScorerSpec* other = nullptr);
    Scoring(const Scoring&) = delete;
    Scoring& operator=(const Scoring&) = delete;

    const TermTable& term_table() const { return term_table_; }

    /// The terms as they are used, after any rounding, in the order given.
    const std::vector<TermSpec>& specs() const { return scaled_.specs; }
    /// The integer form of each of those.
    const std::vector<Term>& terms() const { return scaled_.terms; }

    bool was_rounded() const { return scaled_.rounded; }
    int decimals() const { return scaled_.decimals; }
    /// Score points in one of the weights' units.
    double points_per_unit() const;

    /// Less than the score of any path of this many moves that stays alive.
    std::int64_t below_any_path(int moves) const;

private:
    struct Scaled {
        std::vector<TermSpec> specs;
        std::vector<Term> terms{};
        std::vector<std::vector<Score>> curves{};
        std::vector<std::vector<Condition>> conditions{};
        int decimals = 0;
        bool rounded = false;
        Score room = 0;  ///< For the other scorer.
    };
    static Scaled scale(std::vector<TermSpec> specs, const Field& field, const ScorerSpec* other);

    Scaled scaled_;
    std::vector<Term> sorted_terms_;
    TermTable term_table_;
};

}  // namespace minolab
