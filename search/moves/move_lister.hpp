// Every legal move of many positions, and the features of what each leaves.
#pragma once

#include <memory>
#include <vector>

#include "search/game/bot.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {

struct ListedMove {
    std::size_t parent = 0;  ///< An index into the positions.
    Action action;
    bool is_drop = true;
};

/// Where to write what moves leave. Each has a row for each move.
struct Afterstates {
    Column* boards;  ///< The field's columns, after rows have cleared.
    std::uint8_t* rows_cleared;
    float* features;  ///< A column for each probe, in the features' own units, which a float holds exactly.
};

/// Several threads may use one at once.
class MoveLister {
public:
    MoveLister(const Rules& rules, Isa isa);
    ~MoveLister();
    MoveLister(const MoveLister&) = delete;
    MoveLister& operator=(const MoveLister&) = delete;

    const Rules& rules() const { return context_.rules; }

    /// The choices that a search has at its root, position by position and in generation order.
    std::vector<ListedMove> list(PositionList positions) const;

    void measure(PositionList positions, std::span<const ListedMove> moves, std::span<const Probe> probes,
                 Afterstates out) const;

private:
    struct Rankers;

    TermTable term_table_;
    SearchContext context_;
    std::unique_ptr<Rankers> rankers_;
};

}  // namespace minolab
