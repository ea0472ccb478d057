// What an author said of a bot, what we measure, and the verdict.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "experiments/statistics/statistics.hpp"

namespace minolab {

enum class Verdict : std::uint8_t { Holds, Fails, Undecided };

std::string_view name_of(Verdict verdict);

/// The values of a quantity that bear a claim out. They are set from the author's words, never from our result.
struct Expected {
    double low = -Estimate::kOpen;
    double high = Estimate::kOpen;
    /// Whether this is the interval of the author's own estimate, which ours need only meet.
    bool is_estimate = false;

    static Expected at_least(double low) { return {low}; }
    static Expected at_most(double high) { return {.high = high}; }
    static Expected exactly(double figure) { return {figure, figure}; }
    /// A figure that has this relative error of its own.
    static Expected about(double figure, double error) { return {figure * (1 - error), figure * (1 + error), true}; }

    /// It holds if our whole interval lies within the range, and fails if none of it does.
    Verdict judge(const Estimate& measured) const;
};

/// A count, or anything else that has no error.
inline Estimate without_error(double value) { return {value, value, value, 0}; }

struct Claim {
    std::string name;                ///< The claim in a few words.
    std::optional<double> figure{};  ///< The author's, if there is one.
    std::string words{};             ///< What the author said in its place, such as "about even".
    std::string quantity;            ///< What we measure, with its unit.
    Expected expected{};
    Estimate measured;
    std::string note{};     ///< How much was played, and whatever else a reader needs.
    bool is_timed = false;  ///< Whether it rests on the clock, and so will not repeat.
    /// Whether the figure was never checked against its source. Then the claim stays undecided.
    bool is_recalled = false;

    Json json() const;
};

}  // namespace minolab
