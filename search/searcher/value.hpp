// Values above the leaves are fixed-point integers. One float rounded differently would change a whole game.
#pragma once

#include <cstdint>

#include "search/score/bot_scorer.hpp"
#include "search/searcher/options.hpp"

namespace minolab {

using Value = std::int64_t;
__extension__ using WideValue = __int128;

/// Rounds down, so that adding a move's score before or after taking a mean gives the same value.
template <class Integer>
constexpr Value floor_divide(Integer sum, Integer divisor) {
    return static_cast<Value>(sum / divisor - (sum % divisor < 0 ? 1 : 0));
}

/// In the weights' units: less than the score of any path that stays alive.
inline double default_death(const Scoring& scoring) {
    return static_cast<double>(scoring.below_any_path(kMaxDepth)) / scoring.points_per_unit();
}

/// The same, unless sampling is corrected. A death then scores a little worse than the boards on which random play
/// dies. Any lower, and a death that a sample happens to meet outweighs all that the other pieces say.
double default_death(const BotScorer& scorer, const SearchOptions& options);

class ValueScale {
public:
    ValueScale(const Scoring& scoring, const SearchOptions& options);
    /// For a searcher without terms, whose values count so many to the unit.
    ValueScale(double values_per_unit, Value death) : points_per_unit_(values_per_unit), death_(death) {}

    Value of(Score score) const { return score * per_point_; }
    Value death() const { return death_; }
    double in_weight_units(Value value) const;

    bool blends() const { return blend_ != WideValue{1} << kBlendBits; }
    /// (1 - L) * own + L * searched
    Value blend(Value own, Value searched) const {
        return own + static_cast<Value>((searched - own) * blend_ >> kBlendBits);
    }

private:
    static constexpr int kBlendBits = 52;

    double points_per_unit_;
    Value per_point_ = 1;
    Value death_ = 0;
    WideValue blend_ = WideValue{1} << kBlendBits;
};

}  // namespace minolab
