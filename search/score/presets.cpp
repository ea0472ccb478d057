#include "search/score/presets.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace minolab {
namespace {

/// Joins it to a term that differs only in its weight, if there is one.
void add_or_merge(std::vector<TermSpec>& terms, const TermSpec& added) {
    const auto like = std::ranges::find_if(terms, [&](TermSpec term) {
        term.weight = added.weight;
        return term == added;
    });
    if (like == terms.end()) return terms.push_back(added);
    like->weight = tidied(like->weight + added.weight);
    if (like->weight == 0) terms.erase(like);
}

}  // namespace

std::string preset_key(const TermSpec& term) { return term.name.empty() ? name_of(term.probe) : term.name; }

double tidied(double weight) { return number_in(fmt::format("{:.13e}", weight)); }

void apply_preset(std::vector<TermSpec>& terms, const std::vector<ConditionSpec>& when,
                  std::vector<TermSpec> replacements) {
    for (TermSpec& replacement : replacements) replacement.name = preset_key(replacement);
    std::vector<TermSpec> changes;
    for (TermSpec& term : terms) {
        if (std::ranges::count(replacements, preset_key(term), &TermSpec::name) == 0) continue;
        term.name = preset_key(term);
        changes.emplace_back(term).weight = -term.weight;
    }
    changes.insert(changes.end(), replacements.begin(), replacements.end());
    for (TermSpec& change : changes) {
        change.when.insert(change.when.begin(), when.begin(), when.end());
        if (change.weight != 0) add_or_merge(terms, change);
    }
}

}  // namespace minolab
