// A death that a run has kept, as a record that can be replayed.
#pragma once

#include <optional>

#include "reports/data/record.hpp"

namespace minolab::reports {

struct Death {
    /// Its moves are numbered as on its stream. The one that lost most says so in its note.
    Record record;
    std::vector<Json> steps;
    std::optional<std::size_t> worst{};  ///< Among the steps, if a judge found a move that lost anything.

    /// One of a result's `death_records`. Throws UnusableFile.
    static Death read(const Json& result, std::size_t index);

    static int solid_rows_at(const Json& step) { return step["counters"]["solid_rows"].whole(0, 40); }
    std::uint64_t move_number(std::size_t step) const { return record.reels.front().first + step + 1; }
};

}  // namespace minolab::reports
