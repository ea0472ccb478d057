// The pieces that commands make their text from, and CSV.
#pragma once

#include <string>
#include <vector>

#include "experiments/io/json.hpp"

namespace minolab {

using TextRow = std::vector<std::string>;

/// Lines up the columns: the first `left_aligned` to the left, and the others to the right.
std::string text_table(const std::vector<TextRow>& rows, std::size_t left_aligned);

/// A number as `brief` gives it, or - for null.
std::string brief_or_dash(const Json& number);
/// Such as "412 to 467" or "271,000 and up".
std::string interval_text(const Json& interval);
/// Such as "dt20, depth 3, widths 8,4, samples 7,3; classic 10x20, preview 1, seed 1".
std::string setup_text(const Json& config);
/// Such as "avx2, 4 threads".
std::string machine_text(const Json& machine);

/// Whether it is what `status` saw of a run short of its target, which wants patience or `resume` and no other options.
bool has_work_left(const Json& result);
/// The advice, unless the run has work left.
std::string advice_for(const Json& result, std::string_view advice);

/// Such as "3,0 4,0 4,1 5,0".
std::string cells_text(const Json& cells);

/// A result's `board` between its walls, with these cells marked @.
std::string board_picture(const Json& result, const Json& cells);
std::string board_picture(const Json& result);

/// From a list of objects. An interval or an object becomes several columns, and any other list one.
std::string csv_text(const Json& rows);

}  // namespace minolab
