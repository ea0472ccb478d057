// A preset is other weights for some boards. Kernels know only terms, so it is turned into terms with conditions.
#pragma once

#include "search/score/scoring.hpp"

namespace minolab {

/// Wherever every condition holds, `replacements` stand in for all the terms that have one of their names. A term
/// without a name goes by its feature's. A replaced term stays, and gains a conditional twin that cancels it: so the
/// usual case keeps its plain, fast form.
void apply_preset(std::vector<TermSpec>& terms, const std::vector<ConditionSpec>& when,
                  std::vector<TermSpec> replacements);

/// The term's name or, failing that, its feature's.
std::string preset_key(const TermSpec& term);

/// To 14 significant digits, so that the sum or quotient of short decimals is a short decimal again.
double tidied(double weight);

}  // namespace minolab
