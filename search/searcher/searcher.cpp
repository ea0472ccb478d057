#include "search/searcher/searcher.hpp"

#include "search/base/error.hpp"
#include "search/moves/choice_ranker.hpp"

namespace minolab {

bool RatedMove::is_better_than(const RatedMove& other, Ties ties) const {
    if (value != other.value) return value > other.value;
    const auto order = [&](const RatedMove& one) {
        return generation_order(ties == Ties::Scan ? numbered_by_scan(one.move) : one.move, one.flags, one.is_drop);
    };
    return order(*this) < order(other);
}

void Host::throw_if_cancelled() const {
    if (Budget(cancel).is_cancelled()) throw Cancelled();
}

}  // namespace minolab
