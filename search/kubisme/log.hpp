// The line that Kubisme logs after each pass of its search.
#pragma once

#include <string>

#include "search/searcher/searcher.hpp"

namespace minolab::kubisme {

/// Such as "01/03. +2.78 0.022s (6.1kN, 276.7kN/s): {left,drop}": the round and the pass, the score over 100, the time
/// and the nodes since the turn began, and the best move.
std::string log_line(const Rules& rules, const Position& position, const Analysis& analysis, const ValueScale& scale,
                     double seconds);

}  // namespace minolab::kubisme
