// What the rules made of the moves that a search has met lately. Neighbours in a tree mostly have the same counters.
#pragma once

#include <array>

#include "kernels/feature.hpp"
#include "search/game/rules.hpp"

namespace minolab {

/// What a bot's terms see of a move.
Facts facts_of(const Counters& before, const Outcome& outcome, const Counters& after);

class FactsMemo {
public:
    /// The rules must outlive it.
    explicit FactsMemo(const Rules& rules) : rules_(rules) {}

    struct Entry {
        Counters before;
        int outcome = -1;  ///< As `code_of` packs it.
        Counters after;
        Facts facts;
    };

    /// Valid until the next call.
    [[gnu::always_inline]] const Entry& of(const Counters& before, const Outcome& outcome) {
        const int code = code_of(outcome);
        const auto mix = static_cast<std::size_t>(before.points * 37 + before.combo * 19 + before.skips * 53 + code);
        Entry& entry = entries_[mix % entries_.size()];
        if (entry.outcome != code || entry.before != before) {
            const Counters after = rules_.after(before, outcome);
            entry = {before, code, after, facts_of(before, outcome, after)};
        }
        return entry;
    }

private:
    static constexpr int code_of(const Outcome& outcome) {
        return outcome.rows + 5 * static_cast<int>(outcome.spin) + (outcome.leaves_board_empty ? 16 : 0) +
               (outcome.skipped ? 32 : 0);
    }

    const Rules& rules_;
    std::array<Entry, 128> entries_{};
};

}  // namespace minolab
