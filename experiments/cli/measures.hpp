// The players' measures, for the terminal.
#pragma once

#include "experiments/cli/output.hpp"

namespace minolab {

/// Whether the rules of a configuration reward anything but lines.
bool has_feats(const Json& rules);

/// Such as "0.853 ± 0.004".
std::string rate_text(const Json& rate, const Json& interval);

/// A row for each measure that these rules give a meaning.
std::vector<TextRow> measure_rows(const Json& result, const Json& rules);

/// The same as columns, for a table with a row for each of many. Counts are for 1,000 pieces.
TextRow measure_titles();
TextRow measure_cells(const Json& row);

}  // namespace minolab
