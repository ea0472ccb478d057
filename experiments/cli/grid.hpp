// The rows of a command whose game and bot options may each be given several times.
#pragma once

#include <functional>

#include "experiments/cli/command.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/player/player.hpp"

namespace minolab {

Flag depths_flag();

/// Adds `rows` to the configuration, and returns their setups.
std::vector<Setup> configure_grid(const Arguments& arguments, Json& config);
std::vector<Setup> read_grid(const Json& config);

/// The keys `varied` and `rows`. Each row has a label, the options that tell it from the others, and what was measured.
Json labelled_rows(const std::vector<Setup>& setups, const Json& measured);

/// A table whose rows start with what tells them apart.
std::string rows_table(const Json& result, const TextRow& titles, const std::function<TextRow(const Json&)>& cells_of);

}  // namespace minolab
