// The table of searchers. A new one is a folder and a row here: flags, bot files, sweeps and the tests all read this.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "search/searcher/searcher.hpp"

namespace minolab {

struct SearcherKind {
    std::string_view name;
    std::string_view summary;
    /// The search settings that it heeds, by their keys. One that lacks "depth" does not search, and is given depth 1
    /// whatever is asked. Any other refuses a setting that it lacks.
    std::vector<std::string_view> options;
    bool needs_terms;
    /// The work of one move, from the options alone and so the same on every machine.
    TreeSize (*cost)(const SearchOptions&, int depth, const Rules&, int known);
    std::unique_ptr<Searcher> (*make)(const BotSpec&, const Rules&, Isa, Host);
    /// A line in its own style for each depth of an analysis, if it has one.
    std::string (*log)(const Rules&, const Position&, const Analysis&, const ValueScale&, double seconds) = nullptr;
    bool needs_net = false;
    /// Whether a budget makes it search wider, and not deeper.
    bool widens = false;

    bool takes(std::string_view option) const;
};

std::span<const SearcherKind> searcher_kinds();
/// The row that the spec names or, for a bot that is a function, one that the table does not list.
const SearcherKind& kind_of(const BotSpec& spec);

/// That row's searcher, with the spec's lag and policy for specials.
std::unique_ptr<Searcher> make_searcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host = {});

}  // namespace minolab
