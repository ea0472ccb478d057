// The options that endure, survival and sweep share, and the text of what they count.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/survival/survival.hpp"

namespace minolab {

/// --method, and the options of the guided one.
std::vector<Flag> method_flags();
Flag precision_flag(const std::string& help);
Flag keep_deaths_flag();

void configure_guidance(const Arguments& arguments, const Rules& rules, Json& config);
Guidance read_guidance(const Json& config);
Method read_method(const Json& config);
/// From whichever of `lines`, `pieces`, `deaths`, `precision` and `time` the configuration has.
Goal read_goal(const Json& config);
bool has_budget(const Json& config);

/// The counts, rates and histograms of an Endurance's result.
std::string counts_text(const Json& result);
/// One line with lines a death and its interval, or the bound.
std::string lifetime_text(const Json& result);

}  // namespace minolab
