#include "search/bots/searchers.hpp"

#include <algorithm>

#include "search/base/error.hpp"
#include "search/beam/searcher.hpp"
#include "search/bots/wrappers.hpp"
#include "search/exact/searcher.hpp"
#include "search/expectimax/searcher.hpp"
#include "search/focused/searcher.hpp"
#include "search/kubisme/log.hpp"
#include "search/kubisme/searcher.hpp"

namespace minolab {
namespace {

template <class Kind>
std::unique_ptr<Searcher> make_kind(const BotSpec& spec, const Rules& rules, Isa isa, Host host) {
    return std::make_unique<Kind>(spec, rules, isa, host);
}

}  // namespace

bool SearcherKind::takes(std::string_view option) const {
    return option == "search" || option == "input_lag" || std::ranges::count(options, option) > 0;
}

std::span<const SearcherKind> searcher_kinds() {
    static const std::vector<SearcherKind> kinds = {
        {.name = "expectimax",
         .summary = "a beam expectimax over sampled pieces",
         .options = {"depth", "widths", "samples", "sample_pieces", "sampling", "blend", "moves", "reach_plies", "ties",
                     "calm_height", "win_plies", "nodes", "move_time", "death"},
         .needs_terms = true,
         .cost = expected_tree,
         .make = make_kind<ExpectimaxSearcher>},
        {.name = "beam",
         .summary = "a beam over the whole frontier, for long known queues",
         .options = {"depth", "beam_width", "samples", "moves", "reach_plies", "calm_height", "win_plies", "nodes",
                     "move_time", "death"},
         .needs_terms = true,
         .cost = beam::expected_size,
         .make = make_kind<beam::FrontierSearcher>,
         .widens = true},
        {.name = "kubisme",
         .summary = "Kubisme's adaptive beam",
         .options = {"depth", "widths", "samples", "sample_pieces", "sampling", "moves", "reach_plies", "ties",
                     "calm_height", "win_plies", "nodes", "move_time", "death"},
         .needs_terms = true,
         .cost = expected_tree,
         .make = make_kind<kubisme::BeamSearcher>,
         .log = kubisme::log_line},
        {.name = "focused",
         .summary = "follows a net's risk, and searches only where most of it lies",
         .options = {"depth", "widths", "blend", "moves", "calm_height", "nodes", "move_time"},
         .needs_terms = true,
         .cost = focused::expected_size,
         .make = make_kind<focused::FocusedSearcher>,
         .needs_net = true},
        {.name = "optimal",
         .summary = "looks each move up in the solution of a small game",
         .options = {"moves"},
         .needs_terms = false,
         .cost = expected_tree,
         .make = make_kind<exact::OptimalSearcher>},
    };
    return kinds;
}

const SearcherKind& kind_of(const BotSpec& spec) {
    static const SearcherKind function = {"function", {}, {"moves", "death"}, false, expected_tree, own_bot};
    if (spec.outside || (spec.code && spec.code->make_bot)) return function;
    const auto kind = std::ranges::find(searcher_kinds(), spec.search.searcher, &SearcherKind::name);
    if (kind == searcher_kinds().end()) throw InputError("there is no searcher called " + spec.search.searcher);
    return *kind;
}

std::unique_ptr<Searcher> make_searcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host) {
    std::unique_ptr<Searcher> searcher = kind_of(spec).make(spec, rules, isa, host);
    if (spec.search.lag) searcher = lagging(std::move(searcher), spec, rules, isa, host);
    if (spec.resigns) searcher = resigning(std::move(searcher));
    if (spec.specials) searcher = playing_specials(std::move(searcher), spec, rules, isa);
    return searcher;
}

}  // namespace minolab
