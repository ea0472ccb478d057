// The parts of minolab-bench. Reports read the names that they register; docs/performance.md lists them.
#pragma once

namespace minolab::bench {

/// KERNEL/ISA/lanes:BITS/batch:BOARDS, and the short list rates/KERNEL/ISA.
void register_kernels();

/// The same for the kernel `net`.
void register_nets();

/// search/NAME/threads:N
void register_searches();

/// endure/NAME/ISA
void register_endurance();

/// cliff/TERRAIN/ISA
void register_cliffs();

/// reach/NAME/ISA, and reach/search_RULES/MOVES.
void register_reach();

/// kubisme/SEARCH_DEPTH/MOVES
void register_kubisme();

/// bots/exact_depth_4/BOT, and bots/dee_record/HOW.
void register_historic_bots();

/// versus/GAME/WIDTHS/threads:N
void register_versus();

/// Adds to Google Benchmark's context whatever else a timing depends on.
void describe_machine();

}  // namespace minolab::bench
