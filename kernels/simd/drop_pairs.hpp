// Parents take 32-bit lanes as soon as a piece on them could outgrow 16 bits, but most of their children do not.
// Where whole children must be measured, those of two drops then share one vector of the narrow lanes.
#pragma once

#include "kernels/simd/weigh.hpp"

namespace minolab::MINOLAB_ISA {

template <class Wide>
class DropPairs {
public:
    using Narrow = decltype(narrow(Wide{}, Wide{}));

    /// `facts` are the parents', or none.
    DropPairs(const Boards<Wide>& parents, std::span<const Facts> facts)
        : is_low_(!any_bit(parents.used_rows() >> kRows<Narrow>)),
          lane_facts_({facts_.data(), facts.empty() || !is_low_ ? 0 : facts_.size()}) {
        if (!is_low_) return;
        for (int x = 0; x < parents.width; ++x) columns_[x] = narrow(parents.columns[x], parents.columns[x]);
        if (facts.empty()) return;
        const Wide lanes = from_lanes<Wide>([&](int lane) { return std::min<std::size_t>(lane, facts.size() - 1); });
        Spilled<Narrow> parent_of;
        parent_of.store(narrow(lanes, lanes));
        for (int lane = 0; lane < kLanes<Narrow>; ++lane) facts_[lane] = facts[parent_of[lane]];
    }

    /// Adds each drop's terms to its scores, or makes it illegal. Returns false, having done nothing, if some child is
    /// too tall.
    bool weigh_both(const TermTable& term_table, std::span<const Term> terms, const Moves<Wide>& first,
                    const Moves<Wide>& second, SpilledScores<Wide>* scores) {
        const Moves<Narrow> moves{narrow(first.codes, second.codes), narrow(first.nibbles, second.nibbles)};
        if (!is_low_ || any_bit((moves.y() + moves.height()) & ~splat<Narrow>(kRows<Narrow>))) return false;

        const Field& field = term_table.field();
        Boards<Narrow> children(field);
        Outcome<Narrow> outcome = lock(
            field, [&](int x) { return columns_[x]; }, moves, children);
        outcome.facts = &lane_facts_;
        clear_floor(term_table, children, outcome.full);
        const Scores<Narrow> before{{scores[0].load().parts[0], scores[1].load().parts[0]}};
        const Scores<Narrow> sums = (before + weigh(terms, children, outcome)).replaced_where(outcome.excess, kIllegal);
        for (int i = 0; i < 2; ++i) scores[i].store({{sums.parts[i]}});
        return true;
    }

private:
    bool is_low_;
    std::array<Facts, kLanes<Narrow>> facts_;
    LaneFacts<Narrow> lane_facts_;
    std::array<Narrow, kMaxWidth> columns_;
};

}  // namespace minolab::MINOLAB_ISA
